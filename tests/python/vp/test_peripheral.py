"""The peripheral, driven from Python as a driver would, and as a driver should not."""

import hashlib

import pytest

import frodosim
from frodosim.simulation.checked import run_checked
from frodosim.simulation.drbg import known_randomness
from frodosim.simulation.transfer import transfer_cycles
from frodosim.vp import BusError, Peripheral

SET = "FrodoKEM-640-AES"
# Far enough apart for any set, and each at the start of a page.
AT = {
    name: Peripheral.RAM + 0x11000 * i for i, name in enumerate(["RANDOM", "PK", "SK", "CT", "SS"])
}
RESULTS = {"keygen": ("pk", "sk"), "encaps": ("ct", "ss"), "decaps": ("ss",)}


@pytest.fixture(scope="module")
def known():
    return run_checked(frodosim.load_design("dls26-t16"), SET)


@pytest.fixture
def device():
    return Peripheral("dls26-t16")


def prepare(device, known, operation, **config):
    randomness = known_randomness(SET)
    inputs = {
        "keygen": {"RANDOM": randomness.keygen},
        "encaps": {"RANDOM": randomness.encaps, "PK": known["keygen"].pk},
        "decaps": {"SK": known["keygen"].sk, "CT": known["encaps"].ct},
        "load_key": {"SK": known["keygen"].sk},
    }[operation]
    for name, address in AT.items():
        device.write(f"{name}_ADDR", address)
        device.write_memory(address, inputs.get(name, b"").ljust(0x10000, b"\0"))
    device.write("CONFIG", **{"operation": operation, "set": SET} | config)


def start(device, known, operation, **config):
    prepare(device, known, operation, **config)
    device.write("COMMAND", start=1)


def is_right(device, known, operation):
    expected = {name: getattr(known[operation], name) for name in RESULTS[operation]}
    return device.fields("STATUS")["DONE"] == 1 and all(
        device.read_memory(AT[name.upper()], len(value) + 1) == value + b"\0"
        for name, value in expected.items()
    )


def still_works(device, known):
    start(device, known, "decaps")
    device.wait()
    return is_right(device, known, "decaps") and error(device) == "NONE"


def error(device):
    return device.fields("ERROR")["CODE"]


def test_it_says_what_it_is():
    knobs = {"supports.parameter_sets": ["FrodoKEM-976-AES"], "matrix.masked_decrypt": True}
    device = Peripheral(frodosim.load_design("dls26-t64", knobs))
    assert device.read("ID").to_bytes(4) == b"FROD"
    expected = {"SETS": 4, "MASKED": 1, "NONSTANDARD": 0, "IO": "BUFFERED", "LANES": 64, "LACKS": 0}
    assert device.fields("CAPABILITIES") == expected


@pytest.mark.parametrize("resolution", ["burst", "cycle", "clocked"])
@pytest.mark.parametrize("operation", RESULTS)
def test_an_operation_ends_in_its_last_cycle_and_not_before(known, operation, resolution):
    device = Peripheral("dls26-t16", resolution)
    device.write("IRQ_ENABLE", done=1)
    start(device, known, operation)
    transfer = transfer_cycles(device.design, SET, operation)
    device.advance(known[operation].cycles + transfer - 1)
    assert (device.fields("STATUS")["BUSY"], device.irq) == (1, False)
    assert device.read_memory(AT["SS"], 16) == bytes(16)
    device.advance(1)
    assert is_right(device, known, operation)
    assert device.irq
    assert device.read("COMPUTE_CYCLES") == known[operation].cycles
    assert device.read("TRANSFER_CYCLES") == transfer


def test_no_output_shows_while_the_datapath_works(device, known):
    start(device, known, "keygen")
    device.advance(4 + 16 + known["keygen"].cycles)  # 64 random bytes take one burst
    assert device.read("COMPUTE_CYCLES") == known["keygen"].cycles
    assert not any(device.read_memory(AT["PK"], 0x20000))


@pytest.mark.parametrize(
    ("width", "latency", "cycles"),
    # 19,888 + 9,752 bytes in and 16 out, as beats, and bursts of at most 256 beats and 4 KiB.
    [(32, 4, 7414 + 4 * 31), (32, 0, 7414), (1024, 1000, 156 + 77 + 1 + 1000 * (5 + 3 + 1))],
)
def test_transfers_follow_the_bus_knobs(known, width, latency, cycles):
    knobs = {"bus.width_bits": width, "bus.latency_cycles": latency}
    device = Peripheral(frodosim.load_design("dls26-t16", knobs))
    assert still_works(device, known)
    assert device.read("TRANSFER_CYCLES") == cycles == transfer_cycles(device.design, SET, "decaps")


def test_a_buffer_may_have_any_alignment_and_pays_for_the_words_and_pages_that_it_touches(
    device, known, monkeypatch
):
    for name, address in AT.items():
        monkeypatch.setitem(AT, name, address + 4095)
    assert still_works(device, known)
    # Each of the three buffers begins with a burst of one byte, and so touches one more word.
    assert device.read("TRANSFER_CYCLES") == 7414 + 3 + 4 * (31 + 3)


