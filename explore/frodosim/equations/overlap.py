"""When each step ends, where sampling or hashing runs beside the multiplier.

A step begins once the steps before it have let go of its unit, its core and its memories.
"""

from frodosim.equations import rows, steps
from frodosim.equations.host import Host
from frodosim.equations.recurrence import Pass, write_span
from frodosim.equations.sampling import write_sampling
from frodosim.equations.sheet import Sheet
from frodosim.equations.timeline import Timeline, latest


class Overlap:
    def __init__(self, s: Sheet, host: Host) -> None:
        self._s, self._host, self._line = s, host, Timeline(s)
        self._keygen, self._passes = s["operation"] == "keygen", s["8 // r"]
        self._core_is_free = rows.source(s) != "shake" or s["shake.hash_core"] == "separate"
        self.sampling: bool = s["schedule.overlap_sampling"] and self._core_is_free
        self.hashing: bool = s["schedule.overlap_hashing"] and (
            self._core_is_free or not self._keygen
        )
        # The symbols of the times at which things are next free.
        self._turn = self._core = "0"  # the main sequence, and the core that hashes and samples
        self._errors = self._encoded = self._b_prime = "0"
        self._secrets: list[str | None] = [None, None]  # the two memories for rows of S

    def write(self) -> None:
        s = self._s
        self._begin()
        streams = write_sampling(s, overlapped=self.sampling)
        rows.write_rows(s, from_idle=not self.sampling)
        if not self._keygen:
            steps.write_small_product(s)
        recurrence = rows.recurrence(s)
        requests = [s[self._turn] + 2] * rows.cores(s)
        for index, stream in enumerate(streams):
            tag = f"_{index}" if self._passes > 1 else ""
            begin = self._sample(index, tag, stream)
            rows_left = (self._passes - index) * s["n"]
            if self.sampling:  # the cores run on into the next pass, as far as the row store allows
                done = recurrence.one_pass(requests, s[begin], rows_left)
                requests = [made + 2 for made in done.made]
                s.found(f"first{tag}", "the recurrence's", done.first, "the first beat")
                write_span(s, done, tag if index else "")
                end = f"first{tag} + span{tag if index else ''} + U + drain"
            else:
                end = f"{begin} + 2 + G + span + U + drain"
                if index + 1 == self._passes:
                    done = recurrence.one_pass([s[begin] + 2] * len(requests), s[begin], rows_left)
            self._turn = self._line.until(f"A{tag}", "multiply_a", begin, end, "the product with A")
            used = self._turn if self._keygen else self._multiply_b(tag, first=index == 0)
            self._secrets[index % 2] = used
        if self._keygen:
            self._hash_b(done)
        else:
            self._end(done)
        self._line.write_phases()

    def _in_turn(self, name: str, phase: str, lasts: str, meaning: str, *after: str) -> str:
        begin = latest([self._turn, *after])
        self._turn = self._line.step(name, phase, begin, lasts, meaning)
        return self._turn

    def _begin(self) -> None:
        s, beside = self._s, []
        if s["operation"] == "decaps":
            for step in steps.write_decrypt(s):
                self._in_turn(step, "decrypt", step, f"`{step}`")
        if s["operation == 'decaps' and schedule.rehash_pk"] and self.hashing:
            beside = [self._line.step("pk", "hash_pk", "0", steps.pk_hash(s), "pk's hash")]
        elif s["operation == 'encaps' or operation == 'decaps' and schedule.rehash_pk"]:
            fetches = self._host.window("bursts_pk", "B", "R - 1", "B, in for its hash")
            self._in_turn("pk", "hash_pk", steps.pk_hash(s) + fetches, "pk's hash")
        self._core = self._in_turn("seeds", "seeds", steps.SEEDS, "one short hash", *beside)

    def _sample(self, index: int, tag: str, stream: str) -> str:
        """Returns when the multiplier has this pass's rows of S."""
        line, begin = self._line, self._turn
        if self.sampling and index:
            begin = latest([self._core, self._secrets[index % 2]])
            self._core = line.step(f"S{tag}", "sample", begin, stream, "sampling S")
            return latest([self._turn, self._core])
        self._core = self._in_turn(f"S{tag}", "sample", stream, "sampling")
        if index:
            return self._turn
        if self.sampling:
            self._core = line.until(
                "E", "sample", self._turn, f"{begin} + sample_all", "the errors"
            )
        self._errors = self._core
        if not self._keygen:
            self._encoded = line.step("u", "multiply_a", self._errors, "64 + R + 3", "encoding")
        return self._turn

    def _multiply_b(self, tag: str, *, first: bool) -> str:
        """Returns when it is done with the rows of S."""
        errors, encoded = ([self._errors], [self._encoded]) if first and self.sampling else ([], [])
        self._b_prime = self._in_turn(f"B{tag}", "multiply_b", "copy_b", "B′'s copy", *errors)
        self._in_turn(f"e{tag}", "multiply_b", "copy_e", "E″'s copy", *encoded)
        *bursts, last = self._host.small_product_steps() if self._host.is_external else ["Q"]
        for index, lasts in enumerate(bursts):
            self._in_turn(f"Q{tag}_{index}", "multiply_b", lasts, "a fetch of B, or its product")
        used = self._in_turn(f"Q{tag}", "multiply_b", last, "S′B")
        if self._passes > 1:
            self._in_turn(f"C{tag}", "multiply_b", "copy_e", "C's copy")
        return used

    def _end(self, last: Pass) -> None:
        s, hashed, rest = self._s, [], steps.ss_hash(self._s)
        if self.hashing:
            begin = self._core
            if s["operation"] == "encaps":
                begin = self._b_prime
            elif not self._core_is_free:
                s.found("made", "the recurrence's", last.made[0], "the core's last row of A")
                begin = self._line.mark("made")
            lasts = f"Mb + R + 3{steps.permutations(s, steps.B_PRIME_BYTES)}"
            hashed = [self._line.step("Hb", "hash_ss", begin, lasts, "absorbing B′")]
            left = f"{steps.B_PRIME_BYTES} % rate_bytes + {steps.AFTER_B_PRIME_BYTES}"
            rest = f"8 * V + (salt_bytes > 0) + R + Ph + 1{steps.permutations(s, left)}"
        if s["operation"] == "decaps":
            self._in_turn("compare", "compare", steps.COMPARE, "comparing C, then B′", *hashed)
            hashed = []
        rest += self._host.move("store_b", "B′", "B′, out")
        rest += self._host.move("move_c", "C", "C, out")
        self._in_turn("ss", "hash_ss", rest, "the secret's hash", *hashed)

    def _hash_b(self, last: Pass) -> None:
        """Beside the product, the hash of B ends by the row of B that delays it most."""
        s = self._s
        if not self.hashing:
            self._in_turn("pk", "hash_pk", steps.pk_hash(s), "pk's hash", self._core)
            return
        lanes, bits, rate_bits = s["T"], s["log_q"], s["8 * rate_bytes"]
        words, blocks = s["ceil(8 * n / T)"], s[f"({steps.PK_BYTES}) // rate_bytes"]
        wait = s["Ph"] if s["shake.absorb"] == "blocking" else 0

        def tail(row: int) -> int:
            done = 8 * row // lanes
            return int(words - done + wait * (blocks - (128 + done * lanes * bits) // rate_bits))

        row = max(range(s["n"]), key=lambda k: (last.ends[k] + tail(k), k))
        s.found("k_b", "argmax of end(k) + tail(k)", row, "which row of B binds")
        s.found("end_b", "end(k_b)", last.ends[row], "after that row's last beat")
        s.found("tail_b", "tail(k_b)", tail(row), "hashing left at that row")
        end = f"max({self._core} + {steps.pk_hash(s)}, end_b + drain + tail_b + R + Ph)"
        self._line.until("pk", "hash_pk", self._core, end, "pk's hash", trails=True)
