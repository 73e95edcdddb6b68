"""The boards: against QEMU, with the driver, and as the files that are made from them."""

import runpy
import subprocess
from xml.etree import ElementTree

import pytest

import frodosim
from frodosim import _core, vp
from frodosim.simulation.checked import run_checked
from frodosim.simulation.drbg import known_randomness
from frodosim.vp.boards import BOARDS
from frodosim.vp.elf import read_elf
from frodosim.vp.programs import copy_kit
from frodosim.vp.target import Target
from frodosim.vp.watches import Watch

M4 = "mps2-an386"
HARD_FLOAT = ["-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
# Each has a text file beside it with what QEMU 7.2 prints, and this exit code.
PROGRAMS = [
    ("virt", "virt", [], 3),
    ("virt", "tasks", [], 0),
    (M4, "mps2", [], 3),
    (M4, "tasks", [], 0),
    (M4, "tasks", HARD_FLOAT, 0),
]
QEMU = {"virt": "qemu-system-riscv32 -M virt -bios none", M4: f"qemu-system-arm -M {M4}"}
QEMU_OPTIONS = """-display none -monitor none -nic none -chardev stdio,id=console,mux=on
    -serial chardev:console -semihosting-config enable=on,chardev=console -kernel"""


def on_qemu(board, elf):
    command = [*QEMU[board].split(), *QEMU_OPTIONS.split(), elf]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=120)
    return done.stdout, done.returncode


def here(board, elf):
    result = vp.run(elf, board=board, max_cycles=10**8)
    return result.output, result.exit_code


@pytest.mark.parametrize("run", [here, pytest.param(on_qemu, marks=pytest.mark.full)])
@pytest.mark.parametrize(("board", "name", "options", "status"), PROGRAMS)
def test_a_program_prints_the_same_as_on_qemu(build, programs, run, board, name, options, status):
    elf = build(programs / f"{name}.c", *options, objects="[bs]*.o")
    assert run(board, elf) == ((programs / f"{name}.txt").read_text(), status)


@pytest.mark.full
@pytest.mark.parametrize(("board", "flash", "ram"), [("virt", 2**31, 0x8020_0000), (M4, 0, 2**29)])
def test_picolibc_prints_the_same_as_on_qemu(compiler, programs, tmp_path, board, flash, ram):
    places = {"flash": flash, "flash_size": 2**21, "ram": ram, "ram_size": 2**21}
    options = ["--specs=picolibc.specs", "--oslib=semihost", "--crt0=semihost", "-O2"]
    options += [f"-Wl,--defsym=__{name}={value}" for name, value in places.items()]
    elf = tmp_path / "printf.elf"
    subprocess.run([*compiler, *options, programs / "printf.c", "-o", elf], check=True)
    assert here(board, elf) == on_qemu(board, elf) == ((programs / "printf.txt").read_text(), 7)


@pytest.mark.parametrize(("board", "name", "options", "status"), PROGRAMS[::2])
def test_watches_and_pauses_change_neither_a_result_nor_a_cycle(
    build, programs, board, name, options, status
):
    """Under a watch, the platform makes each access in Unicorn's place, from its own decoding."""
    elf = read_elf(build(programs / f"{name}.c", *options, objects="[bs]*.o"), board)
    ends = []
    for disturbed in (False, True):
        design, chosen = frodosim.load_design("dls26-t16"), _core.parameter_sets()[0]
        target = Target(elf, design, chosen, board=board, max_cycles=150_000)
        for address, size in target.board.memories.values() if disturbed else ():
            target.watches.append(Watch(address, size, reads=True, writes=True))
        while disturbed and target.platform.cycle < 3000:
            target.advance(effort=1)
        result = target.result(target.finish())
        ends.append((result, [target.cpu.get(number) for number in range(17)]))
    assert ends[0] == ends[1]


@pytest.mark.parametrize("program", ["kem", "kem-polled"])
def test_kem_gives_the_known_secret_of_every_set_and_no_warning(each_board, program):
    for each in _core.parameter_sets():
        secret = run_checked("dls26-t64", each.name, ["encaps"])["encaps"].ss.hex()
        entropy = b"".join(known_randomness(each.name))
        result = vp.run(program, "dls26-t64", each, board=each_board, entropy=entropy, check=True)
        assert (result.exit_code, result.output.count(secret), result.warnings) == (0, 2, [])
        assert "recovered" not in result.output
        assert (result.instructions < result.cycles / 10) == (program == "kem")


