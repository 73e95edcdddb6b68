"""The profile, and the measurement of several stacks."""

import json
import re
import shutil
import subprocess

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
    assert sum(map(int, re.findall(r"(?m)^\d+ (\d+)", re.sub("calls=.*\n.*", "", text)))) == total
    assert re.search(r"(?m)^cfi=.*crypto_kem.c\ncfn=crypto_kem_enc\ncalls=1 [1-9]", text)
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
def test_stacks_from_one_pool_are_reported_as_partly_checked(cli, build, programs, board):
    code = (programs / "tasks.c").read_text().replace("ping_stack[k", "ping_stack[2 * k")
    elf = build(code.replace("pong_stack};", "ping_stack + kStackWords};"), objects=NO_DRIVER)
    ran = cli("vp", elf, "--board", board)
    assert ran.out.count("not fully checked: it shares ping_stack with other stacks") == 2


@BOTH
@pytest.mark.parametrize("first", [0, 1])
def test_a_task_that_overflows_into_its_neighbour_in_a_pool_is_blamed(
    build, programs, board, first
):
    """The upper task reserves 1,100 bytes more, before its neighbour has run or after."""
    code = (programs / "tasks.c").read_text().replace("ping_stack[k", "ping_stack[2 * k")
    code = code.replace("pong_stack};", "ping_stack + kStackWords};")
    code = code.replace("current = 1", f"current = {1 - first}").replace(
        "static void task(unsigned me) {",
        "__attribute__((noipa)) void deep(void) { volatile char frame[1100]; frame[1099] = 0; }"
        "static void task(unsigned me) { if (me) deep();",
    )
    result = vp.run(build(code, objects=NO_DRIVER), board=board, max_cycles=10**7)
    lower, upper = sorted(each.top for each in result.stacks if each.place == "ping_stack")
    assert result.error.startswith(f"the stack overflowed into the one whose top is {lower:#010x}")
    assert f"has 1,024; its top is {upper:#010x}" in result.error


def test_a_stack_may_reuse_the_memory_of_two_that_have_ended(assemble):
    code = """
        .macro run at, depth; li sp, \\at; addi sp, sp, -\\depth; j 1f
        1: li sp, 0x80300000; j 1f; 1: addi sp, sp, -16; addi sp, sp, 16; j 1f; 1:; .endm
        run 0x80200000, 64; run 0x80200400, 64; run 0x80200000 - 64, 0; run 0x80200400 - 64, 0
        run 0x802003f0, 2000; run 0x80200000, 64; run 0x802003f0 - 2000, 0; exit"""
    assert vp.run(assemble(code)).error is None


@pytest.mark.parametrize("board", ["mps2-an386"])
@pytest.mark.parametrize(
    ("old", "new"),
    [("", ""), (".type work,%function", ".thumb_func"), ("body:", ".global body\\nbody:")],
)
def test_a_label_that_is_run_into_has_the_caller_of_the_moment(build, programs, board, old, new):
    code = (programs / "faulty/label.c").read_text().replace(old, new)
    functions = by_name(vp.run(build(code), board=board, profile=True))
    assert functions["a"][2] == functions["b"][2] == 201_900


def test_a_shared_tail_and_a_label_after_a_call_belong_to_what_led_there(assemble):
    code = """
        jal one; after: jal two; exit
    one: j 1f
    two: nop; j 1f
    tail: nop; 1: nop; nop; ret"""
    functions = by_name(vp.run(assemble(code), profile=True))
    assert (functions["one"][2], functions["two"][2], functions["after"][2]) == (
        1 + 3,
        2 + 3,
        3 + 5,
    )


def test_the_callgrind_file_gives_each_line_its_cycles(assemble, tmp_path):
    elf = assemble("li a0, 9\n1: addi a0, a0, -1; nop\nbnez a0, 1b\nexit")
    vp.run(elf, profile=tmp_path / "callgrind.out")
    text = (tmp_path / "callgrind.out").read_text()
    assert f"fl={tmp_path}/bare.S\nfn=_start\n11 1\n12 18\n13 9\n14 2\n" in text
    if shutil.which("callgrind_annotate"):
        shown = subprocess.check_output(["callgrind_annotate", "callgrind.out"], cwd=tmp_path)
        assert re.search(rb"18 .*addi a0, a0, -1", shown)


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
