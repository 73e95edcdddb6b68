"""The peripheral with two sets of buffers, with none, and with fewer operations."""

import pytest

import frodosim
from frodosim.simulation.checked import run_checked
from frodosim.simulation.drbg import known_randomness
from frodosim.simulation.transfer import transfer_cycles
from frodosim.vp import Peripheral

SET = "FrodoKEM-640-AES"
BUFFERS = ["RANDOM", "PK", "SK", "CT", "SS"]
RESULTS = {"keygen": ("pk", "sk"), "encaps": ("ct", "ss"), "decaps": ("ss",)}


def device_with(knobs, resolution="burst"):
    return Peripheral(frodosim.load_design("dls26-t32", knobs), resolution)


class Job:
    """An operation on a known answer, in a part of RAM that is that record's own."""

    def __init__(self, device, operation, record=0, name=SET):
        self.device, self.operation, self.name = device, operation, name
        self.known = known = run_checked("dls26-t32", name, count=record)
        self.at = {b: device.RAM + 0x10000 * (5 * record + i) for i, b in enumerate(BUFFERS)}
        randomness = known_randomness(name, record)
        inputs = {
            "keygen": {"RANDOM": randomness.keygen},
            "encaps": {"RANDOM": randomness.encaps, "PK": known["keygen"].pk},
            "decaps": {"SK": known["keygen"].sk, "CT": known["encaps"].ct},
        }
        for buffer, data in inputs[operation].items():
            device.write_memory(self.at[buffer], data)

    def start(self, **config):
        for buffer, address in self.at.items():
            self.device.write(f"{buffer}_ADDR", address)
        self.device.write("CONFIG", **{"operation": self.operation, "set": self.name} | config)
        self.device.write("COMMAND", start=1)
        return self

    def is_right(self):
        wanted = {b: getattr(self.known[self.operation], b) for b in RESULTS[self.operation]}
        return all(
            self.device.read_memory(self.at[buffer.upper()], len(value) + 1) == value + b"\0"
            for buffer, value in wanted.items()
        )


def state(device):
    status = device.fields("STATUS")
    return status["BUSY"] + status["QUEUED"], status["DONE"], device.fields("ERROR")["CODE"]


def test_a_queued_operation_ends_only_its_compute_time_after_the_first():
    device = device_with({"memory.io": "double"})
    first, second = (Job(device, "encaps", record).start(queue=1) for record in (0, 1))
    computing = first.known["encaps"].cycles
    device.advance(computing + transfer_cycles(device.design, SET, "encaps"))
    assert (state(device), first.is_right(), second.is_right()) == ((1, 1, "NONE"), True, False)
    device.write("IRQ_STATUS", done=1)
    assert device.wait() == computing
    assert (state(device), second.is_right()) == ((0, 1, "NONE"), True)


def test_each_result_waits_until_the_one_before_has_been_read():
    device = device_with({"memory.io": "double"})
    good, bad = Job(device, "keygen").start(queue=1), Job(device, "decaps", 1)
    bad.at["CT"] = 0
    bad.start(queue=1)
    device.advance(20_000)
    assert state(device) == (2, 0, "NONE")
    device.wait()
    assert (state(device), good.is_right()) == ((1, 1, "NONE"), True)
    device.write("IRQ_STATUS", done=1)
    assert state(device) == (0, 0, "DMA_READ")


@pytest.mark.parametrize(
    ("io", "queue", "ahead"), [("double", 1, 2), ("double", 0, 1), ("buffered", 1, 1)]
)
def test_a_start_with_no_place_to_queue_is_refused(io, queue, ahead):
    device = device_with({"memory.io": io})
    for record in range(ahead + 1):
        Job(device, "encaps", record).start(queue=queue)
    assert state(device) == (ahead, 0, "BUSY")


def test_abort_ends_both_operations():
    device = device_with({"memory.io": "double"})
    jobs = [Job(device, "decaps", record).start(queue=1) for record in (0, 1)]
    device.advance(50_000)
    device.write("COMMAND", abort=1)
    assert (state(device), device.wait()) == ((0, 0, "ABORTED"), 0)
    assert not any(job.is_right() for job in jobs)


@pytest.mark.parametrize("operation", RESULTS)
@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        (SET, {}),
        ("eFrodoKEM-976-AES", {"schedule.s_rows_per_pass": 2}),
        (SET, {"matrix.lanes": 21}),
    ],
)
def test_with_no_buffers_the_bytes_are_right_and_the_counters_add_up(operation, name, knobs):
    device = device_with({"memory.io": "external"} | knobs)
    job = Job(device, operation, name=name).start()
    taken = device.wait()
    assert (state(device), job.is_right()) == ((0, 1, "NONE"), True)
    computed = run_checked(device.design, name, [operation])[operation].cycles
    assert device.read("COMPUTE_CYCLES") == computed == taken - device.read("TRANSFER_CYCLES")
    assert 0 <= taken - computed - transfer_cycles(device.design, name, operation) < 200


