"""The platform's counts, against programs that can be counted by hand and against single steps."""

import pytest

from frodosim import _core, vp
from frodosim.design import load_design
from frodosim.vp.elf import read_elf
from frodosim.vp.target import Target


def test_a_call_is_measured_from_its_entry_to_its_return(assemble):
    result = vp.run(
        assemble("""
        li sp, 0x80200010; addi sp, sp, -48
        li a0, 100; jal crypto_kem_dec
        li a0, 10; jal crypto_kem_dec
        exit
    function crypto_kem_dec
        addi sp, sp, -16; sw ra, 0(sp)
        jal crypto_kem_enc
        lw ra, 0(sp); addi sp, sp, 16; ret
        .size crypto_kem_dec, 24
    function crypto_kem_enc
        addi sp, sp, -32; addi sp, sp, 32
        addi a0, a0, -1; bnez a0, crypto_kem_enc; ret
        .size crypto_kem_enc, 20
    function unused
        ret
        .size unused, 4
    """)
    )
    assert result.calls == [("decaps", 7 + 4 * 100, 48), ("decaps", 7 + 4 * 10, 48)]
    assert result.operations == {"decaps": vp.Usage(2, 407, 48, static_bytes=0, code_bytes=44)}
    assert (result.instructions, result.stack_bytes) == (9 + 407 + 47, 96)


@pytest.mark.parametrize(
    ("code", "peak"),
    [
        ("li t0, 9000; sub sp, sp, t0; addi sp, sp, -8; addi sp, sp, 8; add sp, sp, t0", 9008),
        ("mv s0, sp; addi sp, sp, -4; andi sp, sp, -256; mv sp, s0", 256),
        ("bnez sp, 1f; addi sp, sp, -512; 1: addi sp, sp, -4", 4),
        ("li t0, 4096; add sp, sp, t0; addi sp, sp, -4", 4),  # the top is given as bottom + size
    ],
)
def test_the_stack_is_followed_however_it_moves(assemble, code, peak):
    assert vp.run(assemble(f"li sp, 0x801fff00; {code}; exit")).stack_bytes == peak


def test_static_data_leaves_out_the_callers_buffers_but_not_what_lies_beside_them(build):
    code = """
    uint8_t marked[5000] CALLER_BUFFER, sk[19888], work[1000];
    struct { uint8_t spare[300], pk[9616]; } both;
    const uint8_t table[700] = {1};
    __attribute__((noipa)) int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) { return *pk + *sk; }
    int main(void) { return crypto_kem_keypair(both.pk, sk); }
    """
    assert vp.run(build(code, objects="[bs]*.o")).static_bytes == 1300


def test_new_code_runs_after_fence_i(assemble):
    code = """
        la s0, buffer; li t0, 0x00008067; sw t0, 4(s0)
        li t0, 0x00150513; sw t0, 0(s0); fence.i; jalr s0  # addi a0, a0, 1
        li t0, 0x34051073; sw t0, 0(s0); fence.i; jalr s0  # csrw mscratch, a0
        csrr a0, mscratch; exit
        .data; buffer: .zero 8
    """
    assert vp.run(assemble(code)).exit_code == 1


@pytest.mark.parametrize("optimisation", ["-O0", "-O2", "-Os"])
def test_counts_by_block_equal_those_of_single_steps(build, optimisation):
    code = """
    int big(int n) { volatile char frame[7000]; frame[n] = 1; return frame[n]; }
    int walk(int n) {
      volatile char varying[n * 24 + 1];
      varying[0] = (char)board_cycles();
      return n ? walk(n - 1) + (n % 7 == 3 ? big(n) : walk(n / 4)) + varying[0] * 0 : 0;
    }
    int main(void) { return walk(board_parameter_set() + 12) < 0; }
    """
    elf = build(code, optimisation)
    chosen = _core.find_parameter_set("FrodoKEM-640-SHAKE")
    target = Target(read_elf(elf), load_design("dls26-t16"), chosen)
    pointers = [0]
    while target.step().kind == "paused":
        pointers.append(target.cpu.get(2))
    result = vp.run(elf)
    assert result.instructions == len(pointers)
    assert result.stack_bytes == 0x8040_0000 - min(pointers[5:]) > 7000
