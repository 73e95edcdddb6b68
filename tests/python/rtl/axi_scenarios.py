"""What frodo_axi must do on a bus that stalls and refuses. test_axi.py runs these under cocotb."""

import pickle
from pathlib import Path

import cocotb
from axi_board import (
    ABORT,
    ADDRESS_OF,
    BLANK,
    BUSY,
    CAPABILITIES,
    COMMAND,
    CONFIG,
    DONE,
    ERROR,
    FAILED,
    FAULT_ADDR,
    ID,
    IRQ_ENABLE,
    IRQ_STATUS,
    PERIOD,
    START,
    STATUS,
    WIPING,
    ZEROIZE,
    Board,
)
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiResp

# For each operation, two cases that share the matrix A and no secret.
GIVEN = pickle.loads(Path("given.pickle").read_bytes())
KEYGEN, ENCAPS, DECAPS = (GIVEN[name][0] for name in ("keygen", "encaps", "decaps"))
CODES = ["NONE", "BUSY", "BAD_SET", "NO_KEY", "BAD_KEY", "DMA_READ", "DMA_WRITE", "ABORTED"]
CODES += ["UNSUPPORTED"]

scenario = cocotb.test(timeout_time=PERIOD * 100_000)  # the cycles that Python sees


def places(skew):
    """Each buffer starts a few bytes below a 4 KiB boundary, and no two are aligned alike."""
    return {name: 0x8001_0FF0 + (i << 16) + (skew + i) % 16 for i, name in enumerate(ADDRESS_OF)}


async def fresh(dut):
    board = Board(dut)
    await board.reset()
    return board


def expected_writes(case, at):
    return {
        address: byte
        for name, data in case["outputs"].items()
        for address, byte in enumerate(data, at[name])
    }


def check_partly_written(board, case, at):
    right = expected_writes(case, at)
    assert all(right.get(each) == board.memory.bytes[each] for each in board.memory.written)


async def check_complete(board, case, at):
    assert CODES[await board.ended()] == "NONE"
    assert (await board.read(STATUS), await board.read(IRQ_STATUS)) == (DONE, 1)
    check_partly_written(board, case, at)
    assert sorted(board.memory.written) == sorted(expected_writes(case, at))
    # An input is read once, but for a word at each end of a segment.
    read = sum(beats * size for _, beats, size in board.bursts["ar"])
    assert 0 <= read - sum(map(len, case["inputs"].values())) <= 4 * 8


async def check_forgets(board, cases, run, forget):
    """Runs two cases on one schedule of stalls. A bit that then differs would tell of a secret."""
    after = []
    for case in cases:
        await board.reset()
        await board.wiped()
        board.replay_stalls()
        await run(case)
        await forget()
        await board.wiped()
        after.append(await board.state())
    assert [name for name in after[0] if after[0][name] != after[1][name]] == []


async def check_operation(dut, name, skew):
    board, at = await fresh(dut), places(skew)
    states = []

    async def run(case):
        await board.start(case, at)
        await check_complete(board, case, at)
        states.append(await board.state())

    await check_forgets(board, GIVEN[name], run, lambda: board.write(COMMAND, ZEROIZE))
    assert await board.read(STATUS) == DONE
    # The scan does see secrets where they are.
    differing = " ".join(each for each in states[0] if states[0][each] != states[1][each])
    for part in ("engine.s.ram", "engine.sums.ram", "engine.generator", "strings.words"):
        assert part in differing
    assert "reader.fifo.words" in differing or name == "decaps"
    assert "writer.fifo.words" in differing


@scenario
async def key_generation_is_right_and_zeroize_leaves_no_secret(dut):
    await check_operation(dut, "keygen", 5)


@scenario
async def encapsulation_is_right_and_zeroize_leaves_no_secret(dut):
    await check_operation(dut, "encaps", 11)


@scenario
async def decapsulation_is_right_and_zeroize_leaves_no_secret(dut):
    await check_operation(dut, "decaps", 2)


