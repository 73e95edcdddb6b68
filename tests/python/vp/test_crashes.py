"""Firmware that goes wrong, and files that are not firmware, end in the cause and the place."""

import sys

import pytest

from frodosim import vp
from frodosim.vp.programs import find_program

WORD = "*(volatile uint32_t *)"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (f"{WORD}0x1234 = 1;", "store to 0x00001234 failed"),
        (f"return {WORD}0x80400000;", "load from 0x80400000 failed"),
        (f"{WORD}(BOARD_ACCELERATOR + FRODO_STATUS) = 1;", "read-only register"),
        (f"return {WORD}(BOARD_ACCELERATOR + 0x800);", "unmapped address"),
        ('__asm__("lw a0, 2(%0)" :: "r"(BOARD_ACCELERATOR));', "misaligned address"),
        ("return *(volatile char *)BOARD_ACCELERATOR;", "not a 32-bit access"),
        ('__asm__(".word 0");', "illegal instruction 0x00000000"),
        ('__asm__(".word 0x00b57553");', "illegal instruction 0x00b57553"),  # fadd.s
        ('__asm__("csrw cycle, zero");', "illegal instruction"),
        ("__builtin_trap();", "ebreak"),
        ('__asm__("ecall");', "ecall"),
        ('__asm__("wfi");', "an interrupt that can never come"),
        ('__asm__("li sp, 0; sw zero, 8(zero)");', "store to 0x00000008 failed"),
        ("for (;;);", "still running at the limit of 100,000 cycles"),
    ],
)
def test_a_crash_is_reported_with_its_function(cli, build, statement, cause):
    elf = build(f'int main(void) {{ board_print("so far\\n"); {statement} return 0; }}')
    ran = cli("vp", elf, "--max-cycles", 100_000)
    assert ran.status == 1
    assert ran.out.startswith("so far\n")
    assert cause in ran.err
    assert "(main+0x" in ran.err


@pytest.mark.parametrize(
    ("code", "cause", "pc", "instructions"),
    [
        ("nop; nop; lw a0, 0(zero); nop", "load from 0x00000000", 0x8000_0008, 2),
        ("nop; .word 0", "illegal instruction 0x00000000", 0x8000_0004, 1),
        ("j 1f; 1: .word 0", "illegal instruction 0x00000000", 0x8000_0004, 1),
        ("nop; .half 1, 1", "illegal instruction 0x00010001", 0x8000_0004, 1),  # compressed
        ("auipc t0, 0; 1: nop; sw zero, 4(t0); j 1b", "illegal instruction", 0x8000_0004, 4),
        ("nop; jalr zero", "jump outside RAM, with ra = 0x80000008", 0, 2),
        ("auipc t0, 0; jr 6(t0)", "misaligned address 0x80000006", 0x8000_0004, 1),
        ("li t0, 0x100; csrw mtvec, t0; ecall", "ecall", 0x8000_0008, 2),
    ],
)
def test_the_program_counter_is_exact(assemble, code, cause, pc, instructions):
    result = vp.run(assemble(code))
    assert cause in result.error
    assert (result.exit_code, result.pc, result.instructions) == (None, pc, instructions)


def test_endless_recursion_stops_at_the_programs_data(build):
    code = "int deep(volatile int n) { return deep(n + 1) * n + n / 3; }"
    result = vp.run(build(code + "int main(void) { return deep(1); }", "-O0"))
    assert result.error.startswith("the stack overflowed")
    assert "(deep+" in result.error


def test_firmware_can_handle_its_own_faults(assemble):
    code = """
        la t0, handler; csrw mtvec, t0; li t1, 0x40000000
        .rept 20; sw zero, 0(t1); .endr
        exit
    handler:
        csrr t0, mcause; add a0, a0, t0; csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0; mret
    """
    result = vp.run(assemble(code))
    assert result.exit_code == 20 * 7  # a store access fault
    assert [(fault.pc, fault.times) for fault in result.faults] == [
        (0x8000_0010 + 4 * n, 1) for n in range(20)
    ]
    assert vp.run(assemble(code.replace("sw zero, 0(t1)", "ecall"))).faults == []


