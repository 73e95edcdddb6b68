"""A regression's report as JUnit XML, with one test for each design, set and operation."""

from collections.abc import Sequence

from frodosim.files.junit import Test, render
from frodosim.regress.verdicts import Comparison, Report, Verdict

NOTHING_COMPARED = "Nothing was compared."


def junit_xml(report: Report, notes: Sequence[str] = ()) -> str:
    """Valid under Jenkins's xUnit schema, junit-10.xsd. `notes` become the suite's output."""
    tests = list(map(_test, report.verdicts))
    if not report.having("passed") and not report.having("failed"):
        tests.append(Test("regress", "compares", "failure", NOTHING_COMPARED))
    return render("frodosim regress", tests, notes)


def _test(verdict: Verdict) -> Test:
    case = verdict.case
    name = f"{case.parameter_set} {case.operation}" + (f" (line {case.line})" if case.line else "")
    notes = [f"{note.knob} is {note.kind}. {note.text}" for note in case.assumptions]
    test = Test(case.design.label, name, output=notes)
    if verdict.error:
        return test._replace(outcome="error", message=verdict.error)
    if verdict.status == "skipped":
        return test._replace(outcome="skipped", message=case.skipped)
    if verdict.status == "failed":
        message = "; ".join(_line(each) for each in verdict.comparisons if not each.passed)
        details = list(map(_line, verdict.comparisons))
        return test._replace(outcome="failure", message=message, details=details)
    return test


def _line(each: Comparison) -> str:
    offset = f" with an offset of {each.offset}" if each.offset else ""
    counts = f"expected {each.expected}, simulated {each.simulated}{offset}"
    return f"{each.quantity}: {counts} ({each.difference:+})"
