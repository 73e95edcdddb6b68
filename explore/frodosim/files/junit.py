"""Test results as JUnit XML, valid under Jenkins's xUnit schema, junit-10.xsd."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple
from xml.etree import ElementTree


class Test(NamedTuple):
    classname: str
    name: str
    outcome: Literal["failure", "error", "skipped"] | None = None  # None for a pass
    message: str = ""
    details: Sequence[str] = ()
    output: Sequence[str] = ()


def render(name: str, tests: Iterable[Test], output: Sequence[str] = ()) -> str:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=name)
    for test in tests:
        case = ElementTree.SubElement(
            suite, "testcase", classname=_legal(test.classname), name=_legal(test.name)
        )
        if test.outcome:
            outcome = ElementTree.SubElement(case, test.outcome, message=_legal(test.message))
            outcome.text = "\n".join(map(_legal, test.details))
        _add_output(case, test.output)
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = {count: str(len(list(suite.iter(tag)))) for count, tag in tags.items()}
    suite.attrib |= counts
    root.attrib |= {count: counts[count] for count in ("tests", "failures", "errors")}
    _add_output(suite, output)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add_output(parent: ElementTree.Element, lines: Sequence[str]) -> None:
    if lines:
        ElementTree.SubElement(parent, "system-out").text = "\n".join(map(_legal, lines))


def _legal(text: str) -> str:
    """XML has no way to hold a control character, even escaped."""
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in text)