def test_the_timer_interrupts_a_busy_loop(assemble):
    code = """
        la t0, handler; csrw mtvec, t0
        li t0, 0x10002008; li t1, 5000; sw t1, 0(t0); sw zero, 4(t0)
        li t0, 0x80; csrs mie, t0; csrsi mstatus, 8
    1:  j 1b
    handler: csrr a0, mcycle; exit
    """
    assert vp.run(assemble(code)).exit_code == 5000


def test_the_reset_register_ends_an_operation_and_the_next_is_right(build):
    code = """
    static uint8_t pk[FRODO_MAX_PK_BYTES], sk[FRODO_MAX_SK_BYTES], ct[FRODO_MAX_CT_BYTES];
    static uint8_t a[16], b[16];
    int main(void) {
      frodo_start(&frodo_accelerator, &(frodo_request){.random = ct, .pk = pk, .sk = sk});
      while (board_cycles() < 100000);
      BOARD_REGISTER(BOARD_RESET) = 1;
      BOARD_REGISTER(BOARD_RESET) = 0;
      if (frodo_wait(&frodo_accelerator) != FRODO_ERROR_CODE_ABORTED) return 9;
      if (crypto_kem_keypair(pk, sk) || crypto_kem_enc(ct, a, pk)) return 8;
      return crypto_kem_dec(b, ct, sk) || memcmp(a, b, 16);
    }"""
    result = vp.run(build(code))
    assert result.exit_code == 0
    assert [each.error for each in result.transactions] == ["ABORTED", None, None, None]


def test_exhausted_entropy_is_named(cli, tmp_path):
    (tmp_path / "short").write_bytes(bytes(70))
    ran = cli("vp", "--entropy", tmp_path / "short", "--json")
    assert (ran.status, ran.json["exit_code"]) == (1, None)
    assert ran.json["output"].startswith("keygen")
    assert "entropy is exhausted after 70 bytes, at pc 0x8" in ran.err


def test_the_exit_code_is_reported_and_the_uarts_text_stays_text(cli, build):
    elf = build(r'int main(void) { board_print("\033[2J\xc3\xa9\xff"); return 42; }')
    ran = cli("vp", elf)
    assert (ran.status, ran.err) == (1, "frodosim: the program exited with 42.\n")
    assert ran.out.startswith("\\x1b[2Jé\ufffd\n")


def test_the_log_survives_a_crash(cli, assemble, tmp_path):
    elf = assemble("li t0, 0x40000000; sw t0, 0x14(t0)")
    assert cli("vp", elf, "--log-registers", tmp_path / "log").status == 1
    assert "1,write,STATUS,0x40000000,refused: read-only" in (tmp_path / "log").read_text()


@pytest.mark.parametrize("kept", [2, 30, 60, 5000, -1])
def test_a_truncated_elf_is_refused(cli, tmp_path, kept):
    (tmp_path / "cut.elf").write_bytes(find_program("kem").read_bytes()[:kept])
    ran = cli("vp", tmp_path / "cut.elf")
    assert (ran.status, ran.out) == (2, "")
    assert "cut.elf is truncated" in ran.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-march=rv64im", "-mabi=lp64"], "64-bit RISC-V"),
        (["-march=rv32imf", "-mabi=ilp32f"], "floating-point"),
        (["-c"], "not a linked executable"),
        (["-Wl,-e0x1000"], "entry point at 0x00001000"),
    ],
)
def test_an_elf_for_another_target_is_refused(cli, assemble, options, cause):
    ran = cli("vp", assemble("nop", *options))
    assert ran.status == 2
    assert cause in ran.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([sys.executable], "not RISC-V"),
        ([__file__], "not an ELF file"),
        (["missing.elf"], "no such file"),
        (["kem-poled"], "Did you mean kem-polled?"),
        (["--inject=hnag"], "Did you mean hang?"),
        (["--inject=hang@0"], "number of a start, from 1"),
        (["--trace=trace.txt"], "must end in"),
        (["--max-cycles=0"], "whole number"),
    ],
)
def test_bad_input_is_named_before_anything_runs(cli, words, cause):
    ran = cli("vp", *words)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
