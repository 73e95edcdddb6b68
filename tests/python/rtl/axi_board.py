"""frodo_axi between cocotbext-axi's bus models, with a watch on AXI's rules. Runs inside cocotb."""

import ctypes
import logging
import random
import re
from pathlib import Path

import cocotb
from cocotb.triggers import ClockCycles, First, RisingEdge, Timer
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiResp, AxiSlave

# From docs/registers.md.
ID, VERSION, CAPABILITIES, CONFIG, COMMAND, STATUS, ERROR, IRQ_ENABLE, IRQ_STATUS = range(0, 36, 4)
COMPUTE_CYCLES, TRANSFER_CYCLES, FAULT_ADDR = 0x24, 0x28, 0x2C
ADDRESS_OF = {"randomness": 0x30, "pk": 0x34, "sk": 0x38, "ct": 0x3C, "ss": 0x40}
OPERATIONS = ("keygen", "encaps", "decaps")
START, ABORT, ZEROIZE = 1, 2, 4
BUSY, DONE, FAILED, WIPING = 1, 2, 4, 1 << 10

BLANK = 0xA5
PROBES = ctypes.CDLL(None)  # tests/verilog/axi_probes.cpp
PERIOD = 2  # of the clock, in the simulator's steps


class Ports:
    """A bus lists the top's signals. If Verilator does that, it gives copies that drive nothing."""

    def __init__(self, dut):
        self._dut = dut

    def __dir__(self):
        return {*re.findall(r"\b[sm]_axil?_\w+", Path("bus/frodo_axi.sv").read_text())}

    def __getattr__(self, name):
        return getattr(self._dut, name)


class Memory:
    """All 4 GiB, blank until written. Its bus refuses any access to a byte of `refused`."""

    def __init__(self):
        self.bytes, self.written, self.refused = {}, [], range(0)

    def put(self, address, data):
        self.bytes.update(enumerate(data, address))

    def get(self, address, length):
        return bytes(self.bytes.get(address + i, BLANK) for i in range(length))

    def _check(self, address, length):
        if any(address + i in self.refused for i in range(length)):
            raise OSError("refused")

    async def read(self, address, length):
        self._check(address, length)
        return self.get(address, length)

    async def write(self, address, data):
        self._check(address, len(data))
        self.put(address, data)
        self.written += range(address, address + len(data))


