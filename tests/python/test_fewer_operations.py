"""Each command runs what a design with only some operations has, and refuses the rest."""

import pytest

from frodosim import DesignError, InputError, checked, load_design

SET = "--parameter-set=FrodoKEM-640-AES"


@pytest.mark.parametrize("kind", ["standard", "trivium"])
@pytest.mark.parametrize("operation", ["keygen", "encaps", "decaps"])
def test_one_operation_alone_has_its_bytes_checked(cli, kind, operation):
    design = load_design("dls26-t64", {"supports.operations": operation, "generator.kind": kind})
    assert list(checked.run_checked(design, "FrodoKEM-640-AES")) == [operation]
    knobs = f"--set=supports.operations={operation}", f"--set=generator.kind={kind}"
    ran = cli("run", "dls26-t64", *knobs, SET, "--json").json
    check = "known_answer" if kind == "standard" else "other_party"
    assert (ran["operation"], ran["check"]) == (operation, check)


@pytest.mark.parametrize(
    "words", ["kat --count=1", "equations", "compare dls26-t32", "regress --design"]
)
def test_a_command_defaults_to_the_operations_that_there_are(cli, words):
    ran = cli(*words.split(), "dls26-t64", "--set=supports.operations=Encap", SET)
    assert ran.status == 0 and "keygen" not in ran.out and "damaged" not in ran.out


def test_an_operation_that_is_left_out_is_refused():
    design = load_design("dls26-t64", {"supports.operations": "decaps,keygen"})
    with pytest.raises(InputError, match=r"support encaps: .* has keygen, decaps"):
        checked.run_checked(design, "FrodoKEM-640-AES", "encaps")


@pytest.mark.parametrize(
    ("overrides", "knobs"),
    [
        ({"supports.operations": "sign"}, {"supports.operations"}),
        ({"matrix.lanes": 0}, {"matrix.lanes"}),
        ({"matrix.lanes": "many"}, {"matrix.lanes"}),
        ({"shake.fold": 2, "shake.unroll": 2}, {"shake.fold", "shake.unroll"}),
    ],
)
def test_a_design_error_carries_its_knobs(overrides, knobs):
    with pytest.raises(DesignError) as refusal:
        load_design("dls26-t16", overrides)
    assert set(refusal.value.knobs) == knobs
