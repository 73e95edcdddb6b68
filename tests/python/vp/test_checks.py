"""--check: each bug gets its warning, with the function and the line, and its cure gets none."""

import pytest

import frodosim
from frodosim import vp
from frodosim.simulation.drbg import known_randomness

PRELUDE = """\
static uint8_t pk[9616], sk[19888], ct[9752], ss[16], seed[64], spare[19888];
#define DEVICE (&frodo_accelerator)
#define KEYGEN(r) &(frodo_request){.operation = 0, .random = r, .pk = pk, .sk = sk}
#define ENCAPS(r) &(frodo_request){.operation = 1, .random = r, .pk = pk, .ct = ct, .ss = ss}
#define WIPE(b) memset(b, 0, sizeof b)
#define OWN_FRAME static __attribute__((noipa))
OWN_FRAME void litter(void) { uint8_t junk[400]; randombytes(junk, 400); }
OWN_FRAME void forget(void) { uint8_t local[64]; frodo_run(DEVICE, KEYGEN(local)); }
#define DECAPS(s, held) &(frodo_request){2, .held_key=held, .sk = sk, .ct = ct, .ss = s}
OWN_FRAME void cramped(void) { uint8_t s[12]; frodo_run(DEVICE, DECAPS(s, 0)); }
OWN_FRAME void roomy(void) { uint8_t s[2][8]; frodo_run(DEVICE, DECAPS(s, 0)); }
OWN_FRAME void stay(void) { uint8_t s[16]; frodo_start(DEVICE, DECAPS(s, 0)); frodo_wait(DEVICE); }
int main(void) {
  randombytes(seed, 64);
"""
LINE = 4 + PRELUDE.count("\n") + 1  # of a test's statements, after the four includes
KEYS = "frodo_run(DEVICE, KEYGEN(seed));"
START, WAIT = "frodo_start(DEVICE, KEYGEN(seed));", "frodo_wait(DEVICE);"

BUGS = [
    ("memset(seed + 32, 0, 32);" + KEYS, "unwritten-randomness", "32 of the 64 bytes"),
    ("litter(); forget();", "unwritten-randomness", "from frodo_run, from forget"),
    (KEYS + KEYS, "reused-randomness", "64 of the 64 bytes"),
    (KEYS + "frodo_run(DEVICE, ENCAPS(seed));", "reused-randomness", "frodo_start (frodo.c:"),
    (START + "*(volatile char*)seed = 1;" + WAIT, "buffer-in-use", f"main (program.c:{LINE})"),
    (START + "memcpy(spare, sk, 99);" + WAIT, "buffer-in-use", "is read at memcpy (string.c:"),
    (
        "static const uint8_t table[9616] = {1};"
        "frodo_run(DEVICE, &(frodo_request){.random = seed, .pk = table, .sk = sk});",
        "dma-into-code",
        "write PK over constants",
    ),
    (START, "exit-while-busy", "frodo_start (frodo.c:"),
    (KEYS + "WIPE(seed); frodo_zeroize(DEVICE);", "key-left-in-ram", "(sk+0x"),
    (KEYS + "WIPE(sk); frodo_zeroize(DEVICE);", "key-left-in-ram", "(seed+0x"),
    (
        KEYS + "memcpy(spare, sk + 12000, 2000); WIPE(seed); WIPE(sk); frodo_zeroize(DEVICE);",
        "key-left-in-ram",
        "(spare+0x",
    ),
    ("cramped();", "buffer-overrun", "write 4 past the end of s,"),
    (
        "static uint8_t c[9720]; frodo_run(DEVICE, &(frodo_request){2, .sk=sk, .ct=c, .ss=ss});",
        "buffer-overrun",
        "read 32 past the end of c",
    ),
    (
        "frodo_run(DEVICE, DECAPS(ss, 1)); return *(volatile char*)ss;",
        "failed-output-used",
        "NO_KEY",
    ),
    (
        START + "frodo_zeroize(DEVICE); randombytes(seed, 64); frodo_run(DEVICE, ENCAPS(seed));",
        "failed-output-used",
        "ABORTED, but is an input",
    ),
    ('memcpy(seed + 8, "a fixed password", 16);' + KEYS, "fixed-randomness", "16 of the 64"),
]
CURES = [
    "roomy(); stay(); litter();",
    "frodo_run(DEVICE, &(frodo_request){.random = seed, .pk = sk + 16, .sk = sk});",
    "frodo_run(DEVICE, DECAPS(ss, 1)); frodo_run(DEVICE, DECAPS(ss, 0)); board_print_hex(ss, 1);",
    "frodo_run(DEVICE, DECAPS(ss, 1)); randombytes(ss, 16); return *(volatile char*)ss;",
    KEYS + "randombytes(seed, 64); frodo_run(DEVICE, ENCAPS(seed));",
    START + "spare[0] = ss[0] = *(volatile char*)seed;" + WAIT + "return sk[0] * 0;",
    KEYS + "frodo_zeroize(DEVICE); WIPE(sk); WIPE(seed);",
]


