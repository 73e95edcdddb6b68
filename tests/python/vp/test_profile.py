"""The profile, and the measurement of several stacks."""

import json
import re

import pytest

from frodosim import vp

NO_DRIVER = "[bs]*.o"
BOTH = pytest.mark.parametrize("board", ["virt", "mps2-an386"])


def by_name(result):
    return {name: tuple(rest) for name, *rest in result.profile.functions}


def test_each_function_gets_the_cycles_counted_by_hand(assemble):
    code = """
        jal outer; jal leaf; exit
    function outer
        mv s0, ra; jal leaf; li a0, 3; jal recursive; mv ra, s0; j leaf
        .size outer, . - outer
    function leaf
        nop; ret
        .size leaf, . - leaf
    function recursive
        addi a0, a0, -1; beqz a0, 1f; mv s1, ra; j recursive
    1:  ret
        .size recursive, . - recursive
    """
    assert by_name(vp.run(assemble(code), profile=True)) == {
        "_start": (1, 4, 4 + 6 + 6 + 11),
        "outer": (1, 6, 6 + 2 * 2 + 11),
        "leaf": (3, 6, 6),
        "recursive": (1, 11, 11),
    }


def test_a_handler_has_its_entry_and_return_and_is_not_part_of_what_it_interrupts(thumb):
    result = vp.run(thumb("svc 0; exit; svc: nop; bx lr"), board="mps2-an386", profile=True)
    assert by_name(result) == {"svc": (1, 24, 24), "_start": (1, 4, 4)}


@pytest.mark.parametrize("program", ["kem", "kem-polled"])
@pytest.mark.parametrize("limit", [None, 123_457])
def test_the_profiles_cycles_sum_to_the_runs(each_board, program, limit):
    result = vp.run(program, board=each_board, profile=True, max_cycles=limit)
    profile = result.profile
    assert sum(each.own_cycles for each in profile.functions) == sum(profile[:4]) == result.cycles
    assert min(profile[:4]) >= 0
    assert ("[asleep]" in by_name(result)) == (program == "kem")
    if limit is None:
        assert profile.compute_cycles == sum(each.compute_cycles for each in result.transactions)
        assert profile.dma_cycles == sum(each.transfer_cycles for each in result.transactions)


def test_both_files_hold_every_cycle_and_the_report_has_the_top_functions(cli, tmp_path):
    ran = cli("vp", "--record=0", "--profile", tmp_path / "callgrind.out")
    total = cli("vp", "--record=0", "--profile", tmp_path / "p.json", "--json").json["cycles"]
    assert re.search(r"(?m)^\[asleep\] .* 9\d\.\d%", ran.out)
    text = (tmp_path / "callgrind.out").read_text()
    assert sum(map(int, re.findall(r"(?m)^fn=.*\n0 (\d+)", text))) == total
    assert re.search(r"(?m)^cfn=crypto_kem_enc\ncalls=1 0", text)
    (profile,) = json.loads((tmp_path / "p.json").read_text())["profiles"]
    assert sum(profile["weights"]) == profile["endValue"] == total


@BOTH
def test_under_preemption_each_task_has_its_own_stack_and_its_own_calls(build, programs, board):
    result = vp.run(build(programs / "tasks.c", objects=NO_DRIVER), board=board, profile=True)
    stacks = {stack.place: stack for stack in result.stacks}
    for name in ("ping_stack", "pong_stack"):
        assert (stacks[name].room_bytes, stacks[name].unchecked) == (1024, None)
    # The call's frame holds 256 bytes, and a switch adds the task's registers.
    least = 256 + (128 if board == "virt" else 32 + 36)
    assert least <= result.operations["encaps"].stack_bytes <= stacks["ping_stack"].used_bytes < 512
    assert len(result.calls) >= 7
    functions = by_name(result)
    assert functions["task"][0] == 2
    assert functions["crypto_kem_enc"][2] < functions["task"][2] < result.cycles


@BOTH
def test_a_task_that_overflows_its_own_array_is_stopped(build, programs, board):
    code = (programs / "tasks.c").read_text().replace("kStackWords = 256", "kStackWords = 72")
    error = vp.run(build(code, objects=NO_DRIVER), board=board, max_cycles=10**7).error
    assert re.match("the stack overflowed.* and has 288", error)


@BOTH
def test_stacks_from_one_pool_are_reported_as_unchecked(cli, build, programs, board):
    code = (programs / "tasks.c").read_text().replace("ping_stack[k", "ping_stack[2 * k")
    elf = build(code.replace("pong_stack};", "ping_stack + kStackWords};"), objects=NO_DRIVER)
    ran = cli("vp", elf, "--board", board)
    assert ran.out.count("could not be checked: it shares ping_stack with other stacks") == 2


@pytest.mark.parametrize(
    ("code", "peak"),
    [
        ("push {r4-r7}; sub sp, #24; strd r0, r1, [sp, #-8]!; str r0, [sp, #-4]!", 52),
        ("sub sp, sp, #0x400; subw sp, sp, #0x123 + 1; add sp, #8", 0x524),
        ("movs r3, #40; sub r0, sp, r3; mov sp, r0; push {r0}", 44),
        ("push {r0}; movs r3, #6; mov r1, sp; mls r0, r3, r3, r1; mov sp, r0; push {r0}", 44),
        ("push {r0}; mov r0, sp; .rept 600; nop; .endr; subs r0, #36; mov sp, r0; push {r0}", 44),
        ("cmp r0, r0; ite ne; subne sp, #400; subeq sp, #16; push {r0}", 20),
    ],
)
def test_the_cortex_m4s_stack_is_followed_however_it_moves(thumb, code, peak):
    result = vp.run(thumb(f"{code}; exit"), board="mps2-an386")
    assert result.stack_bytes == peak
