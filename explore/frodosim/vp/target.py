"""A program loaded on the platform: runs it in slices, and gathers what happens."""

import codecs
from collections.abc import Callable, Iterable, Sized

from frodosim import _core
from frodosim.design import Design
from frodosim.vp import measure
from frodosim.vp.elf import Elf
from frodosim.vp.peripheral import fault_number
from frodosim.vp.programs import unicorn_library
from frodosim.vp.registers import REGISTERS
from frodosim.vp.results import Transaction, VpResult

MAX_OUTPUT_CHARACTERS = 16 << 20
MAX_EVENTS = 1_000_000  # of each kind: calls, commands, logged accesses and sleeps
MAX_TRACED_SPANS = 5_000_000  # in which some block of the datapath is busy
_INSTRUCTIONS_PER_SLICE = 2_000_000


class Target:
    def __init__(
        self,
        elf: Elf,
        design: Design,
        parameter_set: _core.ParameterSet,
        *,
        entropy: bytes | None = None,
        max_cycles: int | None = None,
        faults: Iterable[str] = (),
        logging: bool = False,
        tracks: bool = False,
        on_output: Callable[[str], None] | None = None,
    ) -> None:
        self.elf = elf
        self.platform = _core.Platform(design.core, "burst", logging, tracks)
        for segment in elf.segments:
            self.platform.poke(segment.address, segment.data)
        for fault in faults:
            self.platform.inject(fault_number(fault))
        number = [each.name for each in _core.parameter_sets()].index(parameter_set.name)
        end = max(segment.address + segment.size for segment in elf.segments)
        self.cpu = _core.Cpu(self.platform, unicorn_library(), entropy, number, elf.entry, end)
        for address, operation in measure.entries(elf):
            self.cpu.mark_entry(address, operation)

        self.activities: list[_core.Activity] = []
        self.accesses: list[_core.RegisterAccess] = []
        self.irq_edges: list[int] = []
        self.sleeps: list[tuple[int, int]] = []
        self._calls: list[_core.Call] = []
        self._traced_spans = 0
        self._output = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._entropy, self._on_output, self._tracks = entropy, on_output, tracks
        self._last_cycle = min(max_cycles or _core.LAST_CYCLE, _core.LAST_CYCLE)

    def advance(self, singly: bool = False) -> _core.Stop:
        """Runs a slice, or else one instruction or event. It is "paused" if there is more."""
        effort = 1 if singly else _INSTRUCTIONS_PER_SLICE
        return self._after(self.cpu.run(self._last_cycle, effort, singly))

    def step(self) -> _core.Stop:
        """Runs one instruction, with no interrupt and no sleep."""
        return self._after(self.cpu.step())

    def finish(self) -> _core.Stop:
        while (stop := self.advance()).kind in ("paused", "breakpoint"):
            pass
        return stop

    def cut_short(self) -> None:
        """Ends any command that is still under way, so that it joins `activities`."""
        self.platform.drive_reset(True)
        self._gather()

    def result(self, stop: _core.Stop) -> VpResult:
        static = measure.static_bytes(self.elf, self._calls)
        calls = [
            measure.Call(_core.OPERATIONS[call.operation], call.instructions, call.stack_bytes)
            for call in self._calls
        ]
        operations = {
            name: measure.usage(
                own, static, measure.bytes_of_functions(self.elf, self.cpu.blocks_of(number))
            )
            for number, name in enumerate(_core.OPERATIONS)
            if (own := [call for call in calls if call.operation == name])
        }
        exited = stop.kind == "exit"
        return VpResult(
            output=self._output + self._decoder.decode(b"", final=True),
            exit_code=self.cpu.exit_code if exited else None,
            error=None if exited else f"{stop.cause}, at pc {self.elf.describe(stop.pc)}.",
            pc=stop.pc,
            cycles=self.platform.cycle,
            instructions=self.cpu.instructions,
            stack_bytes=self.cpu.stack_bytes,
            static_bytes=static,
            code_bytes=measure.code_bytes(self.elf),
            operations=operations,
            calls=calls,
            transactions=[transaction(activity) for activity in self.activities],
        )

    def _after(self, stop: _core.Stop) -> _core.Stop:
        self._gather()
        if stop.kind == "entropy":
            count = len(self._entropy or b"")
            return _core.Stop("entropy", f"the entropy is exhausted after {count:,} bytes", stop.pc)
        if stop.kind == "paused" and (passed := self._limit_passed()):
            return _core.Stop("limit", passed, stop.pc)
        return stop

    def _gather(self) -> None:
        activities, accesses, irq_edges = self.platform.take_history()
        output, calls, sleeps = self.cpu.take_history()
        self.activities += activities
        self.accesses += accesses
        self.irq_edges += irq_edges
        if self._tracks:
            self.sleeps += sleeps
            for activity in activities:
                self._traced_spans += sum(map(len, activity.outcome.tracks.values()))
        self._calls += calls
        if text := self._decoder.decode(output):
            self._output += text
            if self._on_output:
                self._on_output(text)

    def _limit_passed(self) -> str | None:
        if self.platform.cycle >= self._last_cycle:
            return f"the program was still running at the limit of {self._last_cycle:,} cycles"
        if len(self._output) > MAX_OUTPUT_CHARACTERS:
            return f"the UART's text passed the limit of {MAX_OUTPUT_CHARACTERS:,} characters"
        if self._traced_spans > MAX_TRACED_SPANS:
            return f"the trace passed the limit of {MAX_TRACED_SPANS:,} intervals"
        kept: dict[str, Sized] = {
            "crypto_kem calls": self._calls,
            "commands": self.activities,
            "logged register accesses": self.accesses,
            "traced sleeps": self.sleeps,
        }
        full = (name for name, events in kept.items() if len(events) > MAX_EVENTS)
        return next((f"the run passed the limit of {MAX_EVENTS:,} {name}" for name in full), None)


def transaction(activity: _core.Activity) -> Transaction:
    return Transaction(
        REGISTERS["CONFIG"].fields[0].choices[activity.operation].lower(),
        activity.parameter_set,
        activity.begin,
        activity.end,
        activity.compute_cycles,
        activity.fetch_cycles + activity.store_cycles,
        REGISTERS["ERROR"].fields[0].choices[activity.error] if activity.error else None,
    )