@scenario
async def an_operation_cut_short_leaves_no_secret(dut):
    board = await fresh(dut)
    for name, cycles, command in [
        ("keygen", 40, ZEROIZE),  # seedSE is on its way to the hash
        ("keygen", 700, ZEROIZE),  # S is on its way to memory
        ("keygen", 700, None),  # a reset
        ("keygen", 5000, ABORT),  # in the product
        ("decaps", 3200, ZEROIZE),  # S is on its way in
        ("encaps", 4600, ZEROIZE),  # in S'B
    ]:

        async def run(case, cycles=cycles):
            await board.start(case, places(3))
            await ClockCycles(dut.aclk, cycles)

        def forget(command=command):
            return board.write(COMMAND, command) if command else board.reset()

        await check_forgets(board, GIVEN[name], run, forget)
        assert CODES[await board.read(ERROR)] == ("ABORTED" if command else "NONE")


@scenario
async def only_whole_registers_can_be_accessed(dut):
    board = await fresh(dut)
    assert await board.read(ID) == int.from_bytes(b"FROD")
    assert await board.read(CAPABILITIES) == GIVEN["capabilities"]
    assert await board.read(COMMAND) == 0
    await board.write(CONFIG, 0xFFFF_FFFF)
    for address, length in [(CONFIG, 1), (CONFIG + 2, 2), (STATUS, 4), (0x44, 4), (0xFFC, 4)]:
        assert (await board.host.write(address, bytes(length))).resp == AxiResp.SLVERR
    for address, length in [(CONFIG + 1, 1), (0x44, 4), (0x80C, 4)]:
        assert (await board.host.read(address, length)).resp == AxiResp.SLVERR
    assert await board.read(CONFIG) == 0xFF3


@scenario
async def registers_bear_stalls_and_overlapping_accesses(dut):
    board = await fresh(dut)
    writer, reader = board.host.write_if, board.host.read_if
    for channel in (writer.aw_channel, writer.w_channel, writer.b_channel, reader.r_channel):
        channel.set_pause_generator(iter(lambda: board.random.random() < 0.6, None))

    async def exercise(register):
        for _ in range(20):
            value = board.random.getrandbits(32)
            await board.write(register, value)
            assert await board.read(register) == value

    for task in [cocotb.start_soon(exercise(each)) for each in ADDRESS_OF.values()]:
        await task


@scenario
async def a_start_that_cannot_work_is_refused(dut):
    board, good = await fresh(dut), KEYGEN["set"] << 4
    await board.wiped()
    for config, code in [
        (2 << 4, "BAD_SET"),
        (7 << 4, "BAD_SET"),  # the engine could, but the design leaves it out
        (15 << 4, "BAD_SET"),
        (good | 3, "UNSUPPORTED"),
        (good | 2 | 1 << 8, "UNSUPPORTED"),
        (good | 1 | 1 << 9, "UNSUPPORTED"),
        (good | 1 | 1 << 10, "UNSUPPORTED"),
    ]:
        await board.write(IRQ_ENABLE, 1)
        await board.write(CONFIG, config)
        await board.write(COMMAND, START)
        assert (CODES[await board.read(ERROR)], await board.read(STATUS)) == (code, FAILED)
        assert not dut.irq.value
        await board.write(IRQ_ENABLE, 2)
        assert dut.irq.value
        await board.write(IRQ_STATUS, 2)
        assert not dut.irq.value
    assert board.bursts == {"ar": [], "aw": []}


@scenario
async def a_refused_read_writes_nothing(dut):
    board, at = await fresh(dut), places(4)
    for case, name, byte in [(KEYGEN, "randomness", 63), (ENCAPS, "pk", 0), (DECAPS, "ct", 300)]:
        board.memory.refused = range(at[name] + byte, at[name] + byte + 1)
        await board.start(case, at)
        assert CODES[await board.ended()] == "DMA_READ"
        begun = [address for address, _, _ in board.bursts["ar"] if address <= at[name] + byte]
        assert await board.read(FAULT_ADDR) in begun[-2:]  # a wide bus reads a whole word
        assert board.bursts["aw"] == []


