"""The generator behind NIST's known-answer files: AES-256 CTR_DRBG, with no derivation function."""

from functools import cache, lru_cache
from typing import NamedTuple

from frodosim import _core
from frodosim.design import names
from frodosim.errors import InputError

SEED_BYTES = 48
RECORDS = 100  # in an official file
_BLOCK_BYTES = 16
_KEY_BYTES = 32


class Drbg:
    """Its state moves on after each draw, so one draw of 64 bytes differs from two of 32."""

    def __init__(self, seed: bytes) -> None:
        if len(seed) != SEED_BYTES:
            raise InputError(f"a seed has {SEED_BYTES} bytes, not {len(seed)}.")
        self._key, self._counter = bytes(_KEY_BYTES), 0
        self._update(seed)

    def draw(self, size: int) -> bytes:
        drawn = self._next(size)
        self._update(b"")
        return drawn

    def _next(self, size: int) -> bytes:
        first = self._counter + 1
        self._counter += -(-size // _BLOCK_BYTES)
        counters = (
            (v % (1 << 128)).to_bytes(_BLOCK_BYTES) for v in range(first, self._counter + 1)
        )
        return _core.aes256_encrypt(self._key, b"".join(counters))[:size]

    def _update(self, data: bytes) -> None:
        state = (int.from_bytes(self._next(SEED_BYTES)) ^ int.from_bytes(data)).to_bytes(SEED_BYTES)
        self._key, self._counter = state[:_KEY_BYTES], int.from_bytes(state[_KEY_BYTES:])


class Randomness(NamedTuple):
    keygen: bytes  # s ‖ seedSE ‖ z
    encaps: bytes  # u ‖ salt

    def of(self, operation: str) -> dict[str, bytes]:
        """As an input of that operation."""
        return {} if operation == "decaps" else {"randomness": getattr(self, operation)}


@cache
def known_seeds() -> tuple[bytes, ...]:
    """The seed of each record of an official file; they are the same for every set."""
    drbg = Drbg(bytes(range(SEED_BYTES)))
    return tuple(drbg.draw(SEED_BYTES) for _ in range(RECORDS))


@lru_cache
def seeded_randomness(parameter_set: str, seed: bytes) -> Randomness:
    """The two draws of the record with this seed."""
    sizes, drbg = names.parameter_set(parameter_set), Drbg(seed)
    return Randomness(drbg.draw(sizes.keygen_random_bytes), drbg.draw(sizes.encaps_random_bytes))


def known_randomness(parameter_set: str | _core.ParameterSet, record: int = 0) -> Randomness:
    """The two draws of an official record."""
    if not 0 <= record < RECORDS:
        raise InputError(f"there is no known-answer record {record}. Use 0 to {RECORDS - 1}.")
    return seeded_randomness(names.parameter_set(parameter_set).name, known_seeds()[record])
