"""The software FrodoKEM on the host: the right bytes, at every program's settings and at others."""

import csv
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frodosim import Accelerator, load_design
from frodosim.simulation.drbg import known_randomness
from soft_host import (
    BUDGETS,
    PROBES,
    SETS,
    Settings,
    Soft,
    compile_for_host,
    damaged,
    known_answer,
    library,
    rejection_secret,
)

SMALL = "FrodoKEM-640-AES"


@pytest.mark.parametrize("program", BUDGETS)
@pytest.mark.parametrize("name", SETS)
def test_every_program_gives_the_known_answer_and_the_rejection_secret(name, program):
    soft, answer = Soft(name), known_answer(name, program)
    decaps = soft.plans(program)[2]
    assert soft.decaps(decaps, answer.sk, answer.ct) == answer.ss
    # The lowest bit of B' leaves the message as it was, so only the comparison can notice.
    bad = damaged(answer.ct, soft.sizes.n * soft.sizes.log_q - 1)
    assert soft.decaps(decaps, answer.sk, bad) == rejection_secret(soft.sizes, answer.sk, bad)


@pytest.mark.full
@pytest.mark.parametrize("name", SETS)
def test_all_hundred_known_answers(name):
    soft = Soft(name)
    for count in range(100):
        answer = known_answer.__wrapped__(name, "soft", count)
        assert soft.decaps(soft.plans("soft")[2], answer.sk, answer.ct) == answer.ss


@pytest.mark.full
@pytest.mark.parametrize("program", BUDGETS)
def test_the_reference_implementations_rejection_secrets(shared, program):
    cases = list(csv.DictReader((shared / "kat" / "rejection.csv").read_text().splitlines()))
    assert {case["set"] for case in cases} == set(SETS)
    for case in cases:
        soft, answer = Soft(case["set"]), known_answer(case["set"])
        bad = damaged(answer.ct, int(case["byte_offset"]), int(case["xor_mask"]))
        assert soft.decaps(soft.plans(program)[2], answer.sk, bad).hex() == case["ss"]


@settings(max_examples=20)
@given(
    name=st.sampled_from([SMALL, "eFrodoKEM-640-SHAKE"]),
    chosen=st.builds(
        Settings,
        window=st.integers(12, 80).map(lambda eighths: 8 * eighths),
        t_k=st.integers(40, 640),
        s_bits=st.sampled_from([5, 8]),
        t_ed=st.integers(0, 7),
        chunk_rows=st.sampled_from([1, 4]),
    ),
    offset=st.integers(0, 9719),
)
def test_no_setting_changes_a_result(name, chosen, offset):
    soft, answer, random = Soft(name), known_answer(name), known_randomness(name)
    assert soft.keygen(chosen, random.keygen) == [answer.pk, answer.sk]
    assert soft.encaps(chosen, answer.pk, random.encaps) == [answer.ct, answer.ss]
    assert soft.decaps(chosen, answer.sk, answer.ct) == answer.ss
    bad = damaged(answer.ct, offset)
    assert soft.decaps(chosen, answer.sk, bad) == rejection_secret(soft.sizes, answer.sk, bad)


@pytest.mark.parametrize("offset", [9600 + 52, 9719, 9720, 9751], ids=["C", "C end", "salt", "end"])
def test_damage_after_b_is_rejected(offset):
    soft, answer = Soft(SMALL), known_answer(SMALL)
    bad = damaged(answer.ct, offset, 16)
    secret = soft.decaps(soft.plans("soft-4k")[2], answer.sk, bad)
    assert secret == rejection_secret(soft.sizes, answer.sk, bad)


@pytest.mark.parametrize("program", ["soft", "soft-4k"])
@pytest.mark.parametrize("name", ["FrodoKEM-640-SHAKE", "eFrodoKEM-976-SHAKE"])
def test_the_tweaked_generator_agrees_with_the_accelerators_and_not_the_standard(name, program):
    model = Accelerator(load_design("dls26-t16", {"generator.kind": "shake-chunked"}), name)
    soft, random = Soft(name, tweaked=True), known_randomness(name)
    keygen, encaps, decaps = soft.plans(program)
    keys = model.keygen(random.keygen)
    sent = model.encaps(keys.pk, random.encaps)
    assert soft.keygen(keygen, random.keygen) == [keys.pk, keys.sk]
    assert soft.encaps(encaps, keys.pk, random.encaps) == [sent.ct, sent.ss]
    assert soft.decaps(decaps, keys.sk, sent.ct) == sent.ss
    assert keys.pk != known_answer(name).pk


def test_a_key_from_a_file_is_multiplied_at_full_width():
    soft, answer = Soft(SMALL), known_answer(SMALL)
    high_byte_of_s = soft.sizes.secret_bytes + soft.sizes.pk_bytes + 1
    decaps = soft.plans("soft")[2]
    wide = damaged(answer.sk, high_byte_of_s, 0x01)
    assert soft.decaps(decaps, wide, answer.ct) == rejection_secret(soft.sizes, wide, answer.ct)
    beyond_q = damaged(answer.sk, high_byte_of_s, 0x80)
    assert soft.decaps(decaps, beyond_q, answer.ct) == answer.ss


@pytest.mark.parametrize(
    "keygen_change, encrypt_change",
    [
        ({"window": 0}, {"window": -8}),
        ({"window": 648}, {"window": 12}),
        ({"t_k": 0}, {"t_ed": 8}),
        ({"t_k": 641}, {"chunk_rows": 0}),
        ({"s_bits": 4}, {"chunk_rows": 2}),
    ],
)
def test_invalid_settings_are_refused_with_nothing_written(keygen_change, encrypt_change):
    soft, answer, random = Soft(SMALL), known_answer(SMALL), known_randomness(SMALL)
    keygen, encaps, decaps = soft.plans("soft")
    assert soft.keygen(keygen.but(**keygen_change), random.keygen) is None
    assert soft.encaps(encaps.but(**encrypt_change), answer.pk, random.encaps) is None
    assert soft.decaps(decaps.but(**encrypt_change), answer.sk, answer.ct) is None


def test_without_randomness_nothing_is_written():
    soft = Soft(SMALL)
    keygen, encaps, _ = soft.plans("soft")
    assert soft.keygen(keygen, b"") is None
    assert soft.encaps(encaps, known_answer(SMALL).pk, b"") is None


def test_an_unknown_set_is_refused_and_leaves_none_chosen():
    kem = library()
    assert kem.crypto_kem_select(0) == 0
    assert b"no such parameter set" in kem.crypto_kem_strerror(kem.crypto_kem_select(12))
    assert b"crypto_kem_select" in kem.crypto_kem_strerror(kem.crypto_kem_dec(None, None, None))


@pytest.mark.full
@pytest.mark.parametrize("budget", [*BUDGETS.values(), 3000])
def test_unaligned_buffers_of_the_exact_size_are_clean_under_sanitizers(tmp_path, budget):
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    program = tmp_path / "exchange"
    compile_for_host(program, PROBES / "exchange.c", f"-DSOFT_BUDGET_BYTES={budget}", *sanitizers)
    ran = subprocess.run([program], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "12 sets agree\n", "")
