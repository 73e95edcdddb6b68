"""A program loaded on the platform: runs it in slices, and gathers what happens."""

import codecs
from collections.abc import Callable, Iterable, Sized

from frodosim import _core
from frodosim.design import Design
from frodosim.files import StrPath
from frodosim.vp import checks, dwarf, injection, loading, measure, profile, stacks
from frodosim.vp.boards import DEFAULT_BOARD, Board, load_board
from frodosim.vp.elf import Elf
from frodosim.vp.findings import Findings, Place
from frodosim.vp.registers import REGISTERS, error_name
from frodosim.vp.results import DriverWarning, Fault, Transaction, VpResult
from frodosim.vp.watches import Hit, Watch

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
        board: StrPath | Board = DEFAULT_BOARD,
        rtl: str = "",  # from `build_rtl`
        entropy: bytes | None = None,
        max_cycles: int | None = None,
        faults: Iterable[str] = (),
        logging: bool = False,
        tracks: bool = False,
        profiling: bool = False,
        checking: bool = False,
        on_output: Callable[[str], None] | None = None,
    ) -> None:
        self.elf, self.board = elf, load_board(board)
        self._design, self._rtl, self._faults = design, rtl, list(faults)
        self._entropy, self._on_output = entropy, on_output
        self._logging, self._tracks, self._checking = logging, tracks, checking
        self._last_cycle = min(max_cycles or _core.LAST_CYCLE, _core.LAST_CYCLE)
        self._functions = profile.function_starts(elf) if profiling or checking else {}

        self._setup = loading.describe(elf, self.board)
        if entropy is not None:
            self._setup.set_entropy(entropy)
        sets = [each.name for each in _core.parameter_sets()]
        self._setup.parameter_set = sets.index(parameter_set.name)
        self._setup.functions, self._setup.marks_frames = list(self._functions), checking
        self.watches: list[Watch] = []  # a debugger's
        self.reset()

    def reset(self) -> None:
        """Starts afresh, with the program as its file has it and nothing yet gathered."""
        memories, logs = list(self.board.memories.values()), self._logging or self._checking
        self.platform = _core.board_platform(
            self._design.core, self._rtl, logs, self._tracks, memories
        )
        for fault in self._faults:
            self.platform.inject(*injection.injection(fault))
        self.cpu = loading.load(self.platform, self.elf, self._setup)
        self._checker, self._found = None, Findings(self.elf)
        if self._checking:
            base = self.board.devices["accelerator"].address
            self._checker = checks.Checker(
                self.elf, self.cpu, base, self._functions, self._entropy, self._found
            )

        self.activities: list[_core.Activity] = []
        self._accesses: list[_core.RegisterAccess] = []
        self.irq_edges: list[int] = []
        self.sleeps: list[tuple[int, int]] = []
        self.hits: list[Hit] = []  # of a debugger's watches, in the last slice
        self._armed: list[Watch] = []
        self._calls: list[_core.Call] = []
        self._traced_spans = 0
        self._output = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    @property
    def accesses(self) -> list[_core.RegisterAccess]:
        return self._accesses + self.platform.polls()

    def advance(self, effort: int = _INSTRUCTIONS_PER_SLICE) -> _core.Stop:
        """Runs a slice. It is "paused" if there is more."""
        self._arm_watches()
        eager = self._checking or bool(self.watches)
        return self._after(self.cpu.run(self._last_cycle, effort, eager))

    def step(self) -> _core.Stop:
        """Runs one instruction, with no interrupt and no sleep."""
        self._arm_watches()
        return self._after(self.cpu.step())

    def finish(self) -> _core.Stop:
        while (stop := self.advance()).kind == "paused":
            pass
        return stop

    def cut_short(self) -> None:
        """Ends any command that is still under way, so that it joins `activities`."""
        self.platform.drive_reset(True)
        self._gather(self.cpu.pc)

    def call_paths(self) -> list[profile.Path]:
        return profile.paths(self.cpu, self._functions)

    def result(self, stop: _core.Stop) -> VpResult:
        static = measure.static_bytes(self.elf, self._calls)
        calls = [
            measure.Call(_core.OPERATIONS[call.operation], call.instructions, call.stack_bytes)
            for call in self._calls
        ]
        operations: dict[str, measure.Usage] = {}
        cycles: dict[str, int] = {}
        for number, name in enumerate(_core.OPERATIONS):
            if own := [call for call in calls if call.operation == name]:
                code = measure.bytes_of_functions(self.elf, self.cpu.blocks_of(number))
                operations[name] = measure.usage(own, static, code)
                cycles[name] = max(call.cycles for call in self._calls if call.operation == number)
        used = stacks.describe(self.elf, self.board, self.cpu.stacks())
        exited = stop.kind == "exit"
        return VpResult(
            output=self._output + self._decoder.decode(b"", final=True),
            exit_code=self.cpu.exit_code if exited else None,
            error=None if exited else f"{stop.cause}, at pc {self.elf.describe(stop.pc)}.",
            pc=stop.pc,
            cycles=self.platform.cycle,
            instructions=self.cpu.instructions,
            stack_bytes=max((stack.used_bytes for stack in used), default=0),
            static_bytes=static,
            code_bytes=measure.code_bytes(self.elf),
            operations=operations,
            calls=calls,
            transactions=[transaction(activity) for activity in self.activities],
            operation_cycles=cycles,
            stacks=used,
            warnings=self._warnings(exited),
            faults=[
                Fault(cause, pc, dwarf.place(self.elf, pc), times)
                for _, pc, cause, times in sorted(self.cpu.faults())
                if exited or pc != stop.pc  # `error` has that one
            ],
            missed_injections=injection.missed(self._faults, self.platform.starts, self.activities),
        )

    def _warnings(self, exited: bool) -> list[DriverWarning]:
        if self._checker:
            self._checker.secrets.finish()
        if exited and self.cpu.lends_memory:
            text = (
                "the program exited while the accelerator was still busy with the operation started"
            )
            self._found.warn("exit-while-busy", "", text, Place(self.cpu.started_at))
        return list(self._found.values())

    def _arm_watches(self) -> None:
        wanted = self.watches + (self._checker.watches if self._checker else [])
        if wanted != self._armed:
            self.cpu.set_watches(wanted)
            self._armed = wanted

    def _after(self, stop: _core.Stop) -> _core.Stop:
        self._gather(stop.pc)
        if stop.kind == "entropy":
            count = len(self._entropy or b"")
            return _core.Stop("entropy", f"the entropy is exhausted after {count:,} bytes", stop.pc)
        if stop.kind == "overflow":
            cause = stacks.overflow(self.elf, self.board, self.cpu.stacks())
            return _core.Stop("bus", cause, stop.pc)
        if stop.kind in ("paused", "watch"):
            passed = self._limit_passed()
            return _core.Stop("limit" if passed else "paused", passed or "", self.cpu.pc)
        return stop

    def _gather(self, pc: int) -> None:
        activities, accesses, irq_edges = self.platform.take_history()
        output, calls, sleeps = self.cpu.take_history()
        hits = [Hit(self._armed[number], at, write) for number, at, write in self.cpu.take_hits()]
        if self._checker:
            self._checker.look(pc, self.platform.starts, hits, activities, accesses)
        self.hits = [hit for hit in hits if hit.watch in self.watches]
        self.activities += activities
        self._calls += calls
        if self._logging:
            self._accesses += accesses
            self.irq_edges += irq_edges
        if self._tracks:
            self.sleeps += sleeps
            for activity in activities:
                self._traced_spans += sum(map(len, activity.outcome.tracks.values()))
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
            "logged register accesses": self._accesses,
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
        error_name(activity.error) if activity.error else None,
    )
