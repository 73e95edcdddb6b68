"""Small programs that a simulator easily gets wrong, each with its right result."""

import pytest

from frodosim import vp

M4 = "mps2-an386"


@pytest.fixture
def faulty(build, programs):
    def built(name, script=None, *options):
        folder = programs / "faulty"
        if "board.h" in (folder / name).read_text():
            return build(folder / name, *options, script=folder / script if script else "link.ld")
        return build(folder / name, folder / "start.S", objects="none", script=folder / "link.ld")

    return built


def test_the_stacks_limit_is_where_the_data_runs_and_not_where_it_is_loaded(faulty):
    result = vp.run(faulty("lma.c", "lma.ld"))
    assert result.error.startswith("the stack overflowed into the program's data")
    assert "(deep+" in result.error


def test_a_call_is_measured_on_its_own_stack(faulty):
    result = vp.run(faulty("two_stacks.c"))
    assert 64 <= result.operations["keygen"].stack_bytes <= result.stack_bytes < 128
    assert [stack.used_bytes for stack in result.stacks][1:] == [16]


def test_a_handler_may_leave_by_longjmp(faulty):
    result = vp.run(faulty("nomret.c"))
    assert (result.output, result.exit_code) == ("caught " * 12 + "done\n", 0)


def test_a_misaligned_jump_is_blamed_and_not_its_target(faulty):
    result = vp.run(faulty("misjump.c"))
    assert result.error.startswith("jump to the misaligned address")
    assert ("(main+" in result.error, result.output) == (True, "")


def test_mcycle_can_be_written(faulty):
    assert vp.run(faulty("mcycle.c")).exit_code == 0


def test_an_alarm_is_taken_within_a_long_block(faulty):
    # The handler makes a frame, saves two registers and forms an address before it reads the time.
    assert vp.run(faulty("window.c")).exit_code == 4


def test_each_of_three_driver_bugs_gets_a_warning_with_its_line(cli, faulty):
    elf = faulty("race.c")
    assert cli("vp", elf, "--json").json["warnings"] == []
    ran = cli("vp", elf, "--check", "--json")
    found = [(each["kind"], each["text"].rpartition(" at ")[2]) for each in ran.json["warnings"]]
    assert found == [
        ("unwritten-randomness", "main (race.c:5)."),
        ("dma-into-code", "main (race.c:5)."),
        *[("buffer-in-use", "main (race.c:6).")] * 2,  # a read and a write
    ]
    assert (ran.status, ran.err.count("frodosim: warning: ")) == (0, 4)


def test_an_exit_while_busy_is_noted_even_without_check(cli, faulty):
    ran = cli("vp", faulty("exit_while_busy.c"))
    assert ran.status == 0
    assert "exited while the accelerator was still busy" in ran.err
    assert "inlined in main (exit_while_busy.c:5)" in ran.err


@pytest.mark.parametrize(
    ("board", "name", "code", "output"),
    [
        (M4, "gpio.c", 0, "alive\n"),
        (M4, "ldrd.c", 3, ""),
        (M4, "wfe.c", 0, ""),
        ("basic", "instret.c", 0, ""),
        ("virt", "plic.c", 0, ""),
        ("virt", "own_tick.c", 0, ""),
    ],
)
def test_a_program_ends_as_its_specification_says(build, programs, board, name, code, output):
    result = vp.run(build(programs / "faulty" / name), board=board, max_cycles=10**6)
    assert (result.exit_code, result.output, len(result.faults)) == (code, output, code != 0)


@pytest.mark.parametrize("board", ["basic", M4])
@pytest.mark.parametrize(
    ("bug", "kind", "words"),
    [
        (1, "buffer-overrun", "write 32 past the end of short_pk"),
        (2, "dead-stack-frame", "in give_up (dma_bugs.c:30)"),
        (3, "failed-output-used", "(pk+0x0) is in PK of an operation that failed with DMA_READ"),
        (4, "start-while-busy", "dma_bugs.c:21"),
        (5, "buffers-overlap", "(sk+0x64)"),
    ],
)
def test_each_dma_bug_gets_its_warning_and_no_other(faulty, board, bug, kind, words):
    elf = faulty("dma_bugs.c", None, f"-DBUG={bug}")
    (warning,) = vp.run(elf, board=board, check=True, inject=["dma-error"] * (bug == 3)).warnings
    assert warning.kind == kind
    assert words in warning.text


def test_a_self_tests_seed_is_called_a_constant_until_it_is_marked(build, programs):
    code = (programs / "faulty/self_test.c").read_text()
    (warning,) = vp.run(build(code), check=True).warnings
    assert (warning.kind, "never written" in warning.text) == ("fixed-randomness", False)
    marked = code.replace("seed[64] =", "seed[64] FRODO_FIXED_SEED =")
    twice = marked.replace("return", "frodo_run(&frodo_accelerator, &request); return")
    assert vp.run(build(twice, "-Wl,--gc-sections"), check=True).warnings == []


@pytest.mark.parametrize("board", [M4])
def test_a_fault_is_reported_though_its_handler_exits_with_zero(cli, build, programs, board):
    elf = build((programs / "faulty/gpio.c").read_text().replace("0x4001", "0x5001"))
    ran = cli("vp", elf, "--board", board, "--check")
    assert "took a fault: load from 0x50010018 failed" in ran.err
    assert ("main (program.c:7)" in ran.out, "found nothing" in ran.out) == (True, False)
