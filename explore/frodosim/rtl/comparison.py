"""Holds a whole write log against the model's run, and puts the first difference into words."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from frodosim.errors import InputError
from frodosim.rtl.log_reader import Batch, Rows
from frodosim.rtl.matching import Matcher, Mismatch
from frodosim.rtl.verdict import Difference, Verdict, Write
from frodosim.simulation.trial import Trial
from frodosim.traces.write_log import hex_words, model_writes

_WRITES_BEFORE = 4


class Comparison:
    """Read the log with words of `lanes`, `add` its batches, and ask for the `verdict`."""

    def __init__(
        self, trial: Trial, *, order_only: bool, ignore: Collection[str], mod_q: bool
    ) -> None:
        self._trial, self._order_only = trial, order_only
        self._model = {m: words for m, words in model_writes(trial).items() if m not in ignore}
        if not any(len(words.cycle) for words in self._model.values()):
            raise InputError(
                "every memory that is written is ignored, so nothing would be checked."
            )
        mask = (1 << (trial.parameter_set.log_q if mod_q else 16)) - 1
        self._matchers = {
            memory: Matcher(words, order_only=order_only, mask=mask)
            for memory, words in self._model.items()
        }
        self._start: int | None = None
        self._done: int | None = None
        self.lanes = {m: w.data.shape[1] for m, w in self._model.items()} | dict.fromkeys(ignore, 0)
        self.notes = [f"Not compared: {', '.join(ignore)}."] if ignore else []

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

    def verdict(self, testbench_failure: str | None = None) -> Verdict:
        trial = self._trial
        difference = self._first_write() or self._ending()
        if testbench_failure and not difference:
            text = f"Every write agrees, but the testbench fails: {testbench_failure}"
            difference = self._at("testbench", text, trial.result.cycles - 1)
        elif testbench_failure:
            self.notes.append(f"The testbench says: {testbench_failure}")
        if not difference and self._done is None and not self._order_only:
            self.notes.append("The log has no `done` row, so the total was not compared.")
        return Verdict(
            trial.design.label,
            trial.parameter_set.name,
            trial.result.operation,
            self._order_only,
            trial.result.cycles,
            self._done,
            sum(matcher.matched for matcher in self._matchers.values()),
            difference,
            self.notes,
        )

    def _add(self, batch: Batch) -> None:
        if "start" in batch and self._start is None:
            self._start = int(batch["start"].cycle[0])
        for memory, logged in batch.items():
            rows = logged._replace(cycle=logged.cycle - (self._start or 0))
            if memory == "done" and self._done is None:
                self._done = int(rows.cycle[0])
            elif memory in self._matchers:
                self._matchers[memory].add(rows)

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
            return f"The RTL writes {word}, and the model does not."
        if self._order_only:
            return f"The write of {word} comes after one that it should come before."
        apart = abs(theirs.cycle - write.cycle)
        return f"The write of {word} is {apart:,} cycle{'s' * (apart != 1)} {mismatch.kind}."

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
        flipped = 0 if "x" in got else int(expected, 16) ^ int(got, 16)
        if flipped >> self._trial.parameter_set.log_q and flipped == 1 << 15:
            return " Only bit 15 differs, which is above q. If your RTL drops it, use --mod-q."
        if flipped.bit_count() == 1:
            return f" Only bit {flipped.bit_length() - 1} differs."
        if self._matchers[memory].matched == 0:
            return " It is that memory's first write: did both run on the same inputs?"
        return ""

    def _ending(self) -> Difference | None:
        total = self._trial.result.cycles
        if self._done is None and self._start is not None:
            text = "Every write agrees, but the log has a `start` row and no `done` row."
            return self._at(
                "unfinished", f"{text} Was it cut short, or did the RTL hang?", total - 1
            )
        if self._done in (None, total) or self._order_only:
            return None
        text = f"Every write agrees, but the RTL takes {self._done:,} cycles, not {total:,}."
        return self._at("total", text, min(total, self._done or 0))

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
    lanes = zip(row.data[0, ::-1].tolist(), row.unknown[0, ::-1].tolist(), strict=True)
    data = "".join("xxxx" if unknown else f"{value:04x}" for value, unknown in lanes)
    return Write(int(row.cycle[0]), memory, int(row.address[0]), data)


def _lane(word: str, lane: int) -> str:
    return word[len(word) - 4 * lane - 4 :][:4]
