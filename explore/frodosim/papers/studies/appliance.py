"""A server's load: how many engines of which kind, and on which device."""

from frodosim.papers.studies.answers import Answer, study_of
from frodosim.papers.studies.study import Run, Study
from frodosim.papers.studies.systems import system_findings


def conduct(run: Run) -> Study:
    answers = [
        Answer(kind.upper(), f"{kind}.toml", run.search(f"appliance-{kind}"))
        for kind in ("aes", "shake")
    ]
    brief = (
        "The brief is 20,000 FrodoKEM-976 encapsulations a second, arriving at random, each to a "
        "new key, and 99% of them done within 1 ms. The engines share one bus. No price allows for "
        "routing a large device."
    )
    findings = system_findings(answers, brief)
    return study_of("An appliance: 20,000 encapsulations a second", answers, findings)
