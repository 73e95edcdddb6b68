"""The bundled software programs on the simulated CPU, as the platform measures them."""

import subprocess
from functools import cache
from shutil import which

import pytest

from frodosim import vp
from frodosim.design import load_design, names
from frodosim.errors import CheckError
from frodosim.papers.reproduce import bbc23, software_runs
from frodosim.simulation.drbg import known_randomness
from frodosim.vp.elf import read_elf
from frodosim.vp.programs import find_program
from frodosim.vp.target import Target
from soft_host import (
    BUDGETS,
    FIRMWARE,
    INCLUDES,
    PROBES,
    SETS,
    SOURCES,
    Soft,
    damaged,
    known_answer,
    rejection_secret,
)

M4 = software_runs.BOARD
ENTRY_FRAME_BYTES = 64  # above the wipe: the frames that call it
QUICK = [("soft", "eFrodoKEM-640-AES"), ("soft-8k", "FrodoKEM-640-SHAKE")]
EVERY = [
    pytest.param(program, name, marks=() if (program, name) in QUICK else pytest.mark.full)
    for program in BUDGETS
    for name in SETS
]
pytestmark = pytest.mark.xdist_group("soft")

NEEDS_ARM = pytest.mark.skipif(not which("arm-none-eabi-gcc"), reason="needs gcc-arm-none-eabi")

