"""The Cortex-M4's cycles, worked by hand from its Technical Reference Manual (Arm DDI 0439D)."""

import pytest

from frodosim import vp

BOARD = "mps2-an386"
# r12 is DWT_CYCCNT's address and r11 SysTick's. r1 and r2 point to memory that points to itself.
SET_UP = """
    ldr r0, =0xe000edfc; mov r1, #1 << 24; str r1, [r0]
    ldr r12, =0xe0001004; movs r1, #1; str r1, [r12, #-4]
    ldr r0, =0xe000ed88; mov r1, #0xf << 20; str r1, [r0]; vmov.f32 s0, s1
    ldr r11, =0xe000e010; ldr r1, =0x20000100; str r1, [r1]; mov r2, r1; movs r3, #0; movs r5, #0
    b 9f; .ltorg; 9:
"""


@pytest.fixture
def cycles(thumb):
    """As a program would count them. The code starts at a whole word, with the Z flag set."""

    def measure(code, prepare="", handlers=""):
        text = f"""{SET_UP}; {prepare}; cmp r3, r3; .balign 4
            ldr r10, [r12]; nop.w; {code}; nop; ldr r0, [r12]
            sub r0, r10; subs r0, #4; exit; .balign 4; {handlers}"""  # less two NOPs and a load
        result = vp.run(thumb(text), board=BOARD, max_cycles=10_000)
        assert result.error is None
        return result.exit_code

    return measure


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        # Tables 3-1 and 3-2
        ("", 0),
        ("adds r0, r1; eor r0, r1, r2, ror #7; movw r0, #9; ubfx r0, r1, #3, #8; clz r0, r1", 5),
        ("mul r0, r1, r2; mla r0, r1, r2, r0; umull r0, r4, r1, r2; umaal r0, r4, r1, r2", 4),
        ("smlad r0, r1, r2, r0; pkhbt r0, r1, r2; sxtb16 r0, r1; uadd16 r0, r1, r2", 4),
        ("udiv r0, r1, r2", 12),
        ("ldr r0, [r1]", 2),
        ("ldrsh r0, [r1, r3]", 2),
        ("ldrd r4, r6, [r1]", 3),
        ("strd r1, r2, [r1]", 3),
        ("ldm r1, {r0, r4, r6}", 1 + 3),
        ("push {r0-r7}; pop {r0-r7}", (1 + 8) + (1 + 8)),
        ("ldrex r0, [r1]; nop; strex r4, r0, [r1]; clrex", 2 + 1 + 2 + 1),
        ("mrs r0, primask; cpsid i", 2 + 2),
        ("dmb; dsb; isb", 1 + 1 + 2),
        # Section 3.3.2, with its own four examples first
        ("ldr r0, [r1]; ldr r1, [r2]", 3),
        ("ldr r0, [r1, r3]; str r0, [r2, #20]", 3),
        ("ldr r0, [r1, r3]; str r1, [r2, r3]", 3),
        ("ldr r0, [r1, r5]; ldr r1, [r2]; ldr r2, [r2, #4]", 4),
        ("ldr r0, [r1]; ldr r4, [r0]", 4),  # the second needs the first for its address
        ("str r1, [r1]; str r1, [r1, #4]", 2),
        ("str r1, [r1, r3]; ldr r0, [r1]", 2 + 2),  # nothing pipelines after a store
        ("ldr r0, [r1]; ldrd r4, r6, [r1]; ldr r0, [r1]", 2 + 3 + 2),
        ("adds r1, #4; ldr r0, [r1]", 1 + 1 + 2),  # an address that was only just computed
        ("adds r0, #4; str r0, [r1, #4]", 1 + 1),  # but data is forwarded
        # Branches: 1 + P
        ("bne 1f; nop; 1:", 1 + 1),
        ("beq 1f; nop; 1:", 1 + 1),
        ("cbz r3, 1f; nop; 1:", 1 + 1),
        ("b 1f; nop; 1: nop.w", (1 + 1) + 1),
        ("b 1f; nop; nop; 1: nop.w", (1 + 2) + 1),  # a wide target across two words
        ("movs r0, #10; 1: subs r0, #1; bne 1b", 1 + 10 + 9 * 2 + 1),
        ("tbb [pc, r3]; .byte 1, 1", 6),
        # IT blocks
        ("nop; it eq; moveq r0, r1", 1 + 0 + 1),  # IT folds onto a 16-bit instruction
        ("ite eq; ldreq r0, [r1]; ldrne r0, [r1]", 1 + 2 + 1),
        ("itt ne; udivne r0, r1, r2; ldmne r1, {r0, r4}", 1 + 1 + 1),
        ("ite ne; mrsne r0, msp; mrseq r0, psp", 1 + 1 + 2),
        ("it eq; ldreq r0, [r11]", 1 + 2),  # from a device
        # Table 7-1
        ("vadd.f32 s0, s1, s2; vfma.f32 s3, s4, s5; vmov r0, r4, d5", 1 + 3 + 2),
        ("vdiv.f32 s0, s1, s2; vsqrt.f32 s3, s4", 14 + 14),
        ("vldr s0, [r1]; vstr d1, [r1, #8]; vpush {d8-d11}; vpop {s16-s23}", 2 + 3 + 9 + 9),
    ],
)
def test_instructions_take_the_cycles_that_arm_gives(cycles, code, expected):
    assert cycles(code) == expected


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("bx lr", 1 + 2),
        ("push {r4, lr}; pop {r4, pc}", (1 + 2) + (1 + 2 + 3)),
        ("push {lr}; nop; ldr pc, [sp], #4", (1 + 1) + 1 + 5),
        ("nop.w; it eq; bxeq lr", 1 + 1 + (1 + 2)),
    ],
)
def test_a_return_takes_longer_the_later_its_target_is_known(cycles, function, expected):
    assert cycles("bl function", handlers=f"function: {function}") == (1 + 1) + expected