class Board:
    def __init__(self, dut):
        self.dut, self.memory, self.random = dut, Memory(), random.Random(0)
        self.bursts = {"ar": [], "aw": []}  # the address, beats and size of each
        self.stall = 0.3  # the chance that a channel pauses in a cycle
        self.held = set()  # channels that pause until they are let go
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        clocking = {"clock": dut.aclk, "reset": dut.aresetn, "reset_active_level": False}
        self.host = AxiLiteMaster(AxiLiteBus.from_prefix(Ports(dut), "s_axil"), **clocking)
        slave = AxiSlave(AxiBus.from_prefix(Ports(dut), "m_axi"), target=self.memory, **clocking)
        self.channels = {name: getattr(slave.read_if, f"{name}_channel") for name in ("ar", "r")}
        self.channels |= {n: getattr(slave.write_if, f"{n}_channel") for n in ("aw", "w", "b")}
        for name in ("ar", "aw"):
            self.channels[name].queue_occupancy_limit = 8  # more than the DMA may have outstanding
        self._watcher, self._bus_rests, self._host_rests = None, False, False
        cocotb.start_soon(self._clock())

    async def _clock(self):
        half = Timer(PERIOD // 2)
        while True:
            self.dut.aclk.value = 0
            await half
            if self._bus_rests and self._host_rests:
                PROBES.coast(100)
                await half
            self.dut.aclk.value = 1
            await half

    async def reset(self):
        if self._watcher is not None:
            self._watcher.kill()
        self.dut.aresetn.value = 0
        await ClockCycles(self.dut.aclk, 2)
        self.dut.aresetn.value = 1
        self._watcher = cocotb.start_soon(self._watch())

    def replay_stalls(self):
        """From here on, a bus that is at rest stalls as it did after the last call."""
        self.random.seed(1)
        for channel in self.channels.values():
            channel.pause = False

    async def _watch(self):
        """Stalls the channels and checks them, in each cycle in which a burst is outstanding."""
        dut, edge = self.dut, RisingEdge(self.dut.aclk)
        payloads = {"ar": ("addr", "len", "size"), "aw": ("addr", "len", "size")}
        payloads["w"] = ("data", "strb", "last")
        offers, outstanding, quiet_cycles = {}, 0, 0

        def value(name):
            return int(getattr(dut, f"m_axi_{name}").value)

        while True:
            self._bus_rests = False
            await edge
            for channel, fields in payloads.items():
                offer = [value(channel + f) for f in fields] if value(f"{channel}valid") else None
                assert offers.get(channel) in (None, offer), (
                    f"{channel} changed before it was taken"
                )
                taken = offer and value(f"{channel}ready")
                offers[channel] = None if taken else offer
                if taken and channel == "w":
                    shown = [i for i in range(len(dut.m_axi_wstrb)) if offer[0] >> 8 * i & 0xFF]
                    strobed = {i % self.word for i in shown if offer[1] >> i & 1}
                    assert {i % self.word for i in shown} == strobed, "data without a strobe"
                elif taken:
                    self.bursts[channel].append((offer[0], offer[1] + 1, 1 << offer[2]))
                    self.word = 1 << offer[2]
                    outstanding += 1
            active = outstanding or any(offers.values()) or value("wvalid")
            assert not active or dut.busy.value, "the bus is in use while the block says it is idle"
            assert outstanding <= 4
            outstanding -= (value("rvalid") and value("rlast")) + value("bvalid")
            for name, channel in self.channels.items():
                channel.pause = name in self.held or self.random.random() < self.stall
            quiet_cycles = 0 if active else quiet_cycles + 1
            if quiet_cycles > 2:
                self._bus_rests = True
                await First(*(RisingEdge(getattr(dut, f"m_axi_{c}valid")) for c in payloads))

    async def read(self, register):
        answer = await self.host.read(register, 4)
        assert answer.resp == AxiResp.OKAY
        return int.from_bytes(answer.data, "little")

    async def write(self, register, value):
        assert (await self.host.write(register, value.to_bytes(4, "little"))).resp == AxiResp.OKAY

    async def start(self, case, places):
        """Fills a blank memory with the case's inputs, and starts it."""
        self.memory.bytes, self.memory.written = {}, []
        self.bursts = {"ar": [], "aw": []}
        for name, data in case["inputs"].items():
            self.memory.put(places[name], data)
        for name, register in ADDRESS_OF.items():
            await self.write(register, places[name])
        await self.write(CONFIG, case["set"] << 4 | OPERATIONS.index(case["operation"]))
        await self.write(IRQ_STATUS, 3)
        await self.write(IRQ_ENABLE, 3)
        await self.write(COMMAND, START)

    async def ended(self, cycles=100_000):
        """Waits for the interrupt, and gives ERROR.CODE."""
        if not self.dut.irq.value:
            self._host_rests = True
            await First(RisingEdge(self.dut.irq), Timer(PERIOD * cycles))
            self._host_rests = False
        assert self.dut.irq.value, "no interrupt"
        written = len(self.memory.written)
        assert not await self.read(STATUS) & BUSY
        await ClockCycles(self.dut.aclk, 50)
        assert len(self.memory.written) == written, "a write landed after the end"
        return await self.read(ERROR)

    async def wiped(self):
        for _ in range(1000):
            if not await self.read(STATUS) & (BUSY | WIPING):
                return
        raise AssertionError("the wipe does not end")

    async def state(self):
        """Every register, RAM and wire of the block and its engine, by name."""
        self.dut.m_axi_rdata.value = 0  # the memory's model goes on showing its last beat
        await ClockCycles(self.dut.aclk, 2)
        PROBES.dump_state(b"state.txt")
        return dict(line.rsplit(" ", 1) for line in Path("state.txt").read_text().splitlines())
