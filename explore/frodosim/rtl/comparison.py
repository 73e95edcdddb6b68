"""Holds a whole write log against the model's run, and puts the first difference into words."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from frodosim.errors import InputError, counted, quoted, suggest
from frodosim.rtl.log_reader import Batch, Rows
from frodosim.rtl.marks import Marks
from frodosim.rtl.matching import Matcher, Mismatch
from frodosim.rtl.messages import Messages
from frodosim.rtl.results import RESULT_LANES, RESULTS, WrongResult, expected_results, wrong_result
from frodosim.rtl.verdict import Difference, Verdict, Write
from frodosim.simulation.trial import Trial
from frodosim.traces.write_log import hex_words, model_writes

_WRITES_BEFORE = 4


class Rules(NamedTuple):
    """What is left out of a comparison: the cycles, some memories, or the bits above q."""

    order_only: bool = False
    ignore: tuple[str, ...] = ()
    mod_q: bool = False


class Comparison:
    """Read the log with words of `lanes`, `add` its batches, and ask for the `verdict`.

    `bits` names the memories of which the RTL keeps only so many low bits of each lane.
    """

    def __init__(self, trial: Trial, rules: Rules, bits: Mapping[str, int] | None = None) -> None:
        self._trial, self._order_only = trial, rules.order_only
        self._ignored = list(dict.fromkeys(name.strip().lower() for name in rules.ignore))
        memories = model_writes(trial)
        self._names = [*memories, *RESULTS]
        self._narrow = {m: kept for m, kept in (bits or {}).items() if kept < 16 and m in memories}
        for memory, kept in self._narrow.items():
            low = memories[memory].data & np.uint16((1 << kept) - 1)
            memories[memory] = memories[memory]._replace(data=low)
        self._model = {m: words for m, words in memories.items() if m not in self._ignored}
        if not any(len(words.cycle) for words in self._model.values()):
            raise InputError(
                "every memory that is written is ignored, so nothing would be checked."
            )
        self._bits = trial.parameter_set.log_q if rules.mod_q else 16
        self._matchers = {
            memory: Matcher(words, order_only=rules.order_only, mask=(1 << self._bits) - 1)
            for memory, words in self._model.items()
        }
        self._results = {n: v for n, v in expected_results(trial).items() if n not in self._ignored}
        self._wrong_result: WrongResult | None = None
        self._marks = Marks()
        self._logged: set[str] = set()
        self.lanes = {memory: words.data.shape[1] for memory, words in self._model.items()}
        self.lanes |= dict.fromkeys(RESULTS, RESULT_LANES) | dict.fromkeys(self._ignored, 0)
        self.notes: list[str] = []
        self.messages = Messages()

    def add(self, batches: Iterable[Batch]) -> None:
        """A bad line is refused, unless the rows before it already differ."""
        whole = False
        try:
            for batch in batches:
                self._add(batch)
            whole = True
        except InputError as error:
            failure = error
        for matcher in self._matchers.values():
            matcher.finish(whole=whole)
        if not whole:
            if not any(matcher.mismatch for matcher in self._matchers.values()):
                raise failure
            self.notes.append(f"The log was read only in part: {failure}")

    def verdict(self, *, self_checking: bool = False, failure: str | None = None) -> Verdict:
        """A `self_checking` testbench has checked the outputs, and `failure` is what it said."""
        self._check_ignored()
        trial = self._trial
        line, said = self.messages.failure or (None, failure)
        difference = self._first_write() or self._result() or self._ending()
        if said and not difference:
            what = (
                "the shared secret is wrong" if "outputs/ss.hex" in said else "the testbench fails"
            )
            text = f"Every write agrees, but {what}: {said}"
            difference = replace(self._at("testbench", text, trial.result.cycles - 1), line=line)
        elif said:
            self.notes.append(f"The testbench says: {said}")
        if count := self.messages.count:
            self.notes.append(f"Lines passed over as a simulator's messages: {count:,}.")
        return Verdict(
            trial.design.label,
            trial.parameter_set.name,
            trial.result.operation,
            self._order_only,
            trial.result.cycles,
            self._marks.total,
            sum(matcher.matched for matcher in self._matchers.values()),
            difference,
            self.notes,
            self._unchecked(self_checking),
        )

    def _add(self, batch: Batch) -> None:
        self._logged |= batch.keys()
        self._marks.add(batch)
        for name, logged in batch.items():
            if name in self._matchers:
                rows = logged._replace(cycle=logged.cycle - (self._marks.start or 0))
                if self._order_only:  # otherwise each cycle is held against the model's
                    self._marks.check_order(name, rows)
                self._matchers[name].add(rows)
            elif name in self._results and not self._wrong_result:
                self._wrong_result = wrong_result(name, self._results[name], logged)

    def _check_ignored(self) -> None:
        for name in self._ignored:
            if name not in (*self._names, *self._logged):
                neither = f"neither the design nor the log has a memory {quoted(name)} to ignore."
                if hint := suggest(name, self._names):
                    raise InputError(neither + hint)
                self.notes.append(f"N{neither[1:]}")

    def _unchecked(self, self_checking: bool) -> list[str]:
        gaps = [f"{name}, which is ignored" for name in self._ignored if name in self._names]
        if self._bits < 16:
            gaps.append("bit 15 of each lane")
        gaps += [f"all but the low {kept} bits in {name}" for name, kept in self._narrow.items()]
        if self._order_only:
            gaps.append("the cycle of each write, and the total")
        elif self._marks.total is None:
            gaps.append("the total, since the log has no `done` row")
        absent = [name for name in self._results if name not in self._logged and not self_checking]
        return gaps + [f"{RESULTS[name]}, since the log has no `{name}` row" for name in absent]

    def _result(self) -> Difference | None:
        if not (wrong := self._wrong_result):
            return None
        text = (
            f"Every write agrees, but {RESULTS[wrong.name]} should be {wrong.expected}, "
            f"and is {wrong.got}."
        )
        if self._trial.rejected:
            text += " The ciphertext is invalid: does the RTL reject it?"
        found = self._at("result", text, self._trial.result.cycles - 1)
        return replace(
            found, memory=wrong.name, expected=wrong.expected, got=wrong.got, line=wrong.line
        )

    def _first_write(self) -> Difference | None:
        found = [(memory, m.mismatch) for memory, m in self._matchers.items() if m.mismatch]
        if not found:
            return None
        memory, mismatch = min(found, key=lambda each: each[1].cycle)
        ours = None if mismatch.expected is None else self._model_write(memory, mismatch.expected)
        theirs = mismatch.got and _logged_write(memory, mismatch.got)
        # Of a write that is out of time, only one side is in the cycle named.
        expected = ours.data if ours and mismatch.kind != "early" else None
        got = theirs.data if theirs and mismatch.kind != "late" else None
        if mismatch.lane is not None and expected and got:
            expected, got = (_lane(word, mismatch.lane) for word in (expected, got))
        write = ours or theirs
        assert write
        return replace(
            self._at(mismatch.kind, self._sentence(mismatch, write, theirs), mismatch.cycle),
            memory=memory,
            address=write.address,
            lane=mismatch.lane,
            expected=expected,
            got=got,
            model_write=ours,
            rtl_write=theirs,
            line=int(mismatch.got.line[0]) if mismatch.got else None,
        )

    def _sentence(self, mismatch: Mismatch, write: Write, theirs: Write | None) -> str:
        word = f"{write.memory}[{write.address}]"
        if theirs is None:
            return f"The write of {word} is missing.{self._why_missing(write)}"
        if mismatch.lane is not None:
            expected, got = (_lane(each.data, mismatch.lane) for each in (write, theirs))
            return f"Lane {mismatch.lane} of {word} should be {expected}, and is {got}." + (
                self._why_wrong(expected, got, write.memory)
            )
        if mismatch.kind == "address":
            return f"The RTL writes {write.memory}[{theirs.address}] in place of {word}."
        if mismatch.kind == "extra":
            unknown = " Its write enable or its data are X or Z." * ("?" in theirs.data)
            return f"The RTL writes {word}, and the model does not.{unknown}"
        if self._order_only:
            return f"The write of {word} comes after one that it should come before."
        apart = abs(theirs.cycle - write.cycle)
        return f"The write of {word} is {counted(apart, 'cycle')} {mismatch.kind}."

    def _why_missing(self, write: Write) -> str:
        matcher = self._matchers[write.memory]
        if not matcher.ran_out:
            return ""
        agreed = [
            self._model[m].cycle[own.matched - 1]
            for m, own in self._matchers.items()
            if own.matched
        ]
        if all(own.ran_out or not own.mismatch for own in self._matchers.values()):
            if not agreed:
                return " The log has no writes at all."
            if max(agreed) <= write.cycle:
                return " The log has no later write: was it cut short?"
        if matcher.matched == 0:
            return f" If your RTL has no {write.memory}, use --ignore {write.memory}."
        return ""

    def _why_wrong(self, expected: str, got: str, memory: str) -> str:
        if "?" in got:
            return " Its write enable or its data are X or Z."
        flipped = 0 if "x" in got else int(expected, 16) ^ int(got, 16)
        if flipped >> self._trial.parameter_set.log_q and flipped == 1 << 15:
            return " Only bit 15 differs, which is above q. If your RTL drops it, use --mod-q."
        if flipped.bit_count() == 1:
            return f" Only bit {flipped.bit_length() - 1} differs."
        if self._matchers[memory].mismatch and self._matchers[memory].matched == 0:
            return " It is that memory's first write: did both run on the same inputs?"
        return ""

    def _ending(self) -> Difference | None:
        total, marks = self._trial.result.cycles, self._marks
        if marks.total is None and marks.start is not None:
            text = "Every write agrees, but the log has a `start` row and no `done` row."
            return self._at(
                "unfinished", f"{text} Was it cut short, or did the RTL hang?", total - 1
            )
        if marks.total is None:
            return None
        if not self._order_only and marks.total != total:
            text = f"Every write agrees, but the RTL takes {marks.total:,} cycles, not {total:,}."
            return self._at("total", text, min(total, marks.total))
        if marks.total <= marks.last_write:
            text = (
                f"Every write agrees, but the RTL is done after {marks.total:,} cycles, "
                f"and still writes in cycle {marks.last_write:,}."
            )
            return self._at("total", text, total - 1)
        return None

    def _at(self, kind: str, text: str, cycle: int) -> Difference:
        spans = self._trial.result.outcome.phase_spans
        phase = next((name for begin, end, name in spans if begin <= cycle < end), None)
        before = []
        for memory, words in self._model.items():
            last = min(int(np.searchsorted(words.cycle, cycle)), self._matchers[memory].matched)
            before += [self._model_write(memory, row) for row in range(last)[-_WRITES_BEFORE:]]
        return Difference(kind, text, cycle, phase, before=sorted(before)[-_WRITES_BEFORE:])

    def _model_write(self, memory: str, row: int) -> Write:
        words = self._model[memory]
        [data] = hex_words(words.data[row : row + 1])
        return Write(int(words.cycle[row]), memory, int(words.address[row]), data)


def _logged_write(memory: str, row: Rows) -> Write:
    lanes = zip(*(each[0, ::-1] for each in (row.data, row.unknown, row.spoiled)), strict=True)
    data = "".join("????" if spoiled else "xxxx" if x else f"{v:04x}" for v, x, spoiled in lanes)
    return Write(int(row.cycle[0]), memory, int(row.address[0]), data)


def _lane(word: str, lane: int) -> str:
    return word[len(word) - 4 * lane - 4 :][:4]
