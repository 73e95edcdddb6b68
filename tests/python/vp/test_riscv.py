"""RV32IMAC against the privileged specification, and its ways of printing and exiting."""

import pytest

from frodosim import vp

IMAC = "-march=rv32imac"
SEMIHOST = """
    .macro semihost service
    li a0, \\service; .option push; .option norvc; slli x0, x0, 0x1f; ebreak; srai x0, x0, 7
    .option pop
    .endm
"""
TOHOST = ".data; .balign 8; .global tohost; tohost: .dword 0; fromhost: .dword 0"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("li t0, 1000; csrw mcycle, t0; nop; csrr a0, cycle", 1001),
        ("li t0, 1000; csrw minstret, t0; csrr a0, instret", 1000),
        ("li t0, -1; csrw mcycle, t0; nop; csrr a0, mcycleh", 1),
        ("li t0, 7; csrw minstreth, t0; csrr a0, instreth", 7),
        ("li t0, -1; csrw mcycle, t0; csrw mcycleh, t0; nop; csrr a0, mcycleh", 0),
        ("li t0, -1; csrw minstret, t0; csrw minstret, zero; csrr a0, minstreth", 0),
        ("csrwi mcountinhibit, 5; nop; nop; csrr a0, mcycle; csrr t0, minstret; add a0, a0, t0", 2),
        ("csrwi mcountinhibit, 1; nop; csrwi mcountinhibit, 0; nop; csrr a0, mcycle", 2),
        ("nop; csrw mcycle, zero; csrr a0, time", 2),  # which is the timer's, and goes on
        ("li t0, -1; csrw mie, t0; csrr a0, mie", 0x888),
        ("li t0, -1; csrw mepc, t0; csrr a0, mepc", -2),
        ("csrr a0, misa", 0x4000_1105),
    ],
)
def test_a_csr_holds_what_the_specification_says(assemble, code, expected):
    assert vp.run(assemble(f"{code}; exit", IMAC)).exit_code == expected


def test_the_csrs_that_must_exist_do(assemble):
    # mstatush, mhpmevent, pmpcfg, pmpaddr and mhpmcounter; then mvendorid to mconfigptr
    writable = [0x310, 0x323, 0x33F, 0x3A0, 0x3B0, 0xB03, 0xB1F, 0xB83, 0xB9F]
    code = [f"li t0, 1; csrrs t0, {number}, t0; or a0, a0, t0" for number in writable]
    code += [f"csrr t0, {number}; or a0, a0, t0" for number in range(0xF11, 0xF16)]
    assert vp.run(assemble("\n".join([*code, "exit"]))).exit_code == 0
    assert "illegal instruction" in vp.run(assemble("csrr a0, satp")).error


@pytest.mark.parametrize("jump", ["jalr s0, 2(t1)", "jal s0, 2f + 2", "beqz zero, 2f + 2"])
def test_a_misaligned_jump_traps_on_the_jump_and_does_not_link(assemble, jump):
    code = f"""
        la t0, handler; csrw mtvec, t0; la t1, 2f; li s0, 5
    1:  {jump}
    2:  nop; nop
    handler:
        csrr a0, mcause; addi s0, s0, -5; or a0, a0, s0
        csrr t0, mepc; la t2, 1b; xor t0, t0, t2; or a0, a0, t0
        csrr t0, mtval; addi t1, t1, 2; xor t0, t0, t1; or a0, a0, t0; exit
    """
    assert vp.run(assemble(code)).exit_code == 0


@pytest.mark.parametrize("options", [[], [IMAC]])
@pytest.mark.parametrize("alarm", [30, 31, 500, 1500])
def test_an_interrupt_comes_in_its_very_cycle(assemble, options, alarm):
    code = f"""
        la t0, handler; csrw mtvec, t0; li t0, 0x10002008; li t1, {alarm}; sw t1, 0(t0)
        sw zero, 4(t0); li t0, 0x80; csrs mie, t0; csrsi mstatus, 8
        .rept 2000; addi s0, s0, 1; .endr
    .balign 4; handler: csrr a0, mcycle; exit
    """
    assert vp.run(assemble(code, *options)).exit_code == alarm


def test_a_handler_that_faults_itself_ends_the_run_with_the_first_fault(assemble):
    result = vp.run(assemble("la t0, 1f; csrw mtvec, t0; ecall; 1: nop; lw a0, 0(zero)"))
    assert result.error.startswith("ecall, on a platform with no operating system, and its handler")
    assert result.pc == 0x8000_000C


def test_a_handler_that_only_loops_ends_the_run_with_its_fault(assemble):
    result = vp.run(assemble("la t0, 1f; csrw mtvec, t0; sw zero, 0(zero); 1: j 1b"))
    assert result.error.startswith("store to 0x00000000 failed")


def test_semihosting_prints_and_exits(assemble):
    code = f"""{SEMIHOST}
        la a1, text; semihost 4; la a1, text; semihost 3
        la a1, opening; semihost 1; la a1, writing; sw a0, 0(a1); semihost 5
        la a1, leaving; semihost 0x20
        .data; text: .asciz "one "; console: .ascii ":tt"; .balign 4
        opening: .word console, 4, 3; writing: .word 0, text + 1, 2; leaving: .word 0x20026, 42
    """
    result = vp.run(assemble(code, IMAC))
    assert (result.output, result.exit_code) == ("one one", 42)


@pytest.mark.parametrize(
    ("service", "block"),
    [(0x01, "name, 0, end - name"), (0x01, "name, 4, end - name"), (0x0E, "name, end - name")],
)
def test_semihosting_reaches_no_file_of_the_host(assemble, tmp_path, service, block):
    (tmp_path / "mine").write_text("kept")
    code = f"""{SEMIHOST}
        la a1, block; semihost {service}; exit
        .data; block: .word {block}; name: .ascii "{tmp_path / "mine"}"; end: .byte 0
    """
    assert vp.run(assemble(code)).exit_code == -1
    assert (tmp_path / "mine").read_text() == "kept"


@pytest.mark.parametrize(
    "stores", ["sw t1, 0(t0)", "sw t1, 0(t0); sw zero, 4(t0)", "sw zero, 4(t0); sw t1, 0(t0)"]
)
def test_tohost_ends_the_run_however_it_is_stored(assemble, stores):
    code = f"la t0, tohost; li t1, 21 << 1 | 1; {stores}; 1: j 1b; {TOHOST}"
    assert vp.run(assemble(code), max_cycles=1000).exit_code == 21


def test_tohost_prints_a_character_or_a_buffer(assemble):
    code = f"""
        la t0, tohost; li t1, 'a'; li t2, 0x01010000; sw t1, 0(t0); sw t2, 4(t0)
    1:  lw t1, 0(t0); bnez t1, 1b
        la t1, block; sw t1, 0(t0); sw zero, 4(t0)
    2:  lw t1, 8(t0); beqz t1, 2b
        sw t1, 0(t0); wfi
        {TOHOST}; block: .word 64, 0, 1, 0, text, 0, 2, 0; text: .ascii "bc"
    """
    result = vp.run(assemble(code), max_cycles=1000)
    assert (result.output, result.exit_code) == ("abc", 0)