def test_an_event_waits_for_its_enable_and_is_cleared_by_a_one(device, known):
    assert still_works(device, known)
    assert not device.irq
    device.write("IRQ_ENABLE", done=1)
    device.write("IRQ_STATUS", error=1)
    assert device.irq
    device.write("IRQ_STATUS", done=1)
    assert (device.irq, device.read("IRQ_STATUS")) == (False, 0)


@pytest.mark.parametrize("source", ["keygen", "load_key"])
def test_a_held_key_decapsulates_again_and_again_and_stays_off_the_bus(device, known, source):
    start(device, known, source, held_key=1)
    device.wait()
    assert source == "load_key" or not any(device.read_memory(AT["SK"], 0x10000))
    for operation in ("decaps", "encaps", "decaps"):
        prepare(device, known, operation, held_key=1)
        device.write("SK_ADDR", 0)
        device.write("COMMAND", start=1)
        device.wait()
        assert is_right(device, known, operation)


def test_a_held_public_key_is_neither_fetched_nor_hashed_again(device, known):
    start(device, known, "encaps", keep_pk=1)
    device.wait()
    assert is_right(device, known, "encaps")
    for _ in range(2):
        prepare(device, known, "encaps", held_pk=1)
        device.write("PK_ADDR", 0)
        device.write("COMMAND", start=1)
        device.wait()
        assert is_right(device, known, "encaps")
    unhashed = known["encaps"].cycles - known["encaps"].phases["hash_pk"]
    assert device.read("COMPUTE_CYCLES") == unhashed < known["encaps"].cycles
    assert device.read("TRANSFER_CYCLES") == 12 + 2438 + 4 + 4 * 12  # RANDOM, CT and SS


@pytest.mark.parametrize("then", ["keygen", "encaps", "decaps", "load_key", "zeroize", "other set"])
def test_a_held_public_key_lasts_only_until_its_buffer_is_needed(device, known, then):
    start(device, known, "encaps", keep_pk=1)
    device.wait()
    assert device.fields("STATUS")["PK_HELD"]
    if then == "zeroize":
        device.write("COMMAND", zeroize=1)
    elif then != "other set":
        start(device, known, then)
        device.wait()
    start(device, known, "encaps", held_pk=1, set=1 if then == "other set" else SET)
    assert (error(device), device.fields("STATUS")["PK_HELD"]) == ("NO_KEY", then == "other set")


def test_a_damaged_ciphertext_gives_the_rejection_secret(device, known):
    damaged = bytes([known["encaps"].ct[0] ^ 1]) + known["encaps"].ct[1:]
    prepare(device, known, "decaps")
    device.write_memory(AT["CT"], damaged)
    device.write("COMMAND", start=1)
    device.wait()
    expected = hashlib.shake_128(damaged + known["keygen"].sk[:16]).digest(16)
    assert (device.read_memory(AT["SS"], 16), error(device)) == (expected, "NONE")


def test_a_start_while_busy_is_flagged_and_disturbs_nothing(device, known):
    start(device, known, "encaps")
    device.advance(50_000)
    device.write("CONFIG", operation="keygen", set="FrodoKEM-1344-SHAKE")
    device.write("CT_ADDR", 0)
    device.write("COMMAND", start=1)
    assert (error(device), device.fields("IRQ_STATUS")) == ("BUSY", {"DONE": 0, "ERROR": 1})
    device.wait()
    assert is_right(device, known, "encaps")
    assert still_works(device, known)


@pytest.mark.parametrize("chosen", [12, 15, "FrodoKEM-976-AES"])
def test_an_unknown_or_unsupported_set_starts_nothing(known, chosen):
    device = Peripheral(frodosim.load_design("dls26-t16", {"supports.parameter_sets": [SET]}))
    start(device, known, "keygen", set=chosen)
    assert (error(device), device.fields("STATUS")["BUSY"]) == ("BAD_SET", 0)
    assert still_works(device, known)


def test_a_held_key_serves_only_its_own_set(device, known):
    start(device, known, "load_key")
    device.wait()
    start(device, known, "decaps", held_key=1, set="FrodoKEM-640-SHAKE")
    assert (error(device), device.fields("STATUS")["KEY_HELD"]) == ("NO_KEY", 1)


def test_a_key_too_wide_for_the_multiplier_is_refused(known):
    device = Peripheral(frodosim.load_design("dls26-t16", {"matrix.multiplier_bits": 5}))
    prepare(device, known, "decaps")
    device.write_memory(AT["SK"] + 16 + 9616, (100).to_bytes(2, "little"))
    device.write("COMMAND", start=1)
    device.wait()
    assert error(device) == "BAD_KEY"
    assert still_works(device, known)


@pytest.mark.parametrize(
    ("access", "cause"),
    [
        (lambda device: device.read(0x44), "unmapped"),
        (lambda device: device.write(0xFFC, 1), "unmapped"),
        (lambda device: device.write(0x0E, 1), "misaligned"),
        (lambda device: device.write("STATUS", 1), "read-only"),
        (lambda device: device.write("COMMAND", 1, size=1), "not a 32-bit access"),
    ],
)
def test_a_bad_access_is_refused_and_changes_nothing(device, known, access, cause):
    before = device.read_memory(0x4000_0000, 0x44)
    with pytest.raises(BusError, match=cause):
        access(device)
    assert device.read_memory(0x4000_0000, 0x44) == before
    assert still_works(device, known)


