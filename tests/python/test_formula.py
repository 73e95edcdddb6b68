"""Users' formulas give exact values, and any other text gets one clear error."""

import contextlib
import pickle
import random

import pytest

from frodosim.errors import InputError
from frodosim.files.formula import Formula

VALUES = {"n": 976, "matrix.lanes": 32, "aes.feed": "chunked", "masked": False, "time_ms": 0.3}


def value(text):
    return Formula(text, VALUES).evaluate(VALUES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("8 * ceil(n / matrix.lanes)", 248),
        ("floor(n / matrix.lanes) + n % 32 - n // 100", 37),
        ("n / matrix.lanes", 30.5),
        ("ceil(1.1 * 640)", 704),
        ("time_ms <= 0.1 + 0.2 <= time_ms", True),
        ("-2 ** 2 + 9 ** 0.5 + abs(-1)", 0),
        ("max(1, log2(matrix.lanes), min(3, 4))", 5),
        ("26 if aes.feed == 'chunked' else 1 / 0", 26),
        ("masked == false and not n < 640", True),
        ("masked and 1 / 0", False),
        ("masked or n != 976", False),
        ("1 + masked", 1),
        ("  n\n\t\N{MULTIPLICATION SIGN} 2 \N{LESS-THAN OR EQUAL TO} 60_000", True),
    ],
)
def test_value(text, expected):
    assert value(text) == expected
    assert type(value(text)) is type(expected)


def test_formula_lists_its_names_and_travels_between_processes():
    formula = pickle.loads(pickle.dumps(Formula("ceil(n / matrix.lanes) > true", VALUES)))
    assert formula.names == {"n", "matrix.lanes"}
    assert formula.evaluate(VALUES) is True


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("matrix.lane", "unknown name matrix.lane. Did you mean matrix.lanes?"),
        ("aes.feed == streaming", "put it in quotes"),
        ("ciel(n)", "unknown function ciel"),
        ("ceil(n, 2)", "one argument"),
        ("max(n)", "two or more"),
        ("n <= 60,000", "stray comma"),
        ("n ^ 2", "**"),
        ("n = 2", "well-formed"),
        ("n # rows\n + 1", "comment"),
        (" ", "empty"),
        ("n\0", "well-formed"),
        ("n.__class__", "unknown name"),
        ("__import__('os')", "unknown function"),
        ("'a'.upper()", "cannot"),
        ("[n for n in 'ab']", "cannot"),
        ("1 << 99999999", "cannot"),
        ("9 ** 9 ** 9 ** 9", "too large"),
        ("(9 ** 600) * (9 ** 600)", "too large"),
        ("1e999", "finite"),
        ("'a' * 999999999", "is text"),
        ("aes.feed < 3", "is text"),
        ("n / (n - n)", "divides by zero"),
        ("log2(0)", "logarithm"),
        ("(-1) ** 0.5", "root"),
        pytest.param("-" * 1900 + "1", "formula", id="signs"),
        pytest.param("(" * 900 + "1" + ")" * 900, "nested deeper", id="brackets"),
        pytest.param("1+(" * 130 + "1" + ")" * 130, "nested deeper", id="terms"),
        pytest.param("1" * 10**6, "longer than", id="digits"),
    ],
)
def test_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError) as raised:
        value(text)
    assert cause in str(raised.value)
    assert len(str(raised.value)) < 400


@pytest.mark.parametrize("missing", [{}, {"n": None}, {"n": float("nan")}])
def test_a_name_without_a_value_is_named(missing):
    with pytest.raises(InputError, match="n has no value"):
        Formula("n > 1", ["n"]).evaluate(missing)


def test_a_long_flat_formula_is_not_nested():
    assert value("n" + "-1+2" * 499) == 976 + 499
    assert value("n" + "*2/2" * 499) == 976
    assert value("0 if n<1 else " * 140 + "n") == 976


def test_the_deepest_formula_allowed_evaluates():
    assert value("abs(" * 120 + "n" + ")" * 120) == 976


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice([*VALUES, "0", "1", "-7", "0.5", "1e300", "1e-300", "999", "'a'", "true"])
    a, b, c = (random_formula(rng, rng.randrange(depth)) for _ in range(3))
    sign = rng.choice(["+", "-", "*", "/", "//", "%", "**", "<", "==", "and", "or"])
    function = rng.choice(["ceil", "floor", "log2", "abs", "-", "not"])
    forms = [f"({a} {sign} {b})", f"{function}({a})", f"min({a}, {b})", f"({a} if {b} else {c})"]
    return rng.choices(forms, [4, 2, 1, 1])[0]


@pytest.mark.full
def test_fuzzed_text_gives_a_value_or_an_input_error():
    rng = random.Random(1)
    evaluated = 0
    for _ in range(40_000):
        text = random_formula(rng, 5)
        for _ in range(rng.choice([0, 0, 1, 3])):
            at = rng.randrange(len(text) + 1)
            noise = rng.choice([*"()[]{}.,:'\"\\*=@~j_e9f\0\ud800é", "", " lambda ", " in "])
            text = text[:at] + noise + text[at + rng.randrange(3) :]
        with contextlib.suppress(InputError):
            assert type(value(text)) in (bool, int, float, str), text
            evaluated += 1
    assert evaluated > 5000
