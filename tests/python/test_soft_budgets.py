"""The settings that the software FrodoKEM chooses for a budget."""

from itertools import pairwise

import pytest

from soft_host import BUDGETS, DECAPS, ENCAPS, KEYGEN, RESERVED_BYTES, SETS, Settings, Soft

OPERATIONS = (KEYGEN, ENCAPS, DECAPS)
SALTED = SETS[:6]  # a salt changes no setting


def every_setting(soft, operation):
    n = soft.sizes.n
    for window in range(8, n + 1, 8):
        if operation == KEYGEN:
            # The least t_k for each number of blocks, since no other can be better.
            for t_k in {-(-n // blocks) for blocks in range(1, n + 1)}:
                for s_bits in (8, soft.scheme.sample_bits):
                    yield Settings(window=window, t_k=t_k, s_bits=s_bits)
        else:
            for t_ed in range(8):
                for chunk_rows in (1, 4):
                    yield Settings(window=window, t_ed=t_ed, chunk_rows=chunk_rows)


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("name", SALTED)
def test_whatever_is_faster_than_the_chosen_settings_does_not_fit(name, operation):
    soft = Soft(name)
    costs = [
        (soft.stack_bytes(operation, each), soft.estimate(operation, each))
        for each in every_setting(soft, operation)
    ]
    for budget in BUDGETS.values():
        chosen, room = soft.plan(operation, budget), budget - RESERVED_BYTES
        assert soft.stack_bytes(operation, chosen) <= room
        fastest = min(estimate for stack, estimate in costs if stack <= room)
        assert soft.estimate(operation, chosen) <= 1.001 * fastest


@pytest.mark.parametrize("name", SALTED)
def test_more_memory_is_never_slower(name):
    soft = Soft(name)
    for operation in OPERATIONS:
        plans = [soft.plan(operation, budget) for budget in range(2560, 27000, 512)]
        estimates = [soft.estimate(operation, plan) for plan in plans]
        assert all(more <= less for less, more in pairwise(estimates))
        assert estimates[-1] < estimates[0] / 2


@pytest.mark.parametrize("name", SALTED)
def test_without_a_budget_a_is_made_once(name):
    keygen, encaps, decaps = Soft(name).plans("soft")
    assert keygen.window == encaps.window == decaps.window == Soft(name).sizes.n
    assert encaps.t_ed == decaps.t_ed == 7


@pytest.mark.parametrize("name, least", [("FrodoKEM-640-SHAKE", 1872), ("FrodoKEM-1344-AES", 2032)])
def test_below_the_least_budget_there_is_no_plan(name, least):
    assert all(Soft(name).plan(operation, least) for operation in OPERATIONS)
    assert Soft(name).plan(ENCAPS, least - 1) is None
