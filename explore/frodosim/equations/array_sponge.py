"""The two laws of the array's core 0. Each is a recurrence over blocks, of maxima and sums."""

from collections.abc import Sequence


class Sponge:
    def __init__(self, permutation: int, rate: int) -> None:
        self._permutation, self._rate = permutation, rate  # in cycles, and in words
        self._loaded = 0  # the cycle that loads the output register
        self._left = 0  # its words

    def absorb(self, start: int, moves: Sequence[tuple[int, int]], tail: int) -> int:
        """The cycle after the last move. Each has so many slots, of so many bits an element."""
        due, first = [], start  # the cycle of each word, if the path never stood still
        for slots, bits in moves:
            due += [first + tail + (16 * word + 15) // bits for word in range(slots * bits // 16)]
            first += slots + tail
        words = len(due)
        due.append(first)  # the padding

        late, absorbed = 0, -self._permutation - 1
        for word in range(0, words + 1, self._rate):
            if word < words:
                end = first + (late := max(late, absorbed + 1 - due[word]))
            filled = max(due[min(word + self._rate - 1, words)] + late, absorbed + 1)
            absorbed = max(filled + 1, absorbed + self._permutation + 1)
        self._loaded, self._left = absorbed + self._permutation + 1, self._rate
        return end

    def squeeze(self, start: int, words: int) -> int:
        """The cycle after the last of those words is taken."""
        now = start
        while words:
            taken = min(words, self._left)
            now = max(now, self._loaded + 1) + taken
            words, self._left = words - taken, self._left - taken
            if not self._left:
                self._loaded, self._left = max(self._loaded + self._permutation, now), self._rate
        return now
