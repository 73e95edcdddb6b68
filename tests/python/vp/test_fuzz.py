"""Damaged ELF files, wild instructions, odd gdb packets and random register traffic."""

import contextlib
import random
import socket
import threading

import pytest

import frodosim
from frodosim import _core, vp
from frodosim.simulation.drbg import known_randomness
from frodosim.vp.elf import read_elf
from frodosim.vp.gdb_packets import Connection, frame
from frodosim.vp.gdb_server import Stub
from frodosim.vp.programs import find_program
from frodosim.vp.target import Target

pytestmark = pytest.mark.full

EDGES = [0, 1, 2, 0x7F, 0xFF, 0xFFFF, 0x7FFF_FFFF, 0x8000_0000, 0x803F_FFFC, 0x8040_0000, 2**32 - 1]


def ends_well(elf):
    result = vp.run(elf, max_cycles=20_000)
    return (result.exit_code is None) != (result.error is None) and result.instructions >= 0


def test_a_damaged_elf_runs_or_is_refused(tmp_path):
    chance, clean, refused = random.Random(1), find_program("kem").read_bytes(), 0
    tables = [*range(0, 160, 2), *range(len(clean) - 3000, len(clean) - 4, 2)]
    for _ in range(3000):
        data = bytearray(clean)
        for _ in range(chance.randint(1, 4)):
            at = chance.choice(tables[:80] if chance.random() < 0.3 else tables)
            word = chance.choice([*EDGES, chance.getrandbits(32), chance.getrandbits(12)])
            data[at : at + 4] = word.to_bytes(4, "little")
        (tmp_path / "damaged.elf").write_bytes(data)
        try:
            assert ends_well(tmp_path / "damaged.elf")
        except frodosim.InputError:
            refused += 1
    assert 300 < refused < 2700


def test_wild_instructions_never_bring_the_simulator_down(assemble):
    # The handler skips whatever faults. After a jump to nowhere it comes back, further on.
    elf = assemble("""
        la t0, handler; csrw mtvec, t0; la t0, wild; csrw mscratch, t0; li sp, 0x80002000
        li s0, 0x40000000; li s1, 0x80000000; li a0, 0x803ffffe; li a1, 0x10002000
    wild: .word 0xdeadbeef; .fill 199, 4, 0
    end: exit
    handler:
        csrr t6, mepc; addi t6, t6, 4
        la t5, wild; bleu t6, t5, 1f; la t5, end; bleu t6, t5, 2f
    1:  csrr t6, mscratch; addi t6, t6, 40; csrw mscratch, t6; la t5, end; bgeu t6, t5, end
    2:  csrw mepc, t6; mret
    """)
    chance, clean = random.Random(2), elf.read_bytes()
    at = clean.index((0xDEADBEEF).to_bytes(4, "little"))
    opcodes = [0x03, 0x0F, 0x13, 0x17, 0x23, 0x23, 0x33, 0x37, 0x63, 0x73, 0x2F, 0x53, 0x01]
    for _ in range(600):
        words = (
            chance.getrandbits(32) & chance.choice([0xFFF0_7F80, 0x03F0_7F80, 0x0000_2F80])
            | chance.choice([0, 2, 8, 9, 10, 11]) << 15
            | chance.choice(opcodes)
            for _ in range(200)
        )
        code = b"".join(word.to_bytes(4, "little") for word in words)
        elf.write_bytes(clean[:at] + code + clean[at + len(code) :])
        assert ends_well(elf)


