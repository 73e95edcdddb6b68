"""The grammar of a Liberty file, and of the Boolean functions in it."""

from collections.abc import Container, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Transformer, UnexpectedInput, v_args

from frodosim.errors import InputError, quoted

# Libraries in use leave out a semicolon here and there.
_FILE = r"""
    start: statement
    statement: WORD ":" value ";"?                           -> simple
             | WORD "(" arguments ")" ("{" statement* "}")? ";"?
    value: (STRING | WORD) (OPERATOR WORD)*
    arguments: ((STRING | WORD) ","?)*
    STRING: /"[^"]*"/
    WORD: /[-+]?[\w.!](?:[-+\w.!]|\[[\d:]+\])*/
    OPERATOR: /[-+*](?=\s)|\*|\/(?![*\/])/
    %ignore /(?:[\s\\]+|\/\*.*?\*\/|\/\/[^\n]*)+/s
"""
_FUNCTION = r"""
    ?start: product | start ("+" | "|") product -> either
    ?product: parity | product ("*" | "&")? parity -> both
    ?parity: atom | parity "^" atom -> one_of
    ?atom: "!" atom -> inverse | postfix
    ?postfix: /[\w\[\]]+/ -> name | "(" start ")" | postfix "'" -> inverse
    %ignore /\s+/
"""


class Group(NamedTuple):
    """`kind : value`, or `kind (values)` with or without a body. Values keep their quotes."""

    kind: str
    values: list[str]
    body: list["Group"] | None  # None for the first form

    @property
    def words(self) -> list[str]:
        return [value.strip('"') for value in self.values]

    @property
    def name(self) -> str:
        return self.words[0] if self.values else ""

    def all(self, kind: str) -> list["Group"]:
        return [each for each in self.body or () if each.kind == kind]

    def get(self, kind: str, default: str = "") -> str:
        return next((each.name for each in self.all(kind)), default)

    def lines(self, without: Container[str]) -> Iterator[str]:
        """As text again, less the groups of those kinds."""
        if self.body is None:
            yield f"{self.kind} : {self.values[0]};"
        elif not self.body:
            yield f"{self.kind} ({', '.join(self.values)});"
        else:
            yield f"{self.kind} ({', '.join(self.values)}) {{"
            for each in self.body:
                if each.kind not in without:
                    yield from each.lines(without)
            yield "}"


@v_args(inline=True)
class _Groups(Transformer[Any, Group]):
    def start(self, library: Group) -> Group:
        return library

    def simple(self, kind: str, value: str) -> Group:
        return Group(str(kind), [value], None)

    def statement(self, kind: str, values: list[str], *body: Group) -> Group:
        return Group(str(kind), values, list(body))

    def value(self, *words: str) -> str:
        return " ".join(words).replace("\\\n", "")

    def arguments(self, *words: str) -> list[str]:
        return [word.replace("\\\n", "") for word in words]


def parse(text: str, path: object) -> Group:
    try:
        library: Any = Lark(_FILE, parser="lalr", transformer=_Groups()).parse(text)
    except UnexpectedInput as error:
        raise InputError(f"{path} is not a Liberty file: see its line {error.line}.") from None
    if not isinstance(library, Group) or library.kind != "library" or not library.all("cell"):
        raise InputError(f"{path} is not a Liberty file: it has no library of cells.")
    return library


def evaluate(function: str, values: Mapping[str, Any]) -> Any:
    """A pin's function, of integers or arrays of them, bit by bit. "0" and "1" are names too."""
    return _value(_tree(function), values)


def _value(tree: Any, values: Mapping[str, Any]) -> Any:
    if tree.data == "name":
        return values[tree.children[0]]
    first, *second = (_value(child, values) for child in tree.children)
    match tree.data:
        case "inverse":
            return ~first
        case "either":
            return first | second[0]
        case "both":
            return first & second[0]
    return first ^ second[0]


@cache
def _tree(function: str) -> Any:
    try:
        return _function_parser().parse(function)
    except UnexpectedInput:
        raise InputError(f"a cell's function, {quoted(function)}, cannot be read.") from None


@cache
def _function_parser() -> Lark:
    return Lark(_FUNCTION, parser="lalr")
