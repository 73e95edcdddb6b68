"""Why a streaming array loses time, and the smallest change of knobs that relieves each cause."""

from frodosim import _core
from frodosim.design import Design
from frodosim.explain.remedies import Changes
from frodosim.simulation.result import Result

_S_ROWS, _WIDEST_WORD, _MOST_STAGES = 8, 4, 8
_KECCAK_ROUNDS, _AES_BLOCK_ELEMENTS = 24, 8


class ArrayRemedies:
    """For one operation, as one design ran it."""

    def __init__(self, design: Design, parameter_set: _core.ParameterSet, result: Result) -> None:
        self.design, self._set, self._result = design.in_effect, parameter_set, result
        self._word, self._stages = design.hardware.word, design.hardware.stages
        self._make, self._use = result.outcome.row_make_cycles, result.outcome.row_use_cycles

    @property
    def starved(self) -> bool:
        """Whether a wider word would gain nothing, since rows of A come no faster."""
        return self._make > self._use

    def explain(self, reason: str, cycles: int) -> tuple[str, Changes]:
        busy = f"The array is busy {self._result.utilization:.0%} of the time"
        rows = f"a group of {self._stages} rows" if self._stages > 1 else "a row"
        pace = f"{rows} takes {self._make:,} cycles to make and {self._use:,} to use"
        wider = self._resized(word=2 * self._word)
        match reason:
            case "row_wait":
                return f"{busy}. It waits for A: {pace}.", self._faster_rows() or self._deeper()
            case "multiplier" | "row_gap":
                return f"{busy}, and sets the pace: {pace}.", wider or self._deeper()
            case "small_products":
                on = f"on {_S_ROWS * self._word} of {self.design['matrix.lanes']} lanes"
                return f"The small products take {cycles:,} cycles, {on}.", wider
        cause = f"The array stands idle for {cycles:,} cycles of {reason}."
        if reason in ("hashing", "sampling"):
            return cause, self._unfolded(self._set.hash_rate_bytes // (2 * self._word)) or wider
        return cause, {} if reason in ("pipeline", "control") else wider

    def others(self, reason: str) -> list[Changes]:
        """Further ways to relieve it, for where the first would not pay."""
        return [self._deeper()] if reason in ("row_wait", "multiplier") else []

    def _resized(self, word: int = 0, stages: int = 0) -> Changes:
        """With enough AES cores to keep up, where those make A."""
        word, stages = word or self._word, stages or self._stages
        if word > _WIDEST_WORD:
            return {}
        knobs = {"matrix.lanes": _S_ROWS * word * stages, "shake.cores": stages}
        if self._set.uses_aes:
            enough = -(-stages * word // _AES_BLOCK_ELEMENTS)
            knobs["aes.cores"] = max(enough, self.design["aes.cores"])
        return {knob: value for knob, value in knobs.items() if value != self.design[knob]}

    def _deeper(self) -> Changes:
        return self._resized(stages=min(2 * self._stages, _MOST_STAGES))

    def _faster_rows(self) -> Changes:
        if self._set.uses_aes:
            return self._resized()
        return self._unfolded(self.design.hardware.block_cycles * self._use // self._make)

    def _unfolded(self, block_cycles: int) -> Changes:
        """The narrowest Keccak that is this quick for a block, or else the whole one."""
        fold = self.design["shake.fold"]
        while fold > 1 and _KECCAK_ROUNDS * fold > block_cycles:
            fold //= 2
        return {"shake.fold": fold} if fold != self.design["shake.fold"] else {}
