"""Random register traffic, on the model and on the RTL, which must agree in every cycle."""

import random
from collections import Counter

import pytest

import frodosim
from frodosim import vp

pytestmark = pytest.mark.full

DESIGNS = {
    "preset": frodosim.load_design("array-t64"),
    "narrow-word-on-a-wide-bus": frodosim.load_design(
        "array-t64",
        {
            "matrix.lanes": 32,
            "bus.width_bits": 128,
            "bus.latency_cycles": 1,
            "supports.parameter_sets": ["FrodoKEM-640-SHAKE", "eFrodoKEM-640-SHAKE"],
        },
    ),
}
RAM, RAM_END = vp.Peripheral.RAM, vp.Peripheral.RAM + vp.Peripheral.RAM_BYTES
AREA = 1 << 17  # buffers lie in so many bytes at each end of RAM
BUFFERS = ("RANDOM_ADDR", "PK_ADDR", "SK_ADDR", "CT_ADDR", "SS_ADDR")
SHOWN = ("STATUS", "ERROR", "IRQ_STATUS", "COMPUTE_CYCLES", "TRANSFER_CYCLES", "FAULT_ADDR")
WRITE_CYCLES = 4


def answer(access, *arguments):
    try:
        return access(*arguments)
    except vp.BusError as error:
        return str(error)


class Pair:
    """An access to the model takes no time, so it is made in the cycle in which the RTL's acts."""

    def __init__(self, design):
        self.model, self.rtl = self.both = vp.Peripheral(design), vp.Peripheral(design, rtl=True)

    def each(self, method, *arguments):
        for device in self.both:
            getattr(device, method)(*arguments)

    def read(self, register, size=4):
        found = answer(self.rtl.read, register, size)
        self.model.advance(min(1, self.rtl.cycle - self.model.cycle))
        assert answer(self.model.read, register, size) == found, (register, self.model.cycle)
        self.model.advance(self.rtl.cycle - self.model.cycle)
        return found

    def write(self, register, value, size=4):
        while True:  # in a dead heat with an operation's end, either may come first
            busy = self.model.fields("STATUS")["BUSY"]
            self.model.advance(WRITE_CYCLES)
            if self.model.fields("STATUS")["BUSY"] == busy:
                break
            self.rtl.advance(WRITE_CYCLES)
        model, rtl = (answer(device.write, register, value, size) for device in self.both)
        assert model == rtl

    def compare(self):
        assert (self.model.cycle, self.model.irq) == (self.rtl.cycle, self.rtl.irq)
        for address in (RAM, RAM_END - AREA):
            same = self.model.read_memory(address, AREA) == self.rtl.read_memory(address, AREA)
            assert same, f"memory differs in cycle {self.model.cycle}"


def traffic(design, seed):
    """Compares the two after each of 600 moves, and counts the outcomes that it saw."""
    chance, pair, seen = random.Random(seed), Pair(design), Counter()

    def bad_address():
        near_the_end = RAM_END - int(2 ** chance.uniform(0, 15))
        return chance.choice([0, RAM - 5, 2**32 - 1, 2**32 - 300, near_the_end, near_the_end])

    def operation():
        for register in BUFFERS:
            good = RAM + chance.randrange(AREA - 44_000)  # of any alignment, and they may overlap
            pair.write(register, good if chance.random() < 0.9 else bad_address())
        pair.each("write_memory", RAM, bytes(AREA))  # zeros make a key that is not refused
        pair.each("write_memory", RAM + chance.randrange(AREA // 2), chance.randbytes(20_000))
        config = chance.randrange(3) | chance.choice([0, 1, 1, 1, 6, 7, 7, 3]) << 4
        pair.write("CONFIG", config if chance.random() < 0.8 else chance.getrandbits(32))
        pair.write("COMMAND", 1)

    def finish():
        assert pair.model.wait() == pair.rtl.wait()
        seen["DONE"] += pair.model.fields("STATUS")["DONE"]

    moves = {
        operation: 6,
        finish: 2,
        lambda: pair.each("advance", int(2 ** chance.uniform(0, 15))): 12,
        lambda: pair.write("COMMAND", chance.choice([1, 1, 2, 2, 4, 4, 3, 5, 7, 8])): 4,
        lambda: pair.write(chance.choice(["IRQ_ENABLE", "IRQ_STATUS"]), chance.randrange(8)): 5,
        lambda: pair.write(
            chance.randrange(0x50), chance.getrandbits(32), chance.choice([1, 4])
        ): 2,
        lambda: pair.read(chance.randrange(0x50), chance.choice([2, 4, 4])): 2,
        lambda: pair.read(chance.randrange(0, 0x50, 4)): 2,
        lambda: pair.each("reset"): 0.5,
    }
    for move in chance.choices(list(moves), list(moves.values()), k=600):
        move()
        pair.compare()
        for register in chance.sample(SHOWN, chance.randrange(len(SHOWN) + 1)):
            pair.read(register)
        seen[pair.model.fields("ERROR")["CODE"]] += 1
    return seen


@pytest.mark.parametrize("design", DESIGNS)
def test_status_errors_interrupts_and_memory_are_the_same(design):
    seen = sum((traffic(DESIGNS[design], seed) for seed in range(4, 8)), Counter())
    errors = {"BUSY", "BAD_SET", "BAD_KEY", "DMA_READ", "DMA_WRITE", "ABORTED", "UNSUPPORTED"}
    assert set(seen) == {"DONE", "NONE", *errors}
