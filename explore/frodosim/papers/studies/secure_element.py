"""A small chip at a slow clock: the fastest engine in 0.3 mm², and what masking takes."""

from frodosim.costs import system_cost
from frodosim.explorer.ranking import with_range
from frodosim.papers.studies.answers import Answer, study_of
from frodosim.papers.studies.study import Run, Study, claim

_BUDGET_MM2 = 0.3
_MASKED_DESIGNS = 600  # the small ones take tens of millions of cycles, word by word


def conduct(run: Run) -> Study:
    built = Answer("Buildable", "smallest.toml", run.search("secure-element-built"))
    plain = Answer("Unmasked", "unmasked.toml", run.search("secure-element"))
    masked = Answer("Masked", "masked.toml", run.search("secure-element-masked", _MASKED_DESIGNS))
    whole = system_cost(built.design, built.found.spec.technology, 1).size
    in_rams = built.row["memory_mm2"] / built.row["area_mm2"]
    findings = [
        claim(
            whole > _BUDGET_MM2,
            f"**The smallest design that the RTL builds is just too large: {built.link}.** It has "
            f"{with_range(built.row, 'area_mm2')}, of which the RAMs are {in_rams:.0%}, and "
            f"{whole:.3f} mm² with its DMA and registers. The mean operation takes "
            f"{built.row['time_ms']:.1f} ms and {with_range(built.row, 'energy_uj')}.",
        ),
        *map(_unbuilt, (plain, masked)),
        "The brief is the fastest FrodoKEM-640-SHAKE engine at 50 MHz, in 0.3 mm² of `nangate45`. "
        "Masking covers B′S only: a product would have to protect Keccak, the sampler, decoding "
        "and the comparison too.",
    ]
    return study_of("A secure element: 0.3 mm² at 50 MHz", [built], findings, plain, masked)


def _unbuilt(answer: Answer) -> str:
    row = answer.row
    lead = "the fastest that fits" if answer.found.recommended else "nothing fits. The nearest"
    return claim(
        not row["buildable"],
        f"**{answer.title}, {lead}: {answer.link}.** It has {with_range(row, 'area_mm2')}, and "
        f"takes {row['time_ms']:.1f} ms. No RTL builds it, so nothing proves it.",
    )
