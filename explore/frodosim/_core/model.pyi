"""The SystemC model. Spans of cycles are half-open: `begin` is in them and `end` is not."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

KnobValue = bool | int | str | list[str]

OPERATIONS: tuple[str, ...]
PHASES: tuple[str, ...]
STALLS: dict[str, str]  # reason: meaning
ASSUMPTIONS: dict[str, str]  # the kinds of note that a report must mark, with their headings
MODEL_DIGEST: str  # of the model's sources, so that stored results can tell a changed model

class DesignError(ValueError):
    knobs: tuple[str, ...]  # the offending one, then those that it clashes with

class InputError(ValueError): ...
class SimulationError(RuntimeError): ...

class ParameterSet:
    name: str
    n: int
    log_q: int
    message_bits: int
    uses_aes: bool
    salted: bool
    hash_rate_bytes: int
    secret_bytes: int
    salt_bytes: int
    seed_se_bytes: int
    pk_bytes: int
    sk_bytes: int
    ct_bytes: int
    keygen_random_bytes: int
    encaps_random_bytes: int
    cdf: list[int]

def parameter_sets() -> list[ParameterSet]: ...
def find_parameter_set(name: str) -> ParameterSet: ...
def aes256_encrypt(key: bytes, blocks: bytes) -> bytes: ...
def keep_results(on: bool) -> None:
    """While on, this process makes SHAKE's A once for each seed. No byte and no cycle changes."""

class Built:
    """What a dataflow's reference RTL builds of one knob."""

    parameter: str  # of the top module, or empty
    values: list[KnobValue]  # empty for all that the knob may be
    divides_lanes: bool  # once capped at matrix.lanes, it must divide them

    def derived(self, design: Design) -> dict[str, int]:
        """The parameters that follow from it together with other knobs."""

class Knob:
    name: str
    kind: Literal["integer", "boolean", "choice", "sets", "operations"]
    default: KnobValue
    values: str  # what it may be, in words
    allows_auto: bool
    minimum: int
    maximum: int
    choices: list[int | str]  # empty where any integer from minimum to maximum will do
    meaning: str
    source: str  # of the default, where that is calibrated; else empty
    dataflows: dict[str, Built]  # those to which it applies

def knobs() -> list[Knob]: ...

class Note:
    knob: str
    kind: str  # one of ASSUMPTIONS, or capped or unused
    text: str

class Memory:
    name: str
    width_bits: int
    element_bits: int
    depth: int
    ports: int  # accesses in a cycle, of which at most
    read_ports: int  # so many read,
    write_ports: int  # and so many write
    # As the RTL builds it: `banks` equal RAMs side by side, which share `width_bits`.
    banks: int
    built_depth: int  # more than `depth` where each row must start a word
    strobes: int  # write enables of one bank
    read_bits: int  # the low bits of an element that any reader uses; 0 if there is no reader
    role: Literal["rows", "secret", "result", "working", "io"]

    def word_elements(self, lanes: int) -> int:
        """In the logs and dumps of an operation that uses so many lanes."""

class Hardware:
    """What a design builds, once its caps and its supported sets are applied."""

    adder_levels: int
    block_cycles: int
    hash_block_cycles: int  # of the core that hashes and samples
    hash_core: int  # which of the SHAKE cores that is
    units: list[str]  # those built, of mover, codec, comparator, adder, masking and dma
    shake_cores: int  # with the hash core, where that is separate
    aes_cores: int
    trivium_cores: int
    distributor_bits: list[int]  # the shift register of each distributor
    sampler_lanes: int
    small_product_lanes: int
    largest_n: int
    shake_rows: bool  # whether SHAKE makes A for any set
    word: int  # elements: the lanes, or an array's k
    stages: int  # an array's m
    memories: list[Memory]

class Design:
    """Checked knobs. Those not given have their defaults."""

    def __init__(self, knobs: Mapping[str, object]) -> None: ...
    def values(self) -> dict[str, KnobValue]: ...
    def in_effect(self) -> Design: ...
    def hardware(self) -> Hardware: ...
    def notes(self, parameter_set: str | None = None) -> list[Note]: ...

class Step:
    name: str
    unit: str
    phase: str
    begin: int
    end: int
    reads: list[str]  # the memories that it accessed
    writes: list[str]

class WordLog(TypedDict):
    """The words that went into, or came out of, one memory: a row each, in order of time."""

    cycle: NDArray[np.int32]
    address: NDArray[np.int32]
    first_lane: NDArray[np.int32]
    lanes: NDArray[np.int32]  # how many were accessed
    lane_step: NDArray[np.int32]  # from one of them to the next
    data: NDArray[np.uint16]  # a column for each lane of a word; 0 in those not accessed

class Snapshot:
    """The memories at the end of a phase. An element that was never written is -1."""

    phase: str
    cycle: int
    memories: dict[str, Sequence[int]]

class Outcome:
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes
    cycles: int
    mac_cycles: int
    phases: dict[str, int]
    stalls: dict[str, int]
    phase_mac_cycles: dict[str, int]
    busy: dict[str, int]  # cycles, by block
    accesses: dict[str, tuple[int, int]]  # reads and writes, by memory
    io_accesses: dict[str, tuple[int, int]]  # words read to unload outputs, and written as inputs
    # With memory.io = "external": each burst's begin, end, memory, whether it writes, its first
    # element and how many it has.
    traffic: list[tuple[int, int, str, bool, int, int]]
    # With "streamed": the same for each span of a stream, in bytes of randomness, pk, sk, ct or ss.
    streams: list[tuple[int, int, str, bool, int, int]]
    # In use for this operation, and so the elements in a memory word; but an io memory has at
    # least 8, and e_double_prime exactly 8.
    lanes: int
    # An array counts these two for a group of rows.
    row_make_cycles: int  # for one core to make a row of A, less its waits for the row store
    row_use_cycles: int  # for the multiplier to use one, with its gap
    steps: list[Step]
    phase_spans: list[tuple[int, int, str]]
    # With `tracks`: (begin, end, value) by signal. A block's own name is its busy signal; others
    # are CORE.valid, distributorN.ready, matrix.ready, and for row_bufferN or row_fifo, .valid,
    # .fill and .read (whose value is the row). An array has shake0.valid, input.ready and
    # output.valid.
    tracks: dict[str, list[tuple[int, int, int]]]
    stall_spans: list[tuple[int, int, str]]  # with `tracks`
    # With `accesses`: by memory, native int32 records of (cycle, word address, 1 for a write).
    access_log: dict[str, bytes]
    write_log: dict[str, WordLog]  # with `words`, by memory; an array's stream is "output"
    read_log: dict[str, WordLog]  # with `words` and `accesses`
    # With `golden`.
    snapshots: list[Snapshot]  # the first has the phase "start"
    matrix_a: bytes  # row-major LE16, as the multiplier read it, without padding
    registers: dict[str, bytes]

class Simulator:
    """One accelerator in a SystemC context of its own. Sets and operations vary by run."""

    def __init__(self, design: Design, resolution: str = "burst") -> None: ...
    def run(
        self,
        parameter_set: str,
        operation: str,
        *,
        randomness: bytes = b"",
        pk: bytes = b"",
        sk: bytes = b"",
        ct: bytes = b"",
        mask_seed: int = 0,
        tracks: bool = False,
        accesses: bool = False,
        golden: bool = False,
        window: tuple[int, int] | None = None,
        words: bool = False,
    ) -> Outcome: ...