@pytest.fixture
def warnings(build, board):
    def of(statements, *options):
        result = vp.run(build(f"{PRELUDE}{statements}\n}}", *options), board=board, check=True)
        assert result.error is None
        return result.warnings

    return of


@pytest.mark.parametrize(
    ("board", "statements", "kind", "words"),
    [("basic", *bug) for bug in BUGS] + [("mps2-an386", *bug) for bug in BUGS[1::3]],
)
def test_a_bug_gets_its_warning_and_no_other(warnings, statements, kind, words):
    (warning,) = warnings(statements)
    assert warning.kind == kind
    assert words in warning.text


@pytest.mark.parametrize("statements", CURES)
def test_its_cure_gets_none(warnings, statements):
    assert warnings(statements) == []


def test_a_queued_operation_is_checked_too(build):
    second = """
        frodo_write(DEVICE, FRODO_CONFIG, FRODO_CONFIG_QUEUE);
        frodo_write(DEVICE, FRODO_RANDOM_ADDR, (uint32_t)seed);
        frodo_write(DEVICE, FRODO_PK_ADDR, (uint32_t)pk);
        frodo_write(DEVICE, FRODO_SK_ADDR, (uint32_t)sk);
        frodo_write(DEVICE, FRODO_COMMAND, FRODO_COMMAND_START);
        frodo_write(DEVICE, FRODO_SK_ADDR, (uint32_t)spare);
        frodo_write(DEVICE, FRODO_COMMAND, FRODO_COMMAND_START);
        while (!frodo_read(DEVICE, FRODO_IRQ_STATUS));
        ss[0] = *(volatile char*)sk + *(volatile char*)spare;
    """
    design = frodosim.load_design("dls26-t64", {"memory.io": "double"})
    result = vp.run(build(PRELUDE + second + "}"), design, check=True, profile=True)
    kinds = [warning.kind for warning in result.warnings]
    assert kinds == ["reused-randomness", "buffers-overlap", "buffer-in-use", "exit-while-busy"]
    assert "(spare+0x0)" in result.warnings[2].text
    assert min(result.profile[:4]) >= 0


@pytest.mark.parametrize("option", ["-gdwarf-4", "-Wl,--strip-debug"])
def test_a_warning_gives_the_line_from_older_dwarf_and_the_function_without_any(warnings, option):
    (warning,) = warnings(BUGS[4][0], option)
    assert (f"main (program.c:{LINE})" if "dwarf" in option else "(main+0x") in warning.text


@pytest.mark.parametrize("piece", [bytes(200), known_randomness("FrodoKEM-640-AES").keygen])
def test_entropy_that_repeats_itself_is_not_the_drivers_fault(piece):
    result = vp.run("kem-all", "dls26-t64", entropy=piece * 40, check=True)
    assert (result.exit_code, result.warnings) == (0, [])
