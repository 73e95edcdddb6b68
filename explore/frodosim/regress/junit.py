"""A regression's report as JUnit XML, with one test for each design, set and operation."""

from collections.abc import Sequence
from xml.etree import ElementTree

from frodosim.regress.verdicts import Comparison, Report, Verdict

NOTHING_COMPARED = "Nothing was compared."


def junit_xml(report: Report, notes: Sequence[str] = ()) -> str:
    """Valid under Jenkins's xUnit schema, junit-10.xsd. `notes` become the suite's output."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="frodosim regress")
    suite.extend(map(_test_case, report.verdicts))
    if not report.having("passed") and not report.having("failed"):
        test = ElementTree.SubElement(suite, "testcase", classname="regress", name="compares")
        ElementTree.SubElement(test, "failure", message=NOTHING_COMPARED)
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = {count: str(len(list(suite.iter(tag)))) for count, tag in tags.items()}
    suite.attrib |= counts
    root.attrib |= {count: counts[count] for count in ("tests", "failures", "errors")}
    if notes:
        ElementTree.SubElement(suite, "system-out").text = "\n".join(map(_legal, notes))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _test_case(verdict: Verdict) -> ElementTree.Element:
    case = verdict.case
    name = f"{case.parameter_set} {case.operation}" + (f" (line {case.line})" if case.line else "")
    test = ElementTree.Element("testcase", classname=_legal(case.design.label), name=name)
    if verdict.error:
        ElementTree.SubElement(test, "error", message=_legal(verdict.error))
    elif verdict.status == "skipped":
        ElementTree.SubElement(test, "skipped", message=_legal(case.skipped))
    elif verdict.status == "failed":
        message = "; ".join(_line(each) for each in verdict.comparisons if not each.passed)
        failure = ElementTree.SubElement(test, "failure", message=message)
        failure.text = "\n".join(map(_line, verdict.comparisons))
    if notes := [f"{note.knob} is {note.kind}. {note.text}" for note in case.assumptions]:
        ElementTree.SubElement(test, "system-out").text = "\n".join(map(_legal, notes))
    return test


def _line(each: Comparison) -> str:
    offset = f" with an offset of {each.offset}" if each.offset else ""
    counts = f"expected {each.expected}, simulated {each.simulated}{offset}"
    return f"{each.quantity}: {counts} ({each.difference:+})"


def _legal(text: str) -> str:
    """XML has no way to hold a control character, even escaped."""
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in text)