@pytest.mark.parametrize("fault", ["dma-error", "hang", "lost-interrupt", "dma-write-error@2"])
def test_the_driver_recovers_on_every_board_and_may_use_its_randomness_again(each_board, fault):
    result = vp.run(board=each_board, inject=fault, check=True)
    assert (result.exit_code, result.output.count("recovered"), result.warnings) == (0, 1, [])


def test_the_trace_and_the_log_work_on_every_board(each_board, tmp_path):
    log, trace = tmp_path / "log.csv", tmp_path / "trace.vcd"
    vp.run(board=each_board, log_registers=log, trace=trace)
    assert log.read_text().count("START,0x") == log.read_text().count("(frodo_start+") // 11 == 3
    assert " running " in trace.read_text()


def test_the_firmwares_headers_and_scripts_are_those_of_the_boards(root):
    for path, text in runpy.run_path(root / "tools/generate_boards.py")["generated"]().items():
        assert path.read_text() == text, "run tools/generate_boards.py"


@pytest.mark.parametrize(
    ("board", "base", "interrupt"), [("virt", "0x04000000", "12"), (M4, "0x40030000", "31")]
)
def test_the_svd_file_has_the_accelerator_where_the_board_has_it(tmp_path, board, base, interrupt):
    copy_kit(tmp_path, board)
    frodo = ElementTree.parse(tmp_path / "board.svd").find("peripherals/peripheral[name='FRODO']")
    assert (frodo.findtext("baseAddress"), frodo.findtext("interrupt/value")) == (base, interrupt)
    names = [each.text for each in frodo.iterfind("registers/register/name")]
    assert names == [register.name for register in _core.registers()]


@pytest.mark.full
def test_the_device_trees_compile_and_virts_has_qemus_addresses(tmp_path):
    def output(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        return done.stdout + done.stderr

    for board in BOARDS:
        copy_kit(tmp_path / board, board)
        assert output("dtc", f"{board}/board.dts", "-o", f"{board}.dtb") == ""
    output(*QEMU["virt"].split(), "-display", "none", "-machine", "dumpdtb=qemu.dtb")
    for ours, theirs, name in [
        ("/soc/serial", "/soc/serial", "reg"),
        ("/soc/clint", "/soc/clint", "reg"),
        ("/soc/interrupt-controller", "/soc/plic", "reg"),
        ("/soc/finisher", "/soc/test", "reg"),
        ("/memory", "/memory", "reg"),
        ("/soc/serial", "/soc/serial", "interrupts"),
        ("/cpus", "/cpus", "timebase-frequency"),
    ]:
        cells = [cell for cell in output("fdtget", "qemu.dtb", theirs, name).split() if cell != "0"]
        assert output("fdtget", "virt.dtb", ours, name).split() == cells


def test_a_board_of_your_own_runs_the_driver_with_its_own_kit(cli, compiler, root, tmp_path):
    text = (
        BOARDS["virt"].read_text().replace("0x0400_0000, interrupt = 12", "0x2000, interrupt = 40")
    )
    (tmp_path / "mine.toml").write_text(text.replace("0x8000_0000", "0x9000_0000"))
    assert cli("vp", "--board", tmp_path / "mine.toml", "--copy-kit", tmp_path).status == 0
    sources = [*tmp_path.glob("*.[cS]"), root / "firmware/programs/demo.c"]
    options = ["-ffreestanding", "-nostdlib", "-I.", "-Tlink.ld", *sources, "-lgcc", "-o", "my.elf"]
    subprocess.run([*compiler, *options], cwd=tmp_path, check=True)
    ran = cli("vp", tmp_path / "my.elf", "--board", tmp_path / "mine.toml", "--json")
    assert (ran.status, len(ran.json["transactions"])) == (0, 3)
    assert ran.json["cycles"] < 800_000  # so its interrupt woke it, and not its watchdog


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("clint", "clnit", "has no 'clnit'. Did you mean clint?"),
        ("0x0400_1000", "0x0400_0000", "accelerator and entropy overlap"),
        ("0x0400_1000", "0x0400_1004", "entropy: address must be a 32-bit multiple of 0x1000"),
        (", interrupt = 12", "", "accelerator needs an interrupt from 1 to 63"),
        ("\nram =", "\nsram =", "one must be named ram"),
        ("timer_hz = 10_000_000", "timer_hz = 3", "timer_hz must divide clock_hz"),
        ('"rv32imac"', '"z80"', "cpu must be"),
        ("ns16550 =", "# ", "there must be one console or ns16550 or cmsdk-uart"),
    ],
)
def test_a_bad_board_file_is_refused_with_the_cause(cli, tmp_path, old, new, cause):
    (tmp_path / "bad.toml").write_text(BOARDS["virt"].read_text().replace(old, new))
    ran = cli("vp", "--board", tmp_path / "bad.toml")
    assert (ran.status, "bad.toml" in ran.err, cause in ran.err) == (2, True, True), ran.err


