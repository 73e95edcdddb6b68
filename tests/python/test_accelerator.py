"""The Python face of the model: its arguments, its results, and the places it is used from."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import frodosim
from frodosim import Accelerator, CheckError, InputError, Recording
from frodosim.simulation import checked
from frodosim.simulation.drbg import known_randomness, known_seeds

SET = "FrodoKEM-640-AES"
KNOWN_SECRET = bytes.fromhex("EE5BA8CEBB0B41E9030CA1FBC3BEADB9")  # record 0 of the official file


@pytest.fixture(scope="module")
def accelerator():
    return Accelerator("dls26-t16", SET.lower())


def known_secret(accelerator):
    randomness = known_randomness(SET, 0)
    keys = accelerator.keygen(randomness.keygen)
    return accelerator.decaps(keys.sk, accelerator.encaps(keys.pk, randomness.encaps).ct).ss


def test_the_generator_gives_nists_seeds():
    assert known_seeds()[0].hex().startswith("061550234d158c5ec95595fe04ef7a25")
    assert known_seeds()[1].hex().endswith("b4a5a875c3bfcadfa958f")


def test_without_randomness_each_exchange_is_new_and_agrees(accelerator):
    keys = accelerator.keygen()
    sent = accelerator.encaps(bytearray(keys.pk))
    assert accelerator.decaps(memoryview(keys.sk), sent.ct).ss == sent.ss
    assert accelerator.keygen().pk != keys.pk
    assert accelerator.encaps(keys.pk).ss != sent.ss


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: a.keygen(b""), "64"),
        (lambda a: a.keygen(64), "must be bytes, not int"),
        (lambda a: a.encaps(bytes(9615)), "9,?616"),
        (lambda a: a.encaps("00" * 9616), "bytes.fromhex"),
        (lambda a: a.encaps(bytes(9616), bytes(47)), "48"),
        (lambda a: a.decaps(bytes(19888), bytes(9720)), "9,?752"),
        (lambda a: a.decaps(None, bytes(9752)), "sk must be bytes"),
    ],
)
def test_bad_bytes_are_refused_and_the_next_run_is_right(accelerator, call, message):
    with pytest.raises(InputError, match=message):
        call(accelerator)
    assert known_secret(accelerator) == KNOWN_SECRET


def test_a_set_that_the_design_does_not_support_is_refused():
    small = frodosim.load_design("dls26-t16", {"supports.parameter_sets": [SET]})
    with pytest.raises(InputError, match="does not support FrodoKEM-976-AES"):
        Accelerator(small, "FrodoKEM-976-AES")


def test_a_result_survives_pickling_and_its_repr_hides_secrets(accelerator):
    result = accelerator.keygen(recording=Recording(tracks=True, window=(0, 500)))
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    for field in ("pk", "sk", "cycles", "phases", "mac_cycles", "stalls"):
        assert getattr(copy, field) == getattr(result, field)
    assert copy.outcome.tracks == result.outcome.tracks
    assert copy.outcome.steps[-1].end == result.outcome.steps[-1].end
    assert repr(result) == f"<Result {SET} keygen: {result.cycles:,} cycles>"


def test_threads_may_share_an_accelerator_or_have_their_own(accelerator):
    def work(i):
        return known_secret(accelerator if i % 2 else Accelerator(f"dls26-t{16 << i % 3}", SET))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(24))) == {KNOWN_SECRET}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_an_accelerator_works_after_a_fork_in_mid_run():
    slow = Accelerator("dls26-t16", SET, "cycle")
    child = multiprocessing.get_context("fork").Process(
        target=lambda: exit(known_secret(Accelerator("dls26-t64", SET)) != KNOWN_SECRET)
    )
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(known_secret, slow)
        child.start()
        child.join(60)
        child.kill()
    assert (child.exitcode, running.result()) == (0, KNOWN_SECRET)


def test_an_accelerator_can_be_sent_to_another_process(accelerator):
    assert known_secret(pickle.loads(pickle.dumps(accelerator))) == KNOWN_SECRET


def test_a_checked_run_returns_just_the_operations_asked_for():
    results = checked.run_checked("dls26-t32", SET, ["Decap"])
    assert {name: result.ss for name, result in results.items()} == {"decaps": KNOWN_SECRET}


def test_a_checked_run_notices_other_bytes_even_after_the_right_ones(monkeypatch):
    checked.run_checked("dls26-t16", SET)
    monkeypatch.setattr(checked, "known_randomness", lambda name, _: known_randomness(name, 1))
    with pytest.raises(CheckError, match="pk is not that of known-answer record 0"):
        checked.run_checked("dls26-t16", SET)


def test_every_exported_name_exists():
    assert all(getattr(frodosim, name) for name in frodosim.__all__)
