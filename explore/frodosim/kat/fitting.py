"""Which parameter sets a section of records could belong to, going by its lengths."""

from frodosim import _core
from frodosim._core import ParameterSet
from frodosim.errors import InputError
from frodosim.kat.parsing import Record, Section
from frodosim.simulation.drbg import SEED_BYTES

DIGEST_BYTES = 16  # Botan keeps only this much SHAKE256 of pk, sk and ct
DIGESTED = ("pk", "sk", "ct")


def is_digested(record: Record) -> bool:
    return all(len(record.fields[field]) <= DIGEST_BYTES for field in DIGESTED)


def fitting_sets(section: Section) -> list[ParameterSet]:
    """Lengths give n, and whether there is a salt, but never whether A comes from AES or SHAKE."""
    sets = _core.parameter_sets()
    for record in section.records:
        fitting = [each for each in sets if not _wrong_lengths(record, each)]
        if not fitting:
            raise InputError(_misfit(record, sets, section.named))
        sets = fitting
    return sets


def _wrong_lengths(record: Record, sizes: ParameterSet) -> dict[str, int]:
    """The right length of each field that has another."""
    lengths = {"pk": sizes.pk_bytes, "sk": sizes.sk_bytes, "ct": sizes.ct_bytes}
    if is_digested(record):
        lengths = dict.fromkeys(DIGESTED, DIGEST_BYTES)
    lengths |= {"seed": SEED_BYTES, "ss": sizes.secret_bytes}
    return {field: size for field, size in lengths.items() if len(record.fields[field]) != size}


def _misfit(record: Record, sets: list[ParameterSet], named: ParameterSet | None) -> str:
    name = named.name if named else ""
    nearest = min(sets, key=lambda each: (len(_wrong_lengths(record, each)), each.name != name))
    wrong = _wrong_lengths(record, nearest)
    field, size = next(iter(wrong.items()))
    has = len(record.fields[field])
    fault = "is cut short, and fits no set" if len(wrong) == 1 and has < size else "fits no set"
    if len(sets) < len(_core.parameter_sets()):
        fault = fault.replace("fits no set", "does not fit the set of those before it")
    return (
        f"record {record.number} (line {record.line}) {fault}: its {field} has {has:,} bytes, "
        f"where {nearest.name} has {size:,}."
    )