def test_with_no_buffers_data_move_when_the_datapath_needs_them():
    device = device_with({"memory.io": "external"})
    keygen = Job(device, "keygen").start()
    device.advance(50_000)  # S has been sampled, and B is half made
    sk, s_at = keygen.known["keygen"].sk, 16 + 9616
    assert device.read_memory(keygen.at["SK"], 19888)[:-16] == bytes(s_at) + sk[s_at:-16]
    device.wait()

    decaps = Job(device, "decaps", 1)
    b_at = decaps.at["SK"] + 32
    b = device.read_memory(b_at, 9600)
    device.write_memory(b_at, bytes(9600))
    decaps.start()
    device.advance(50_000)  # S'B comes after S'A, so it is not too late for B
    device.write_memory(b_at, b)
    device.wait()
    assert decaps.is_right()


@pytest.mark.parametrize(
    ("knobs", "lacks", "config"),
    [
        ({"supports.operations": ["encaps"]}, 0b1101, {"operation": "decaps"}),
        ({"supports.operations": ["encaps"]}, 0b1101, {"operation": "load_key"}),
        ({"memory.io": "external"}, 0b1000, {"operation": "keygen", "held_key": 1}),
        ({"memory.io": "external"}, 0b1000, {"keep_pk": 1}),
    ],
)
def test_what_a_design_lacks_starts_nothing(knobs, lacks, config):
    device = device_with(knobs)
    job = Job(device, "encaps").start(**config)
    assert (device.fields("CAPABILITIES")["LACKS"], state(device)) == (lacks, (0, 0, "UNSUPPORTED"))
    job.start(held_key=1)  # which means nothing to ENCAPS
    device.wait()
    assert job.is_right()


@pytest.mark.parametrize("operation", RESULTS)
@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        (SET, {}),
        ("eFrodoKEM-976-SHAKE", {"bus.width_bits": 32, "bus.latency_cycles": 40}),
        (SET, {"matrix.lanes": 16, "memory.io": "double"}),
    ],
)
def test_a_streamed_engine_gives_the_right_bytes_and_its_counters_add_up(operation, name, knobs):
    device = Peripheral(frodosim.load_design("array-t64", knobs))
    job = Job(device, operation, name=name).start()
    taken = device.wait()
    assert (state(device), job.is_right()) == ((0, 1, "NONE"), True)
    computed = run_checked(device.design, name, [operation])[operation].cycles
    transfers = transfer_cycles(device.design, name, operation)
    assert (device.read("COMPUTE_CYCLES"), device.read("TRANSFER_CYCLES")) == (computed, transfers)
    assert taken == computed + transfers


def test_a_streamed_engine_has_done_with_the_ciphertext_once_it_has_read_it():
    device = Peripheral("array-t64")
    job = Job(device, "decaps").start()
    device.advance(2_000)
    device.write_memory(job.at["CT"], bytes(9752))
    device.wait()
    assert job.is_right()


def test_a_streamed_key_may_be_written_over_its_randomness():
    device = Peripheral("array-t64")
    job = Job(device, "keygen")
    in_s = job.at["SK"] + 16 + 9616
    device.write_memory(in_s, device.read_memory(job.at["RANDOM"], 64))
    device.write("RANDOM_ADDR", in_s)
    device.write("CONFIG", operation="keygen", set=SET)
    device.write("PK_ADDR", job.at["PK"])
    device.write("SK_ADDR", job.at["SK"])
    device.write("COMMAND", start=1)
    device.wait()
    assert job.is_right()


@pytest.mark.parametrize("operation", RESULTS)
@pytest.mark.parametrize(
    ("fault", "error"), [("dma-error", "DMA_READ"), ("dma-write-error", "DMA_WRITE")]
)
def test_faults_of_the_dma_strike_a_streamed_engine(operation, fault, error):
    device = Peripheral("array-t64")
    device.inject(fault)
    job = Job(device, operation).start()
    device.wait()
    assert state(device) == (0, 0, error)
    job.start()
    device.wait()
    assert job.is_right()


def test_a_streamed_engine_holds_no_key_and_gives_no_secret_for_a_refused_one():
    device = Peripheral("array-t64")
    assert device.fields("CAPABILITIES")["LACKS"] == 0b1000
    job = Job(device, "decaps").start(held_key=1)
    assert state(device) == (0, 0, "UNSUPPORTED")
    device.write_memory(job.at["SK"] + 16 + 9616, bytes([13, 0]))
    job.start()
    device.wait()
    assert (state(device), device.read_memory(job.at["SS"], 16)) == ((0, 0, "BAD_KEY"), bytes(16))


@pytest.mark.parametrize("latency", [0, 4, 10])
@pytest.mark.parametrize("operation", RESULTS)
def test_a_streamed_engine_hides_all_of_its_transfers_but_the_first_and_last(operation, latency):
    """2L + 11 + t, of docs/peripheral.md. The last output is two beats."""
    device = Peripheral(frodosim.load_design("array-t64", {"bus.latency_cycles": latency}))
    Job(device, operation).start()
    device.wait()
    assert device.read("TRANSFER_CYCLES") == 2 * latency + 11 + 2


def test_a_streamed_engine_takes_time_to_wipe_and_a_start_waits_for_it():
    device = Peripheral("array-t64")
    device.write("COMMAND", zeroize=1)
    device.advance((1344 + 272) // 4 + 23 - 1)
    assert device.fields("STATUS")["WIPING"]
    device.advance(1)
    assert device.read("STATUS") == 0

    device.write("COMMAND", zeroize=1)
    job = Job(device, "encaps").start()
    device.wait()
    assert job.is_right() and device.read("TRANSFER_CYCLES") == 427 + 1 + 21