NO_FLOATS = "msr control, r3"
PEND = "ldr r4, =0xe000ed04; mov r6, #1 << 28"
EAGER = "ldr r0, =0xe000ef34; mov r4, #1 << 31; str r4, [r0]"


@pytest.mark.parametrize(
    ("code", "prepare", "handlers", "expected"),
    [
        ("svc 0", NO_FLOATS, "svc: bx lr", 1 + 12 + 1 + 10),
        ("str r6, [r4]", PEND, "pendsv: nop; bx lr", 1 + 12 + 2 + 10),
        ("svc 0", PEND, "svc: str r6, [r4]; bx lr; pendsv: bx lr", 1 + 12 + 2 + 6 + 1 + 10),
        ("svc 0", EAGER, "svc: bx lr", 1 + 29 + 1 + 27),
    ],
)
def test_exceptions_take_the_cycles_of_section_3_9_1(cycles, code, prepare, handlers, expected):
    assert cycles(code, prepare, handlers) == expected


@pytest.mark.parametrize("filler", ["nop", "cmp r0, r0; itttt eq; .rept 4; moveq r0, r0; .endr"])
@pytest.mark.parametrize("reload", [100, 101, 102, 103, 777])
def test_systick_is_taken_on_time_even_within_an_it_block(thumb, filler, reload):
    code = f"""{SET_UP}
        movw r0, #{reload}; str r0, [r11, #4]; movs r0, #7; str r0, [r11]
        .rept 900; {filler}; .endr
    systick: ldr r0, [r11, #8]; exit"""
    # It reloads a cycle after zero. The entry then takes 12, and a load's data come in its second.
    assert vp.run(thumb(code), board=BOARD).exit_code == reload + 1 - 12 - 1


def test_an_it_block_keeps_its_conditions_through_interrupts_and_first_touches_of_pages(thumb):
    code = f"""{SET_UP}
        movs r0, #46; str r0, [r11, #4]; movs r0, #7; str r0, [r11]; movs r0, #0; movw r4, #300
    1:  add r1, #1024; tst r4, #1
        itete ne; ldrne r3, [r1]; streq r4, [r1]; addne r0, #3; addeq r0, #5
        b 2f
    2:  adds r0, #1; subs r4, #1; bne 1b; exit
    systick: cmp r0, r0; bx lr"""
    assert vp.run(thumb(code), board=BOARD).exit_code == 150 * (3 + 5) + 300


