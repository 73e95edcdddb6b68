"""`lockstep --map`, on logs made from the model's own as other RTL would have written them."""

import random

import pytest

from frodosim.cli import main
from frodosim.rtl.cases import known_trial

RUN = ("ref-t64", "--parameter-set=FrodoKEM-640-SHAKE", "--operation=encaps")  # 64 lanes
MAP = """
[[memory]]
model = "result0"
name = ["tb.dut.Low", "high"]

[[memory]]
model = "s"
name = "shared"
offset = 100
words = 80
element_bits = 5

[[memory]]
model = "b_prime"
name = "shared"
offset = 1000
elements = 8
element_bits = 15
lane_bits = 20

[[memory]]
model = "e"
name = "e_first"

[[memory]]
model = "e"
name = ["e_even", "e_odd"]
elements = 64
first_element = 2560
"""
PHASES = 'compare = "phases"\n'
SWAPPED = PHASES + 'interchangeable = [["result0", "result1"]]\n'


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    assert main(["run", *RUN, "--trace", str(path)]) == 0
    cells = (line.split(",") for line in path.read_text().splitlines()[1:])
    return [(int(cycle), memory, int(at), int(data, 16)) for cycle, memory, at, data in cells]


def repacked(word, count, bits, pitch):
    return sum((word >> 16 * i & (1 << bits) - 1) << pitch * i for i in range(count))


def as_mapped(rows):
    """In the memories that MAP describes."""
    for cycle, memory, at, data in rows:
        if memory == "result0":
            yield from [(cycle, "high", at, data >> 512), (cycle, "low", at, data % (1 << 512))]
        elif memory == "s":
            yield cycle, "shared", 100 + at, repacked(data, 64, 5, 5)
        elif memory == "b_prime":
            for i in range(8):
                yield cycle, "shared", 1000 + 8 * at + i, repacked(data >> 128 * i, 8, 15, 20)
        elif memory == "e" and at >= 40:
            yield cycle, ("e_even", "e_odd")[at % 2], (at - 40) // 2, data
        else:
            yield cycle, "e_first" if memory == "e" else memory, at, data


@pytest.fixture(scope="module")
def reordered(own):
    """Each phase takes 1,000 cycles, and writes only each word's last value, in any order."""
    rows, rng = [], random.Random(1)
    spans = known_trial(RUN[0], "FrodoKEM-640-SHAKE", "encaps", 0).result.outcome.phase_spans
    for number, (begin, end, _) in enumerate(spans):
        last = [*{row[1:3]: row[1:] for row in own if begin <= row[0] < end}.values()]
        rng.shuffle(last)
        rows += [(1000 * number + i, *row) for i, row in enumerate(last)]
        rows.append((1000 * number + 999, "phase", number, 0))
    return rows


@pytest.fixture
def check(cli, tmp_path):
    def run(rows, text, *words):
        lines = [f"{cycle},{memory},{at},{data:x}\n" for cycle, memory, at, data in rows]
        (tmp_path / "log.csv").write_text("cycle,memory,address,data\n" + "".join(lines))
        (tmp_path / "map.toml").write_text(text)
        return cli("lockstep", *RUN, tmp_path / "log.csv", "--map", tmp_path / "map.toml", *words)

    return run


def flipped(rows, memory, address, bit):
    """In the first write of that word."""
    rows = list(rows)
    at = next(i for i, row in enumerate(rows) if row[1:3] == (memory, address))
    rows[at] = (*rows[at][:3], rows[at][3] ^ 1 << bit)
    return rows


def place(ran):
    assert ran.status == 1, ran
    return tuple(ran.json["first_difference"][key] for key in ("kind", "memory", "address", "lane"))


def test_other_names_offsets_widths_and_banks_agree_to_the_cycle(check, own):
    report = check(as_mapped(own), MAP, "--json").json
    assert (report["agrees"], report["writes"]) == (True, len(own))
    assert "all but the low 5 bits in s" in report["unchecked"]


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (("high", 7, 16 * 3), ("result0", 7, 35)),
        (("shared", 102, 5 * 3 + 4), ("s", 2, 3)),
        (("shared", 1000 + 8 * 5 + 2, 20 * 7 + 14), ("b_prime", 5, 23)),
        (("e_odd", 1, 15), ("e", 43, 0)),
    ],
)
def test_a_wrong_bit_is_named_in_the_models_terms(check, own, fault, expected):
    assert place(check(flipped(as_mapped(own), *fault), MAP, "--json")) == ("data", *expected)


def test_a_bank_that_writes_late_or_twice_differs(check, own):
    rows = list(as_mapped(own))
    late = [(cycle + (memory == "high"), memory, *rest) for cycle, memory, *rest in rows]
    assert place(check(late, MAP, "--json"))[:2] == ("data", "result0")
    twice = [*rows, next(row for row in rows if row[1] == "low")]
    assert place(check(twice, MAP, "--json"))[:2] == ("data", "result0")


def test_another_order_agrees_only_by_phases(check, reordered):
    assert check(as_mapped(reordered), MAP, "--order-only", "--ignore=phase").status == 1
    ran = check(as_mapped(reordered), PHASES + MAP, "--order-only")
    assert ran.status == 0, ran
    assert "at the end of hash_pk, seeds, sample, multiply_a, multiply_b, hash_ss." in ran.out


def test_a_log_with_no_phase_rows_is_cut_at_the_models_cycles(check, own):
    assert len(check(own, PHASES, "--json").json["phases"]) == 6
    assert check(own, PHASES, "--json", "--order-only").json["phases"] == ["hash_ss"]


def test_a_wrong_word_is_found_though_a_later_phase_replaces_it(check, reordered):
    ran = check(flipped(reordered, "result0", 0, 17), PHASES, "--json")
    assert place(ran) == ("contents", "result0", 0, 1)
    assert ran.json["first_difference"]["phase"] == "sample"


def test_a_word_that_is_never_written_differs(check, reordered):
    ran = check([row for row in reordered if row[1:3] != ("s", 9)], PHASES, "--json")
    assert place(ran) == ("contents", "s", 9, 0)


def test_buffers_may_change_places_only_if_the_map_says_so(check, reordered):
    other = {"result0": "result1", "result1": "result0"}
    rows = [(cycle, other.get(memory, memory), *rest) for cycle, memory, *rest in reordered]
    assert check(rows, PHASES).status == 1
    assert check(rows, SWAPPED).status == 0
    assert check(flipped(rows, "result1", 3, 0), SWAPPED).status == 1


@pytest.mark.parametrize(
    ("text", "row", "cause"),
    [
        ('[[memory]]\nmodel = "reslt0"', None, "memory 1: the design has no memory"),
        ('[[memory]]\nmodel = "s"\nofset = 1', None, "Did you mean offset"),
        ('[[memory]]\nmodel = "s"\nelements = 0', None, "from 1 to 1024"),
        ('[[memory]]\nmodel = "s"\nname = ["a", "b", "c"]', None, "3 banks cannot share 64"),
        (PHASES + 'interchangeable = [["s", "e_double_prime"]]', None, "of one width"),
        (MAP, (5, "shared", 180, 0), "line 2: the map has no place for shared[180]"),
        (PHASES, (5, "phase", 6, 0), "5 hash_ss"),
    ],
)
def test_a_bad_map_or_row_is_refused_with_its_cause(check, text, row, cause):
    ran = check([row] if row else [], text)
    assert ran.status == 2
    assert cause in ran.err