measured = cache(software_runs.run_software)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Builds a main() with the software for a budget, as firmware/soft/README.md says to."""

    @cache
    def built(main, budget):
        elf, board = tmp_path_factory.mktemp("soft") / "program.elf", FIRMWARE / "board"
        flags = "-march=rv32im -mabi=ilp32 -misa-spec=2.2 -ffreestanding -nostdlib -O2"
        settings = f"-fno-schedule-insns -DSOFT_FRAME_MARGIN_BYTES=0 -DSOFT_BUDGET_BYTES={budget}"
        files = [*board.glob("*.[cS]"), *SOURCES, main, f"-I{board}", *INCLUDES]
        command = ["riscv64-unknown-elf-gcc", *flags.split(), *settings.split(), *files]
        subprocess.run([*command, "-T", board / "link.ld", "-lgcc", "-o", elf], check=True)
        return elf

    return built


def decapsulate(build, program, name, *pairs):
    """The secret of each key and ciphertext, and the instructions that it took."""
    entropy = b"".join(b"\1" + sk + ct for sk, ct in pairs) + b"\0"
    elf = build(PROBES / "decapsulate.c", BUDGETS[program])
    ran = vp.run(elf, parameter_set=name, entropy=entropy)
    assert ran.exit_code == 0
    secrets = [bytes.fromhex(line) for line in ran.output.split()]
    return secrets, [call.instructions for call in ran.calls]


@pytest.mark.parametrize("program, name", EVERY)
def test_a_program_gives_the_known_answer_within_its_budget(program, name):
    run, soft = measured(program, name, "basic"), Soft(name)
    assert run.result.output.count(known_answer(name).ss.hex()) == 2
    assert run.memory_bytes <= BUDGETS[program]
    # The choice of settings rests on two laws, and the platform bears out both.
    usages = zip(run.result.operations.values(), soft.plans(program), strict=True)
    for operation, (usage, chosen) in enumerate(usages):
        assert 0 <= usage.stack_bytes - soft.stack_bytes(operation, chosen) <= 64
        assert soft.estimate(operation, chosen) == pytest.approx(usage.instructions, rel=0.06)


@pytest.mark.full
@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("program", BUDGETS)
def test_a_program_gives_the_rejection_secret_in_as_many_instructions(build, program, name):
    answer, sizes = known_answer(name), Soft(name).sizes
    bad = damaged(answer.ct, sizes.n * sizes.log_q - 1)
    secrets, counts = decapsulate(build, program, name, (answer.sk, answer.ct), (answer.sk, bad))
    assert secrets == [answer.ss, rejection_secret(sizes, answer.sk, bad)]
    assert counts[0] == counts[1]


def test_decapsulation_takes_the_same_instructions_whatever_the_ciphertext_and_the_key(build):
    name = "FrodoKEM-640-AES"
    soft, answer, random = Soft(name), known_answer(name), known_randomness(name)
    keygen, encaps, _ = soft.plans("soft")
    other_pk, other_sk = soft.keygen(keygen, bytes(48) + random.keygen[48:])
    other_ct, other_ss = soft.encaps(encaps, other_pk, random.encaps[::-1])
    assert other_pk[:16] == answer.pk[:16] and other_sk != answer.sk
    bad = damaged(answer.ct, 0)

    pairs = (answer.sk, answer.ct), (answer.sk, bad), (other_sk, other_ct)
    secrets, counts = decapsulate(build, "soft-4k", name, *pairs)
    assert secrets == [answer.ss, rejection_secret(soft.sizes, answer.sk, bad), other_ss]
    assert len(counts) == 3 and len(set(counts)) == 1


@NEEDS_ARM
@pytest.mark.parametrize(
    ("program", "name"),
    [
        ("soft-4k", "FrodoKEM-640-AES"),
        *(
            pytest.param(p, n, marks=pytest.mark.full)
            for p in ("soft", "soft-8k")
            for n in SETS[:6]
        ),
    ],
)
def test_the_dsp_loops_give_the_known_answer_within_the_budget(program, name):
    run = measured(program, name)
    assert run.result.output.count(known_answer(name).ss.hex()) == 2
    assert run.memory_bytes <= BUDGETS[program]


@NEEDS_ARM
@pytest.mark.parametrize(
    "name", ["FrodoKEM-640-AES", pytest.param(SETS[1], marks=pytest.mark.full)]
)
def test_on_the_cortex_m4_the_stack_is_wiped_and_a_rejection_takes_as_many_cycles(name):
    """It steps in where a debugger would, on the bundled machine code."""
    elf = read_elf(find_program("soft", M4), M4)
    cycles = []
    for damage in (0, 1):
        entropy = b"".join(known_randomness(name))
        design, chosen = load_design("dls26-t16"), names.parameter_set(name)
        target = Target(elf, design, chosen, board=M4, entropy=entropy)
        for function in ("keypair", "enc", "dec"):
            run_to(target, elf.address_of(f"crypto_kem_{function}"))
            sp, ct = target.cpu.get(13), target.cpu.get(1)
            target.cpu.poke(sp - 2**15, b"\xaa" * 2**15)
            if function == "dec":
                target.cpu.poke(ct, bytes([target.cpu.peek(ct, 1)[0] ^ damage]))
            run_to(target, target.cpu.get(14) - 1)
            used = target.cpu.peek(sp - 2**15, 2**15).lstrip(b"\xaa")
            assert len(used) > 6000 and not any(used[:-ENTRY_FRAME_BYTES])
        result = target.result(target.finish())
        assert result.exit_code == damage
        cycles.append(result.operation_cycles["decaps"])
    assert cycles[0] == cycles[1]


def run_to(target, address):
    target.cpu.set_breakpoint(address, True)
    assert target.finish().kind == "breakpoint"
    target.cpu.set_breakpoint(address, False)


def test_a_program_says_when_a_set_cannot_fit(build, cli):
    ran = cli("vp", build(FIRMWARE / "programs" / "demo.c", 1536))
    assert ran.status == 1
    assert "cannot fit the program's memory budget" in ran.out


@pytest.mark.full
def test_the_tweaked_program_says_that_it_is_outside_the_standard():
    name = "eFrodoKEM-640-SHAKE"
    run = measured("soft-4k-tweaked", name, "basic")
    assert "outside the standard" in run.result.output
    assert known_answer(name).ss.hex() not in run.result.output
    assert run.instructions < measured("soft-4k", name, "basic").instructions


def test_a_wrong_secret_fails_the_check(monkeypatch):
    monkeypatch.setattr(software_runs, "known_randomness", lambda name: known_randomness(name, 1))
    with pytest.raises(CheckError, match="did not give the known secret"):
        software_runs.run_software("kem", "eFrodoKEM-640-AES", "basic")


@NEEDS_ARM
def test_the_report_sets_our_figures_beside_the_papers(tmp_path):
    name = "eFrodoKEM-640-AES"
    fastest = measured("soft", name)
    # The fastest run stands in for the others, so the two smaller budgets are missed.
    runs = {(program, name): fastest._replace(program=program) for program in BUDGETS}
    report = bbc23.compare("bbc23", runs)
    assert [finding.passed for finding in report.findings] == [
        True,
        False,
        False,
        *[True] * 4,
        None,
    ]

    table4, hokg18, _, kernels = report.tables
    last = table4.rows[-1]
    assert (last["program"], last["operation"], last["slowdown"]) == ("soft-4k", "decaps", 1)
    assert (last["published_stack_bytes"], last["published_slowdown"]) == (2908, 294 / 49)
    assert hokg18.rows[0]["published_cycles"] == 44_603_160
    for table in (table4, hokg18):
        assert "Both are Cortex-M4 cycles" in table.note
    assert last["ratio"] == round(fastest.result.operation_cycles["decaps"] / 294e6, 2)
    assert kernels.rows[0]["aes_cycles"] > fastest.cycles / 2 > kernels.rows[0]["rest_cycles"] > 0
    assert (tmp_path / "memory_time.png") in report.write(tmp_path)


@pytest.mark.full
def test_the_committed_tables_are_current(cli, root, tmp_path):
    assert cli("reproduce", "bbc23", "--out", tmp_path).status == 0
    for name in ("bbc23_table4.csv", "hokg18_software.csv", "memory_time.csv", "kernels.csv"):
        assert (tmp_path / name).read_text() == (root / "results/software" / name).read_text()
