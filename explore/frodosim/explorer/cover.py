"""The fewest sets that together cover enough: the search behind a shortlist."""

from collections.abc import Sequence

_MOST_STEPS = 1_000_000  # a fraction of a second; past it, the smallest cover so far stands


def fewest_covering(sets: Sequence[int], needed: int) -> list[int]:
    """The places of sets, as bit masks, whose union has `needed` bits. All together must have.

    Of covers as small, one with the first set is preferred.
    """
    steps = 0

    def ranked(covered: int, pool: Sequence[int]) -> list[tuple[int, int]]:
        gains = [((sets[place] & ~covered).bit_count(), place) for place in pool]
        return sorted((each for each in gains if each[0]), key=lambda each: (-each[0], each[1]))

    def search(covered: int, pool: Sequence[int], room: int) -> list[int] | None:
        nonlocal steps
        if (lacking := needed - covered.bit_count()) <= 0:
            return []
        steps += len(pool)
        order = ranked(covered, pool) if room else []
        for at, (_, place) in enumerate(order):
            if steps > _MOST_STEPS or sum(gain for gain, _ in order[at : at + room]) < lacking:
                break
            rest = [other for _, other in order[at + 1 :]]
            if (found := search(covered | sets[place], rest, room - 1)) is not None:
                return [place, *found]
        return None

    everyone = list({mask: place for place, mask in reversed(list(enumerate(sets)))}.values())
    best, covered = [], 0
    while covered.bit_count() < needed:  # greedily at first
        best.append(ranked(covered, everyone)[0][1])
        covered |= sets[best[-1]]
    while smaller := search(0, everyone, len(best) - 1):
        best = smaller
    steps = 0
    if 0 not in best and (others := search(sets[0], everyone, len(best) - 1)) is not None:
        best = [0, *others]
    return sorted(best)