def test_the_cycle_counter_stands_still_until_it_is_enabled(thumb):
    code = "ldr r2, =0xe0001000; movs r1, #1; str r1, [r2]; nop; nop; ldr r0, [r2, #4]; exit"
    assert vp.run(thumb(code), board=BOARD).exit_code == 0  # DEMCR.TRCENA is clear


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("here: udf 7", "illegal instruction 0x0000de07 for the Cortex-M4"),
        ("nop; here: .inst.w 0xe8d00f7f", "illegal instruction 0xe8d00f7f"),  # LDREXD
        ("nop; here: .inst.w 0xfac0f080", "illegal instruction 0xfac0f080"),  # CRC32B
        ("here: bkpt 1", "bkpt"),
        ("here: vmov s0, r0", "CPACR has the FPU turned off"),
        ("mov r0, #0x60000000; here: ldm r0, {r1, r2}", "load from 0x60000000 failed"),
        ("adr r0, here; bx r0; .balign 4; here: nop", "Thumb bit is clear"),
        ("here: wfi", "an interrupt that can never come"),
        ("here: udf 1; fault: b .", "illegal instruction 0x0000de01 for the Cortex-M4, and its"),
        ("here: bkpt 1; fault: udf 2", "bkpt, and its handler failed at"),
        ("ldr r0, =0xe000ed04; mov r1, #1 << 28; str r1, [r0]; here: nop", "exception 14 came"),
        ("movs r0, #1; msr control, r0; ldr r0, =0xe000ed04; here: ldr r0, [r0]", "privileged"),
        ("ldr r0, =0xe000ed0c; ldr r1, =0x05fa0004; here: str r1, [r0]", "a system reset"),
        ("mov r0, #0x60000000; mov sp, r0; here: udf 1; fault: nop", "cannot be pushed"),
    ],
)
def test_a_crash_names_its_cause_and_its_instruction(thumb, code, cause):
    elf = thumb(code)
    result = vp.run(elf, board=BOARD, max_cycles=10**6)
    assert cause in result.error
    assert result.pc == vp.elf.read_elf(elf, BOARD).address_of("here")


CCR = "ldr r0, =0xe000ed14; movs r4, #{}; str r4, [r0]; isb"
UNALIGNED, DIVBYZERO = 1 << 24, 1 << 25  # in CFSR


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("adds r1, #2; b 1f; 1: mov r2, r1; adds r2, #8; here: ldrd r4, r6, [r2]", UNALIGNED),
        ("ldm r1, {r4, r6}; adds r1, #1; here: stm r1, {r4, r6}", UNALIGNED),
        ("ldrb r4, [r1], #1; here: vldr s0, [r1]", UNALIGNED),
        (
            "adds r1, #2; cmp r0, r0; ite ne; ldmne r1, {r4, r6}; here: strdeq r4, r6, [r1]",
            UNALIGNED,
        ),
        ("cmp r0, r0; itt eq; addeq r1, #2; here: ldrdeq r4, r6, [r1]", UNALIGNED),
        ("cmp r0, r0; itt ne; addne r1, #2; ldrdne r4, r6, [r1]", 0),
        ("adds r1, #1; b 1f; 1: ldr r4, [r1]; strh r4, [r1]; adds r1, #3; ldm r1, {r4, r6}", 0),
        (
            CCR.format(8) + "; ldrh r4, [r1, #2]; ldrb r4, [r1, #1]; here: ldr r4, [r1, #2]",
            UNALIGNED,
        ),
        (CCR.format(16) + "; udiv r4, r1, r1; here: sdiv r4, r1, r3", DIVBYZERO),
        (CCR.format(16) + ";" + CCR.format(0) + "; sdiv r4, r1, r3", 0),
    ],
)
def test_a_usage_fault_is_taken_at_its_instruction_and_only_there(thumb, code, status):
    elf = thumb(f"{SET_UP}; {code}; b 8f; fault: nop; 8: ldr r0, =0xe000ed28; ldr r0, [r0]; exit")
    result = vp.run(elf, board=BOARD)
    here = vp.elf.read_elf(elf, BOARD).address_of("here")
    assert (result.exit_code, [each.pc for each in result.faults]) == (
        status,
        [here] * bool(status),
    )


SHCSR = "ldr r2, =0xe000ed24; mov r4, #1 << 15; movs r0, #0"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (CCR.format(16) + "; mvn r4, #99; movs r6, #7; sdiv r0, r4, r6", -14),
        (f"{SHCSR}; cpsid i; str r4, [r2]; ldr r0, [r2]", 1 << 15),
        (f"{SHCSR}; str r4, [r2]; isb; b 1f; svc: ldr r0, [r2]; 1:", 1 << 7),  # now active
        (f"{SHCSR}; cpsid i; str r4, [r2]; str r0, [r2]; cpsie i; b 1f; svc: movs r0, #1; 1:", 0),
        ("udf 0; fault: cpsid f; mrs r0, faultmask", 0),
        ("ldr r2, =0xe000ed1c; mvn r4, #0; str r4, [r2]; ldr r0, [r2]; lsrs r0, #8", 0xFF0000),
    ],
)
def test_the_system_registers_act_as_armv7_m_says(thumb, code, expected):
    assert vp.run(thumb(f"{code}; exit"), board=BOARD).exit_code == expected


def test_an_svc_that_becomes_a_hardfault_is_reported(thumb):
    (fault,) = vp.run(thumb("cpsid i; svc 0; fault: exit"), board=BOARD).faults
    assert fault.cause.startswith("svc")