@pytest.mark.parametrize("name", ["accelerator", "ram_bytes", "uart_tx", "plic", "register", "h"])
def test_a_kit_is_refused_if_a_memory_would_take_anothers_macro(cli, tmp_path, name):
    memory = f"[memories]\n{name} = {{ address = 0x2000_0000, bytes = 0x1000 }}"
    (tmp_path / "b.toml").write_text(BOARDS["basic"].read_text().replace("[memories]", memory))
    ran = cli("vp", "--board", tmp_path / "b.toml", "--copy-kit", tmp_path / "kit")
    assert (ran.status, f"BOARD_{name.upper()}," in ran.err) == (2, True)
    assert not (tmp_path / "kit").exists()


def test_the_device_tree_has_the_names_of_linuxs_bindings(tmp_path):
    copy_kit(tmp_path, "virt")
    tree = (tmp_path / "board.dts").read_text()
    assert '= "sifive,plic-1.0.0", "riscv,plic0";' in tree
    assert '= "sifive,clint0", "riscv,clint0";' in tree


@pytest.mark.parametrize("board", ["virt"])
def test_the_16550_in_loopback_receives_what_it_sends_and_prints_nothing(build, board):
    code = """#define UART ((volatile uint8_t*)BOARD_NS16550)
    int main(void) {
      UART[2] = 1, UART[4] = 0x1a, UART[1] = 1, UART[0] = 'a', UART[0] = 'b';
      const uint8_t seen[] = {UART[6] & 0xf0, UART[2], UART[5], UART[0], UART[0], UART[5]};
      UART[4] = 0;
      board_print_hex(seen, sizeof seen);
    }"""
    assert vp.run(build(code), board=board).output == "90" + "c4" + "61" + "6162" + "60"


# Each counts its own timer's ticks through an operation that loses its interrupt.
TICKS = {
    "virt": """
    __attribute__((interrupt("machine"), aligned(4))) static void on_trap(void) {
      uint32_t cause;
      __asm__ volatile("csrr %0, mcause" : "=r"(cause));
      if (cause == 0x8000000b) board_external_interrupt();
      else ticks++, BOARD_REGISTER(BOARD_MTIMECMP_LO) += 1000;
    }
    static void start(void) {
      BOARD_REGISTER(BOARD_MTIMECMP_LO) = BOARD_REGISTER(BOARD_MTIME_LO) + 1000;
      __asm__ volatile("csrw mtvec, %0; csrs mie, %1" ::"r"(on_trap), "r"(128));
    }""",
    M4: """
    void SysTick_Handler(void) { ticks++; }
    static void start(void) { BOARD_REGISTER(0xe000e014) = 9999, BOARD_REGISTER(0xe000e010) = CSR; }
    """,
}


@pytest.mark.parametrize(("board", "csr"), [("virt", 7), (M4, 7), (M4, 5), (M4, 0)])
def test_the_kits_sleep_neither_loses_a_programs_ticks_nor_adds_any(build, board, csr):
    code = f"""static volatile int ticks; static uint8_t pk[9616], sk[19888]; {TICKS[board]}
    int main(void) {{ start(); return crypto_kem_keypair(pk, sk) ? -1 : ticks; }}"""
    result = vp.run(build(code, f"-DCSR={csr}"), board=board, inject="lost-interrupt")
    due = result.operation_cycles["keygen"] // 10_000
    assert result.exit_code in ((due, due + 1) if csr == 7 else (0,))


def test_a_program_for_another_board_is_told_which(cli, thumb):
    assert "Run it with --board mps2-an386" in cli("vp", thumb("nop")).err
    assert "Did you mean virt?" in cli("vp", "--board=vrit").err


@pytest.mark.parametrize("name", ["f442d2d-basic", "0892427-virt", "0892427-mps2-an386"])
def test_a_releases_firmware_runs_on_todays_board_and_on_its_own_file(root, name):
    stored, board = root / "tests/stored/firmware", name.partition("-")[2]
    for each in (board, stored / f"{board}.toml"):
        result = vp.run(stored / f"{name}.elf", board=each, inject="lost-interrupt", check=True)
        assert (result.exit_code, result.warnings, result.faults) == (0, [], [])