@scenario
async def a_refused_write_names_its_burst(dut):
    board, at = await fresh(dut), places(7)
    first = at["sk"] + 16 + 9616 + 500  # S is written first
    board.memory.refused = range(first, first + 1000)
    await board.start(KEYGEN, at)
    assert CODES[await board.ended()] == "DMA_WRITE"
    begun = [address for address, _, _ in board.bursts["aw"]]
    assert await board.read(FAULT_ADDR) == max(each for each in begun if each <= first)
    assert sum(each > first for each in begun) <= 3
    check_partly_written(board, KEYGEN, at)


@scenario
async def a_buffer_does_not_wrap_round_to_address_zero(dut):
    board = await fresh(dut)
    for case, name, below, code in [
        (ENCAPS, "pk", 301, "DMA_READ"),
        (KEYGEN, "sk", 9632 + 301, "DMA_WRITE"),
        (KEYGEN, "sk", 301, "DMA_WRITE"),
    ]:
        await board.start(case, places(0) | {name: (1 << 32) - below})
        assert CODES[await board.ended()] == code
        assert all(burst[0] >> 31 for burst in board.bursts["ar"] + board.bursts["aw"])


@scenario
async def abort_at_any_time_ends_cleanly_and_the_next_start_works(dut):
    board = await fresh(dut)
    for attempt in range(24):
        case, at = (KEYGEN, DECAPS)[attempt % 3 == 0], places(attempt)
        board.stall = (0, 0.3, 0.8)[attempt // 8]
        await board.start(case, at)
        if attempt % 4:  # or else it may still be waiting for the last wipe
            await RisingEdge(dut.m_axi_arvalid if dut.wiping.value else dut.aclk)
        await ClockCycles(dut.aclk, board.random.randrange(1, 300))
        await board.write(COMMAND, board.random.choice([ABORT, ZEROIZE, ABORT | START]))
        assert CODES[await board.ended(1000)] == "ABORTED"
        check_partly_written(board, case, at)
        assert case is KEYGEN or not board.memory.written


@scenario
async def the_block_stays_busy_until_a_stuck_bus_answers(dut):
    board, at = await fresh(dut), places(1)
    for channel in board.channels:
        await board.wiped()
        board.held = {channel}
        board.channels[channel].pause = True
        await board.start(KEYGEN, at)
        await ClockCycles(dut.aclk, 300)
        await board.write(COMMAND, ZEROIZE)
        await ClockCycles(dut.aclk, 600)
        assert await board.read(STATUS) == BUSY | WIPING
        board.held = set()
        assert CODES[await board.ended(1000)] == "ABORTED"
        check_partly_written(board, KEYGEN, at)


@scenario
async def a_start_while_busy_changes_nothing_and_buffers_may_overlap(dut):
    board, at = await fresh(dut), places(6)
    at["randomness"] = at["sk"] + 16 + 9616 - 48  # so that S, which comes first, covers z
    await board.start(KEYGEN, at)
    for register in (CONFIG, *ADDRESS_OF.values()):
        await board.write(register, 1)
    await board.write(COMMAND, START)
    assert CODES[await board.read(ERROR)] == "BUSY"
    await board.write(IRQ_STATUS, 2)
    assert CODES[await board.ended()] == "BUSY"
    assert await board.read(STATUS) == DONE | FAILED
    for name, data in KEYGEN["outputs"].items():
        assert board.memory.get(at[name], len(data)) == data


@scenario
async def a_key_with_a_wide_entry_is_refused(dut):
    board, at = await fresh(dut), places(14)
    sk = bytearray(DECAPS["inputs"]["sk"])
    sk[-18:-16] = (13).to_bytes(2, "little")
    await board.start(DECAPS | {"inputs": DECAPS["inputs"] | {"sk": sk}}, at)
    assert CODES[await board.ended()] == "BAD_KEY"
    assert board.memory.get(at["ss"], 16) == bytes([BLANK] * 16)
