"""The software FrodoKEM of firmware/soft, built for the host and called through ctypes."""

import ctypes
import hashlib
import os
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from frodosim import _core
from frodosim.design import names
from frodosim.simulation.checked import check_known, known_randomness

FIRMWARE = Path(__file__).resolve().parents[2] / "firmware"
PROBES = Path(__file__).resolve().parents[1] / "soft"
SOURCES = sorted((FIRMWARE / "soft").glob("*.c"))
INCLUDES = [f"-I{FIRMWARE / 'kem'}", f"-I{FIRMWARE / 'soft'}"]
SETS = [each.name for each in _core.parameter_sets()]
KEYGEN, ENCAPS, DECAPS = range(3)
RESERVED_BYTES = 144  # SOFT_RESERVED_BYTES
BUDGETS = {"soft": 2**31 - 1, "soft-16k": 16384, "soft-8k": 8192, "soft-4k": 4096}
SCHEME_BYTES = "log_q message_bits secret_bytes hash_rate sample_bits generator salt seed_se"


class Scheme(ctypes.Structure):
    _fields_ = [
        ("cdf", ctypes.c_void_p),
        ("n", ctypes.c_uint16),
        *((name, ctypes.c_uint8) for name in SCHEME_BYTES.split()),
    ]


class Settings(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_int16) for name in ("window", "t_k")),
        *((name, ctypes.c_uint8) for name in ("s_bits", "t_ed", "chunk_rows")),
    ]

    def but(self, **changes):
        return Settings(**{name: getattr(self, name) for name, _ in self._fields_} | changes)


def compile_for_host(output, *arguments):
    flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Werror", *INCLUDES]
    flags.append("-DSOFT_FRAME_MARGIN_BYTES=0")  # to choose as the bundled programs do
    subprocess.run([os.getenv("CC", "cc"), *flags, *SOURCES, *arguments, "-o", output], check=True)


@cache
def library():
    with TemporaryDirectory() as folder:
        path = Path(folder) / "soft.so"
        compile_for_host(path, "-shared", "-fPIC", PROBES / "entropy.c")
        loaded = ctypes.CDLL(path)
    loaded.soft_estimate.restype = ctypes.c_uint64
    loaded.soft_plan.restype = loaded.soft_scheme.restype = ctypes.c_bool
    loaded.crypto_kem_strerror.restype = ctypes.c_char_p
    return loaded


class Soft:
    """One parameter set. Its operations return their outputs, or None when they are refused."""

    def __init__(self, name, tweaked=False):
        self.sizes, self.scheme = names.parameter_set(name), Scheme()
        assert library().soft_scheme(ctypes.byref(self.scheme), SETS.index(name), tweaked)

    def plan(self, operation, budget):
        best = Settings()
        found = library().soft_plan(
            ctypes.byref(best), ctypes.byref(self.scheme), operation, budget - RESERVED_BYTES
        )
        return best if found else None

    def plans(self, program):
        return [self.plan(operation, BUDGETS[program]) for operation in (KEYGEN, ENCAPS, DECAPS)]

    def stack_bytes(self, operation, settings):
        return self._ask("soft_stack_bytes", operation, settings)

    def estimate(self, operation, settings):
        return self._ask("soft_estimate", operation, settings)

    def keygen(self, settings, random):
        return self._run("soft_keygen", settings, random, ("pk", "sk"))

    def encaps(self, settings, pk, random):
        return self._run("soft_encaps", settings, random, ("ct", "secret"), pk)

    def decaps(self, settings, sk, ct):
        outputs = self._run("soft_decaps", settings, b"", ("secret",), ct, sk)
        return outputs and outputs[0]

    def _ask(self, function, operation, settings):
        return getattr(library(), function)(
            ctypes.byref(self.scheme), operation, ctypes.byref(settings)
        )

    def _run(self, function, settings, random, fields, *inputs):
        sizes = [getattr(self.sizes, f"{field}_bytes") for field in fields]
        blanks = [b"\xa5" * size for size in sizes]
        outputs = [ctypes.create_string_buffer(blank, len(blank)) for blank in blanks]
        library().supply_entropy(random, len(random))
        call = getattr(library(), function)
        if call(ctypes.byref(self.scheme), ctypes.byref(settings), *outputs, *inputs) == 0:
            return [output.raw for output in outputs]
        assert [output.raw for output in outputs] == blanks
        return None


def digest(sizes, data):
    shake = hashlib.shake_128 if sizes.n == 640 else hashlib.shake_256
    return shake(data).digest(sizes.secret_bytes)


def rejection_secret(sizes, sk, ct):
    return digest(sizes, ct + sk[: sizes.secret_bytes])


def damaged(ct, offset, mask=1):
    changed = bytearray(ct)
    changed[offset] ^= mask
    return bytes(changed)


@cache
def known_answer(name, program="soft", count=0):
    """A known answer's bytes, as a program's settings make them, checked against its digests."""
    soft, random = Soft(name), known_randomness(name, count)
    keygen, encaps, _ = soft.plans(program)
    pk, sk = soft.keygen(keygen, random.keygen)
    ct, ss = soft.encaps(encaps, pk, random.encaps)
    answer = SimpleNamespace(parameter_set=name, pk=pk, sk=sk, ct=ct, ss=ss)
    for operation in ("keygen", "encaps"):
        check_known(SimpleNamespace(operation=operation, **vars(answer)), count)
    return answer
