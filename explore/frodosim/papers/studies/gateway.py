"""A light load, on half of a small FPGA."""

from frodosim.papers.studies.answers import Answer, study_of
from frodosim.papers.studies.study import Run, Study
from frodosim.papers.studies.systems import system_findings


def conduct(run: Run) -> Study:
    answer = Answer("Gateway", "gateway.toml", run.search("gateway"))
    brief = (
        "The brief is 300 encapsulations of eFrodoKEM-976-AES a second, arriving at random, and "
        "99% of them done within 10 ms, in half of an xc7a100t. The system takes "
        f"{answer.row['device_share']:.0%} of the part."
    )
    return study_of("A gateway on half of an xc7a100t", [answer], system_findings([answer], brief))
