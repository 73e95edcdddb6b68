"""Keys as other libraries write them. The DER here is built by hand, after RFC 5280 and 5958."""

import base64
import random
from contextlib import suppress

import pytest

from frodosim import Accelerator, InputError, load_design
from frodosim.design import names
from frodosim.simulation.inputs import read_request

DESIGN = load_design("dls26-t64")
ARC = bytes.fromhex("28818c71020207")  # 1.0.18033.2.2.7
SET = names.parameter_set("FrodoKEM-976-SHAKE")
PK, SK, CT = (random.Random(n).randbytes(n) for n in (SET.pk_bytes, SET.sk_bytes, SET.ct_bytes))


def der(tag, *parts):
    body = b"".join(parts)
    size = len(body).to_bytes(1 + (len(body) > 255))
    return bytes([tag]) + (size if len(body) < 128 else bytes([128 + len(size)]) + size) + body


def algorithm(number):
    return der(0x30, der(6, ARC, bytes([number])))


def pkcs8(key=SK, number=1):
    return der(0x30, der(2, b"\0"), algorithm(number), der(4, der(4, key)))


def spki(key=PK, number=1):
    return der(0x30, algorithm(number), der(3, b"\0", key))


def certificate(public):
    name = der(0x30, der(0x31, der(0x30, der(6, b"\x55\x04\x03"), der(12, b"test"))))
    validity = der(0x30, der(23, b"250101000000Z"), der(23, b"350101000000Z"))
    signer = der(0x30, der(6, b"\x2b\x65\x70"))
    body = der(0x30, der(0xA0, der(2, b"\2")), der(2, b"\1"), signer, name, validity, name, public)
    return der(0x30, body, signer, der(3, bytes(65)))


def pem(label, content):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(content).decode()}-----END {label}-----\n"


@pytest.fixture
def read(tmp_path):
    def read(parameter_set=None, **contents):
        for name, content in contents.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_request(DESIGN, {name: tmp_path / name for name in contents}, parameter_set)

    return read


