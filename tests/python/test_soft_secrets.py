"""What the bundled machine code does with secrets and with its caller's buffers.

The code reads n at run time, so n = 16 takes it through every loop at a cost that can be traced.
"""

import ctypes

import pytest

from frodosim.vp.programs import find_program
from soft_host import BUDGETS, DECAPS, ENCAPS, KEYGEN, SETS, Settings, Soft
from soft_taint import STACK_BYTES, STACK_TOP, Machine

N = 16
N_OFFSET = 4  # in a SoftScheme
ENTRY_FRAME_BYTES = 48  # what lies above the wipe: soft_keygen's frame, say, and the wipe's own

# Between them: each generator, modulus, width of S and shape of the product, and odd windows.
CASES = {
    "aes": ("FrodoKEM-1344-AES", False, Settings(8, 5, 4, 6, 4)),
    "shake": ("eFrodoKEM-640-SHAKE", False, Settings(16, 16, 5, 6, 1)),
    "tweaked": ("FrodoKEM-976-SHAKE", True, Settings(8, 3, 8, 2, 4)),
}


class Run:
    """One operation on n = 16, followed. A ciphertext counts as secret, as its validity is."""

    def __init__(self, program, case, operation, secret_seed_a=False):
        name, tweaked, settings = CASES[case]
        self.machine = machine = Machine(find_program(program))
        soft = Soft(name, tweaked)
        soft.scheme.n, short = N, soft.sizes.secret_bytes
        self.promised_stack = soft.stack_bytes(operation, settings)
        scheme = machine.place(bytes(ctypes.sizeof(soft.scheme)))
        assert machine.call("soft_scheme", scheme, SETS.index(name), tweaked)
        machine.cpu.mem_write(scheme.start + N_OFFSET, N.to_bytes(2, "little"))

        pk = machine.place(bytes(16 + N * soft.sizes.log_q))
        sk = machine.place(bytes(2 * short + len(pk) + 16 * N))
        ct = machine.place(bytes((N + 8) * soft.sizes.log_q + soft.scheme.salt))
        ss = machine.place(bytes(short))
        machine.secret.update(sk[:short], sk[short + len(pk) : -short], ct)
        machine.secret.update(pk[:16] if secret_seed_a else ())
        machine.secret_entropy = short + (soft.scheme.seed_se if operation == KEYGEN else 0)
        function, self.outputs, self.inputs = {
            KEYGEN: ("soft_keygen", [pk, sk], []),
            ENCAPS: ("soft_encaps", [ct, ss], [pk]),
            DECAPS: ("soft_decaps", [ss], [ct, sk]),
        }[operation]
        chosen = machine.place(bytes(settings))
        assert machine.follow(function, scheme, chosen, *self.outputs, *self.inputs) == 0


def cases():
    for program in BUDGETS:
        for case in CASES:
            quick = program == "soft-4k" and case != "tweaked"
            for operation, label in enumerate(("keygen", "encaps", "decaps")):
                yield pytest.param(
                    program,
                    case,
                    operation,
                    id=f"{program}-{case}-{label}",
                    marks=() if quick else pytest.mark.full,
                )


@pytest.mark.parametrize("program, case, operation", list(cases()))
def test_secrets_steer_nothing_and_stay_nowhere_but_in_the_outputs(program, case, operation):
    run = Run(program, case, operation)
    machine = run.machine
    assert not machine.leaks, "a branch, an address or a division depends on a secret"
    assert run.outputs[-1][0] in machine.secret, "the secret was lost on the way"

    stack = range(STACK_TOP - STACK_BYTES, STACK_TOP)
    assert machine.secret.isdisjoint(stack)
    assert not machine.secret_registers
    deepest = min(at for at in machine.writes if at in stack)
    assert STACK_TOP - deepest <= run.promised_stack + ENTRY_FRAME_BYTES

    # No buffer of the caller's is work space, and nothing else is written but the stack.
    outputs = {at: 1 for span in run.outputs for at in span}
    assert {at: count for at, count in machine.writes.items() if at not in stack} == outputs
    assert machine.reads.isdisjoint(outputs)


def test_aes_tables_would_be_caught_if_their_key_were_secret():
    assert Run("soft", "aes", ENCAPS, secret_seed_a=True).machine.leaks
