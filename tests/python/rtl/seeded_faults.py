"""Plants faults in a copy of the array's RTL. One build holds them all, and +fault=N picks one."""

import random
import re
from typing import NamedTuple

SWITCH = """
package fault_pkg;
  function automatic int chosen();
    int given;
    return $value$plusargs("fault=%d", given) ? given : -1;
  endfunction
  int number = chosen();
endpackage
"""
ASSIGNMENT = re.compile(
    r"(?:\bassign (?P<wire>[\w.]+(?:\[[^;=]*\])?) ="
    r"|(?:^ *|\) |else )(?P<register>\w+(?:\[[^;=]*\])?) <=)"
    r"\s(?P<value>[^;]+);",
    re.MULTILINE,
)
OPERAND = r"(?:^|(?<=\()|(?<=&& )|(?<=\|\| ))!?[a-z][\w.]*"
# What a slip of the pen makes of an expression. A fault that is none of these is a stuck bit.
SLIPS = {
    r"&&": "||",
    r"\|\|": "&&",
    r"==": "!=",
    r"!=": "==",
    r"(?<= )\+(?= )": "-",
    r"!(?=[a-z(])": "",
    r"\d+'d\d+": r"(\g<0> ^ 1'b1)",
    OPERAND + r"(?= &&)": "1'b1",
    r"(?<=&& )!?[a-z][\w.]*(?=$|\))": "1'b1",
    OPERAND + r"(?= \|\|)": "1'b0",
    r"(?<=\|\| )!?[a-z][\w.]*(?=$|\))": "1'b0",
}


class Fault(NamedTuple):
    path: str
    line: int
    span: tuple[int, int]  # of the right-hand side
    wrong: str


def draw(sources, paths, count, seed):
    """Each is in another assignment of those files."""
    rng = random.Random(seed)
    sites = [
        (path, found)
        for path in paths
        for found in ASSIGNMENT.finditer(sources[path])
        if found["wire"] != "unused"
    ]
    return [
        Fault(
            path,
            sources[path].count("\n", 0, found.end()) + 1,
            found.span("value"),
            _wrong(found, rng),
        )
        for path, found in rng.sample(sites, count)
    ]


def chosen(sources, path, right, wrong):
    """With the expression `wrong` for the file's last `right`."""
    at = sources[path].rindex(right)
    return Fault(path, sources[path].count("\n", 0, at) + 1, (at, at + len(right)), wrong)


def _wrong(found, rng):
    value = " ".join(found["value"].split())
    outside_indices = re.sub(r"\[[^\]]*\]", lambda index: "#" * len(index[0]), value)
    slips = [
        value[: at.start()] + at.expand(slip) + value[at.end() :]
        for pattern, slip in SLIPS.items()
        for at in re.finditer(pattern, outside_indices)
    ]
    if re.fullmatch(r"'0|1'b0", value):  # a bit that is stuck at 0 would be no fault
        return f"~{value}"
    width = f"$bits({found['wire'] or found['register']})"
    bit = f"({width}'(1) << ({rng.randrange(4096)} % {width}))"
    return rng.choice(slips or [f"({value}) | {bit}", f"({value}) & ~{bit}"])


def plant(sources, faults):
    planted = dict(sources)
    for number, (path, _, (begin, end), wrong) in sorted(
        enumerate(faults), key=lambda f: f[1], reverse=True
    ):
        text = planted[path]
        either = f"(fault_pkg::number == {number} ? ({wrong}) : ({text[begin:end]}))"
        planted[path] = text[:begin] + either + text[end:]
    return {"fault_pkg.sv": SWITCH} | planted
