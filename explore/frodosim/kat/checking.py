"""Holds a user's known-answer file against the model, record by record."""

import hashlib
from typing import NamedTuple

from frodosim._core import ParameterSet
from frodosim.design import Design, names
from frodosim.errors import InputError, line_note, located
from frodosim.files import StrPath, read_text
from frodosim.files.arguments import as_whole
from frodosim.files.progress import track
from frodosim.kat.answers import answer, standard_design
from frodosim.kat.fitting import DIGEST_BYTES, DIGESTED, fitting_sets, is_digested
from frodosim.kat.parsing import Record, Section, parse
from frodosim.simulation.accelerator import Accelerator
from frodosim.simulation.checked import outputs

_RECORDS_TO_TELL_A_SET = 3


class Mismatch(NamedTuple):
    parameter_set: str
    record: int
    field: str
    byte: int  # the first that differs, from 0
    in_file: int
    in_model: int
    digested: bool  # the file holds only a digest of the field, and `byte` is a place in that


class CheckedFile(NamedTuple):
    records: dict[str, int]  # how many were checked, by parameter set
    mismatches: list[Mismatch]
    notes: list[str]

    @property
    def passed(self) -> bool:
        return not self.mismatches


def check_file(
    design: Design | StrPath,
    path: StrPath,
    parameter_set: str | ParameterSet | None = None,
    count: int | None = None,
    resolution: str = "burst",
    progress: bool = False,
) -> CheckedFile:
    """Runs each record's seed through the model, and compares pk, sk, ct and ss.

    `parameter_set` picks that set's records, and `count` the first few of each set. A file that
    has no records, is cut short or fits no set raises InputError.
    """
    design = standard_design(design)
    wanted = None if parameter_set is None else names.parameter_set(parameter_set).name
    count = None if count is None else as_whole(count, "the count", 1)
    text = read_text(path)
    notes: list[str] = []
    work: dict[str, list[Record]] = {}
    skipped: list[int] = []
    with located(path):
        for section in parse(text, skipped.append):
            name = _identify(section, wanted, notes).name
            work.setdefault(name, []).extend(section.records)
        if wanted and wanted not in work:
            raise InputError(f"it has records of {', '.join(work)}, and none of {wanted}.")

    if skipped:
        notes.append(line_note(skipped, "skipped as a title or a comment, though it holds data."))
    found = sum(map(len, work.values()))
    work = {name: records[:count] for name, records in work.items() if wanted in (None, name)}
    if left_out := found - sum(map(len, work.values())):
        notes.append(f"Skipped {left_out:,} of the file's {found:,} records, as asked.")
    accelerators = {name: Accelerator(design, name, resolution) for name in work}
    pairs = [(accelerators[name], record) for name in work for record in work[name]]
    if any(is_digested(record) for _, record in pairs):
        notes.append(f"pk, sk and ct are compared as {DIGEST_BYTES} bytes of their SHAKE256.")
    mismatches = [m for pair in track(pairs, "kat", enabled=progress) for m in _compare(*pair)]
    counts = {name: len(records) for name, records in work.items()}
    return CheckedFile(counts, mismatches, list(dict.fromkeys(notes)))


def _identify(section: Section, wanted: str | None, notes: list[str]) -> ParameterSet:
    """A header is taken at its word, but for the salt, which the official ones do not state."""
    sets, named = fitting_sets(section), section.named
    if named:
        meant = [each for each in sets if each.name in (named.name, f"e{named.name}")]
        if not meant:
            raise InputError(
                f"its header says {named.name}, but its lengths fit only "
                f"{' and '.join(each.name for each in sets)}."
            )
        found = meant[0] if len(meant) == 1 else _likeliest(section, meant, named.name)
        if (best := _likeliest(section, sets, found.name)).name != found.name:
            notes.append(f"Its header says {named.name}, but its bytes are right for {best.name}.")
    else:
        found = _likeliest(section, sets, wanted)
        notes.append(f"The file does not name its set. It is taken as {found.name}, the best fit.")
    if not found.salted and not (named and named.name == found.name):
        notes.append(
            "Its ciphertexts have no salt, so it is eFrodoKEM. The official eFrodoKEM files, and "
            "those of Round 3, which was the same scheme, call it FrodoKEM."
        )
    return found


def _likeliest(section: Section, sets: list[ParameterSet], preferred: str | None) -> ParameterSet:
    """The set under which most fields are right. Any standard design can tell."""
    wrong = dict.fromkeys((each.name for each in sets), 0)
    for each in sorted(sets, key=lambda each: each.name != preferred):
        accelerator = Accelerator("dls26-t16", each)
        for record in section.records[:_RECORDS_TO_TELL_A_SET]:
            wrong[each.name] += len(_compare(accelerator, record))
        if wrong[each.name] == 0:
            return each
    return min(sets, key=lambda each: (wrong[each.name], each.name != preferred))


def _compare(accelerator: Accelerator, record: Record) -> list[Mismatch]:
    name, mismatches = accelerator.parameter_set.name, []
    for field, ours in outputs(*answer(accelerator, record.fields["seed"]).values()).items():
        digested = field in DIGESTED and is_digested(record)
        if digested:
            ours = hashlib.shake_256(ours).digest(DIGEST_BYTES)
        if (theirs := record.fields[field]) != ours:
            at = next(i for i in range(len(ours)) if theirs[i] != ours[i])
            mismatches.append(
                Mismatch(name, record.number, field, at, theirs[at], ours[at], digested)
            )
    return mismatches