@pytest.mark.parametrize(
    ("register", "address", "code", "failing_burst"),
    [
        ("PK_ADDR", 0, "DMA_READ", 0),
        ("PK_ADDR", 0x4000_0000, "DMA_READ", 0x4000_0000),
        ("PK_ADDR", 0xFFFF_FFF0, "DMA_READ", 0xFFFF_FFF0),
        ("CT_ADDR", 0x8040_0000 - 1500, "DMA_WRITE", 0x8040_0000),
    ],
)
def test_dma_outside_ram_ends_the_operation(device, known, register, address, code, failing_burst):
    prepare(device, known, "encaps")
    device.write(register, address)
    device.write("COMMAND", start=1)
    device.wait()
    assert (error(device), device.read("FAULT_ADDR")) == (code, failing_burst)
    assert device.read_memory(AT["SS"], 16) == bytes(16)
    assert still_works(device, known)


@pytest.mark.parametrize("cycles", [0, 1000, 100_000, -1], ids=["start", "in", "compute", "out"])
@pytest.mark.parametrize("how", ["abort", "zeroize", "reset"])
def test_ending_an_operation_midway(device, known, how, cycles):
    start(device, known, "load_key")
    device.wait()
    start(device, known, "decaps", held_key=1)
    device.advance(cycles % device_cycles(known))
    device.reset() if how == "reset" else device.write("COMMAND", **{how: 1})
    status = device.fields("STATUS")
    assert (status["BUSY"], status["DONE"], status["KEY_HELD"]) == (0, 0, how == "abort")
    assert error(device) == ("NONE" if how == "reset" else "ABORTED")
    assert device.wait() == 0
    assert device.read_memory(AT["SS"], 16) == bytes(16)
    start(device, known, "decaps", held_key=1)
    device.wait()
    assert is_right(device, known, "decaps") if how == "abort" else error(device) == "NO_KEY"
    assert still_works(device, known)


def device_cycles(known):
    """Of a decapsulation with a held key: 2,438 + 4 beats in 11 bursts."""
    return known["decaps"].cycles + 2442 + 4 * 11


def test_registers_and_debug_reads_do_not_depend_on_a_secret():
    def seen_by_an_observer(seed):
        device, seen = Peripheral(), []
        for name, address in AT.items():
            device.write(f"{name}_ADDR", address)
        device.write_memory(AT["RANDOM"], hashlib.shake_128(seed).digest(64))
        for operation in RESULTS:
            device.write("CONFIG", operation=operation, set=SET, held_key=1)
            device.write("COMMAND", start=1)
            for _ in range(50):
                device.advance(5000)
                seen += [device.read(offset) for offset in range(0, 0x44, 4)]
                seen.append(device.read_memory(0x4000_0000, 0x44))
        with pytest.raises(BusError):
            device.read_memory(0x4000_0044, 1)
        return seen, device.read_memory(AT["SS"], 16)

    (one, secret), (other, other_secret) = seen_by_an_observer(b"a"), seen_by_an_observer(b"b")
    assert one == other
    assert secret != other_secret


def test_each_injected_fault_strikes_one_operation(device, known):
    device.write("IRQ_ENABLE", done=1, error=1)
    outcomes = []
    for fault in ("dma-error", "lost-interrupt", "hang"):
        device.inject(fault)
        start(device, known, "decaps")
        device.advance(1_000_000)
        outcomes.append((error(device), device.irq, device.fields("STATUS")["BUSY"]))
        device.write("COMMAND", abort=1)
        device.write("IRQ_STATUS", done=1, error=1)
    assert outcomes == [("DMA_READ", True, 0), ("NONE", False, 0), ("NONE", False, 1)]
    assert still_works(device, known)
    assert device.irq


def test_a_spurious_interrupt_has_no_cause_and_ends_when_firmware_looks(device, known):
    device.write("IRQ_ENABLE", done=1)
    device.inject("spurious-interrupt")
    start(device, known, "decaps")
    assert (device.irq, device.read("IRQ_STATUS"), device.irq) == (True, 0, False)
    device.wait()
    assert (device.irq, error(device)) == (True, "NONE")


@pytest.mark.parametrize(("command", "code"), [("abort", "NONE"), ("zeroize", "ABORTED")])
def test_an_operation_that_ignores_abort_still_obeys_zeroize(device, known, command, code):
    device.inject("ignored-abort@1")
    start(device, known, "decaps")
    device.write("COMMAND", **{command: 1})
    assert device.fields("STATUS")["BUSY"] == (command == "abort")
    device.wait()
    assert error(device) == code


def test_a_mistyped_name_gets_a_suggestion(device):
    with pytest.raises(frodosim.InputError, match="Did you mean STATUS"):
        device.read("STATS")
    with pytest.raises(frodosim.InputError, match="Did you mean DECAPS"):
        device.write("CONFIG", operation="decap")
