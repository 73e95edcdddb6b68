"""Small programs that a simulator easily gets wrong, each with its right result."""

import pytest

from frodosim import vp


@pytest.fixture
def faulty(build, programs):
    def built(name, script=None):
        folder = programs / "faulty"
        if "board.h" in (folder / name).read_text():
            return build(folder / name, script=folder / script if script else "link.ld")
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
