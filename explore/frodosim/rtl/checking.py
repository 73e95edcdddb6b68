"""Lock-step: one operation on the model and on RTL, compared write by write."""

from collections.abc import Callable, Iterable

from frodosim.design import DEFAULT_SET, Design
from frodosim.design.names import one_or_many
from frodosim.errors import CheckError, InputError
from frodosim.files import StrPath
from frodosim.rtl import verilator
from frodosim.rtl.comparison import Comparison
from frodosim.rtl.log_reader import read_log, read_plain
from frodosim.rtl.sources import design_sources, folder_sources, known_trial
from frodosim.rtl.verdict import Verdict
from frodosim.simulation.trial import Trial


def lockstep(
    design: Design | StrPath,
    log: StrPath | None = None,
    parameter_set: str = DEFAULT_SET,
    operation: str = "encaps",
    record: int = 0,
    *,
    rtl: StrPath | None = None,
    order_only: bool = False,
    ignore: Iterable[str] = (),
    mod_q: bool = False,
) -> Verdict:
    """Holds a write log against the model's run on known answer number `record`.

    With no `log`, Verilator runs the reference RTL, or the copy of it in the folder `rtl`.
    `order_only` compares each memory's writes in order and not in time. `ignore` names memories to
    leave out, and `mod_q` compares only the bits of a lane that are below q.
    """
    trial = known_trial(design, parameter_set, operation, record)
    return check_trial(trial, log, rtl=rtl, order_only=order_only, ignore=ignore, mod_q=mod_q)


def check_trial(
    trial: Trial,
    log: StrPath | None = None,
    *,
    rtl: StrPath | None = None,
    order_only: bool = False,
    ignore: Iterable[str] = (),
    mod_q: bool = False,
    announce: Callable[[str], object] = len,
) -> Verdict:
    """As `lockstep`, on any inputs."""
    if log is not None and rtl is not None:
        raise InputError("give a log or a folder of RTL to run, not both.")
    ignored = [name.strip().lower() for name in one_or_many(ignore)] if ignore else []
    comparison = Comparison(trial, order_only=order_only, ignore=ignored, mod_q=mod_q)
    if log is not None:
        comparison.add(read_log(log, comparison.lanes, comparison.notes))
        return comparison.verdict()

    sources = design_sources(trial.design) if rtl is None else folder_sources(rtl)
    run = verilator.Run(verilator.build(sources, announce), trial)
    unread = None
    with run.log() as stream:
        try:
            comparison.add(read_plain(stream, comparison.lanes))
        except InputError as error:
            unread = error
    if unread:
        said = f" The testbench says: {run.failure}" if run.failure else ""
        raise CheckError(f"{trial.title}: {unread}{said}")
    return comparison.verdict(run.failure)