def test_odd_gdb_packets_each_get_an_answer():
    chance = random.Random(3)
    heads = [
        "m",
        "M",
        "p",
        "P",
        "Z0,",
        "z1,",
        "Z2,",
        "g",
        "G",
        "z2,",
        "s",
        "c",
        "H",
        "X",
        "v",
        "q",
        "",
    ]
    heads += ["qXfer:features:read:target.xml:", "?", "S", "é", "\0"]
    parts = [f"{edge:x}" for edge in EDGES] + [",", ",", ":", "=", "-1", "f" * 40, "zz", "00000080"]
    elf, design = read_elf(find_program("kem")), frodosim.load_design("dls26-t16")
    answers = set()
    for _ in range(100):
        target = Target(elf, design, _core.parameter_sets()[0], max_cycles=9000)
        ours, theirs = socket.socketpair()
        with ours, theirs:
            server = threading.Thread(target=Stub(target, Connection(theirs)).serve)
            server.start()
            client = Connection(ours)
            for _ in range(300):
                packet = chance.choice(heads) + "".join(
                    chance.choices(parts, k=chance.randrange(6))
                )
                noise = chance.choice([b"", b"+", b"$cut", b"$bad#zz", b"#", b"$" + b"x" * 50_000])
                ours.sendall(noise + frame(packet))
                ours.settimeout(60)
                while (answer := client.receive()).startswith("O6"):
                    pass
                answers.add(answer[:1])
                if answer[:1] in ("W", "X"):
                    break
            ours.shutdown(socket.SHUT_RDWR)
            server.join(60)
            assert not server.is_alive()
    assert {"", "E", "O", "S"} <= answers


@pytest.mark.parametrize("seed", range(4))
def test_after_any_register_traffic_the_next_operation_is_right(seed):
    chance, device, errors = random.Random(seed), vp.Peripheral("dls26-t64"), set()
    name = "FrodoKEM-640-AES"
    randomness = known_randomness(name).keygen
    expected = frodosim.Accelerator("dls26-t64", name).keygen(randomness).pk
    moves = [
        lambda: device.write(
            chance.randrange(0x50), chance.choice(EDGES), chance.choice([1, 2, 4])
        ),
        lambda: device.read(chance.randrange(0x50)),
        lambda: device.write(chance.randrange(0x30, 0x44, 4), device.RAM + chance.getrandbits(22)),
        lambda: device.write("CONFIG", chance.getrandbits(9)),
        lambda: device.write("COMMAND", chance.choice([1, 1, 1, 2, 3, 4, 7])),
        lambda: device.advance(int(2 ** chance.uniform(0, 20))),
    ] * 20 + [device.reset, lambda: device.write("SS_ADDR", 0)]
    for _ in range(40):
        for _ in range(200):
            with contextlib.suppress(vp.BusError):
                chance.choice(moves)()
            errors.add(device.fields("ERROR")["CODE"])
        device.write("COMMAND", abort=1)
        device.write_memory(device.RAM, randomness.ljust(0x20000))
        for register, offset in (("RANDOM_ADDR", 0), ("PK_ADDR", 0x100), ("SK_ADDR", 0x10000)):
            device.write(register, device.RAM + offset)
        device.write("CONFIG", operation="keygen", set=name)
        device.write("COMMAND", start=1)
        device.wait()
        assert device.read_memory(device.RAM + 0x100, len(expected)) == expected
    assert {"NONE", "BUSY", "BAD_SET", "NO_KEY", "DMA_READ", "ABORTED"} <= errors


@pytest.mark.parametrize("seed", range(40))
def test_wild_thumb_code_never_brings_the_simulator_down(thumb, seed):
    # Every fault and tick goes on at the next of the wild halfwords, with sane registers.
    chance = random.Random(seed)
    wild = ", ".join(str(chance.getrandbits(16) | chance.choice([0, 0xE800])) for _ in range(900))
    elf = thumb(f"""
        ldr r0, =0xe000ed88; mov r1, #0xf << 20; str r1, [r0]
        ldr r0, =0xe000e010; movs r1, #90; str r1, [r0, #4]; movs r1, #7; str r1, [r0]; b wild
    fault: systick: svc:
        ldr r0, =0x20003000; ldr r1, [r0]; adds r1, #6; str r1, [r0]; ldr r2, =wild; add r1, r2
        ldr r0, =0x20000f00; mov sp, r0; str r1, [sp, #24]; mov r1, #1 << 24; str r1, [sp, #28]
        ldr r4, =0xe000e100; ldr r5, =0x40030000; mov r6, r0; mvn lr, #6; bx lr; .ltorg
    wild: .hword {wild}""")
    result = vp.run(elf, board="mps2-an386", max_cycles=20_000, profile=True, check=True)
    assert (result.exit_code is None) != (result.error is None)
    assert sum(each.own_cycles for each in result.profile.functions) == result.cycles
