"""What open synthesis made of the reference RTL: a price for each of its terms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from frodosim.costs.terms import BLOCKS, Terms, count_terms, keccak_terms

if TYPE_CHECKING:
    from frodosim.costs.technology import Area, Technology
    from frodosim.design import Design


class Flow(NamedTuple):
    """The table `[synthesis]` of a technology file, which `fitting` writes."""

    error: float  # the worst miss of a design's logic, but for its cores, when it is left out
    lanes: tuple[int, int]  # the fewest and the most that were synthesised
    unroll: tuple[int, int]
    prices: Mapping[str, Mapping[str, Area]]  # by instance, then by term
    flattened: Area = {}  # noqa: RUF012 - the share of that logic which is left in a whole design

    @classmethod
    def of(cls, table: Mapping[str, Any]) -> Flow:
        (fewest, most), (least, deepest) = table["lanes"], table["unroll"]
        spans = (fewest, most), (least, deepest)
        return cls(table["error"], *spans, table["prices"], table.get("flattened") or {})

    def price(self, instance: str, terms: Terms) -> dict[str, float]:
        """A term that a file does not have costs nothing, so new terms break no old file."""
        area: dict[str, float] = {}
        for term, price in self.prices.get(instance, {}).items():
            if count := terms.get(term):
                for resource, amount in price.items():
                    area[resource] = area.get(resource, 0) + count * amount
        return area

    def blocks(
        self, design: Design, multiplier_bits: int | None = None
    ) -> dict[str, dict[str, float]]:
        """The logic of each block of the bill, but for the cores that make random bits."""
        blocks: dict[str, dict[str, float]] = {}
        for instance, terms in count_terms(design, multiplier_bits).items():
            area = blocks.setdefault(BLOCKS[instance], {})
            for resource, amount in self.price(instance, terms).items():
                area[resource] = area.get(resource, 0) + amount
        return {name: area for name, area in blocks.items() if name not in ("shake", "aes")}

    def keccak(self, unroll: int) -> dict[str, float]:
        return self.price("shake_core", keccak_terms(unroll))

    def aes(self, cores: int) -> dict[str, float]:
        return self.price("aes_cores", {"base": 1, "core": cores})

    def scale_to(self, technology: Technology) -> float:
        """Its Keccak and AES cores' area over this flow's: those are the same circuits in both."""
        cores = technology.shake_cores
        ours = sum(map(technology.size, [*map(self.keccak, cores), self.aes(1)]))
        theirs = sum(technology.size(each.area) for each in [*cores.values(), technology.aes_core])
        return theirs / ours if ours else 1.0