BUNDLE = pem("CERTIFICATE", certificate(spki(bytes(32), 99))) + pem("PRIVATE KEY", pkcs8())
BUNDLE += "Subject: CN=test\n" + pem("CERTIFICATE", certificate(spki()))
FORMS = {
    "der": (spki(), pkcs8()),
    "certificate": (certificate(spki()), pkcs8()),
    "pem": (pem("PUBLIC KEY", spki()), pem("PRIVATE KEY", pkcs8()).encode("utf-16")),
    "bundle": (BUNDLE, BUNDLE.replace("\n", "\r\n")),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_wrapped_key_gives_its_bytes_and_its_set(read, form):
    request = read(pk=FORMS[form][0], sk=FORMS[form][1])
    assert (request.parameter_set.name, request.given) == (SET.name, {"pk": PK, "sk": SK})


@pytest.mark.parametrize(
    ("number", "name"),
    [
        (2, "FrodoKEM-1344-SHAKE"),
        (3, "eFrodoKEM-976-SHAKE"),
        (4, "eFrodoKEM-1344-SHAKE"),
        (5, "FrodoKEM-976-AES"),
        (6, "FrodoKEM-1344-AES"),
        (7, "eFrodoKEM-976-AES"),
        (8, "eFrodoKEM-1344-AES"),
    ],
)
def test_the_identifier_picks_the_set(read, number, name):
    key = bytes(names.parameter_set(name).pk_bytes)
    assert read(pk=spki(key, number)).parameter_set.name == name


@pytest.mark.parametrize(
    ("family", "level", "name"),
    [
        (14, 1, "FrodoKEM-640-SHAKE"),
        (15, 2, "FrodoKEM-976-AES"),
        (16, 3, "eFrodoKEM-1344-SHAKE"),
        (17, 1, "eFrodoKEM-640-AES"),
    ],
)
def test_botans_keys_name_their_set(read, family, level, name):
    sizes = names.parameter_set(name)
    pk, sk = bytes(sizes.pk_bytes), random.Random(0).randbytes(sizes.sk_bytes)
    named = der(0x30, der(6, bytes.fromhex("2b0601040181c52a01"), bytes([family, level])))
    public, secret = (
        der(0x30, named, der(3, b"\0", pk)),
        der(0x30, der(2, b"\0"), named, der(4, sk)),
    )
    request = read(pk=public, sk=pem("PRIVATE KEY", secret))
    assert (request.parameter_set.name, request.given) == (name, {"pk": pk, "sk": sk})


def test_oqs_providers_keys_have_any_identifier_and_the_pk_after_the_sk(read):
    sk = SK[:24] + PK + SK[24 + len(PK) :]
    request = read(SET.name, pk=spki(number=61), sk=pkcs8(sk + PK, 61))
    assert request.given == {"pk": PK, "sk": sk}


REFUSED = {
    "says FrodoKEM-976-SHAKE, but --parameter-set says FrodoKEM-976-AES": {
        "pk": spki(),
        "parameter_set": "frodokem-976-aes",
    },
    "sk says FrodoKEM-976-AES": {"pk": spki(), "sk": pkcs8(number=5)},
    "holds a secret key, not a public key": {"pk": pkcs8()},
    "the algorithm 1.0.18033.2.2.7.9, and has 1,184 bytes": {"pk": spki(bytes(1184), 9)},
    "add --parameter-set": {"pk": spki(number=9)},
    "of another pair": {"sk": pkcs8(SK + PK)},
    "holds 15,631 bytes, but the pk": {"pk": spki(PK[1:])},
    "PEM is damaged": {"pk": pem("PUBLIC KEY", spki())[:9000]},
    "DER is damaged or cut short": {"sk": pkcs8()[:9000]},
    "is encrypted": {"sk": der(0x30, algorithm(9), der(4, SK))},
    "several values": {"pk": f"pk = {PK.hex()}\n" * 2, "parameter_set": SET.name},
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_key_that_does_not_fit_is_refused_with_the_cause(read, message):
    with pytest.raises(InputError, match=message):
        read(**REFUSED[message])


def test_a_damaged_wrapping_is_never_a_traceback(read):
    rng = random.Random(1)
    for name, key, whole in [("pk", PK, certificate(spki())), ("sk", SK, pkcs8())] * 40:
        damaged = bytearray(whole)
        damaged[rng.randrange(whole.index(key))] = rng.randrange(256)
        with suppress(InputError):
            assert read(**{name: bytes(damaged)}).given[name] == key


@pytest.mark.parametrize("line", ["{} = {}\n", "{} = {} ", "uint8_t {}[] = {{{}}};\n"])
def test_each_option_picks_its_own_line_of_a_record(read, line):
    record = {"count": b"\0", "seed": bytes(48), "pk": PK, "SK": SK, "ct": CT, "ss": bytes(24)}
    text = "".join(line.format(name, value.hex()) for name, value in record.items())
    assert read(SET.name, pk=text, sk=text, ct=text).given == {"pk": PK, "sk": SK, "ct": CT}


def test_a_raw_key_that_starts_as_der_does_stays_raw(read):
    raw = b"\x30\x82" + (len(PK) - 4).to_bytes(2) + PK[4:]
    assert read(SET.name, pk=raw).given == {"pk": raw}


def test_run_exchanges_a_secret_with_a_certificate_and_its_key(cli, tmp_path):
    keys = Accelerator(DESIGN, "eFrodoKEM-976-AES").keygen()
    (tmp_path / "ee.pem").write_text(pem("CERTIFICATE", certificate(spki(keys.pk, 7))))
    (tmp_path / "key.der").write_bytes(pkcs8(keys.sk, 7))
    files = "--pk", tmp_path / "ee.pem", "--sk", tmp_path / "key.der"
    ran = cli("run", "dls26-t64", *files, "--json").json
    assert (ran["parameter_set"], ran["check"]) == ("eFrodoKEM-976-AES", "other_party")
    assert cli("run", "dls26-t64", *files, "--parameter-set=FrodoKEM-976-AES").status == 2
