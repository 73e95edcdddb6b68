"""Takes a key out of PKCS #8, a SubjectPublicKeyInfo or an X.509 certificate, in DER or PEM."""

import base64
import binascii
import re
from contextlib import suppress
from typing import Any, NamedTuple

from pyasn1.codec.der.decoder import decode
from pyasn1.error import PyAsn1Error
from pyasn1.type.univ import OctetString
from pyasn1_modules import rfc5280, rfc5958

from frodosim import _core
from frodosim.errors import InputError

# ISO/IEC 18033-2's object identifiers, which leave out the 640 sets, and Botan's (its oids.txt).
_ISO, _BOTAN = "1.0.18033.2.2.7", "1.3.6.1.4.1.25258.1"
_ARCS_IN_DER = re.compile(
    rb"\x28\x81\x8c\x71\x02\x02\x07|\x04\x01\x81\xc5\x2a\x01[\x0e-\x11][\x01-\x03]"
)
_SETS = [f"{e}FrodoKEM-{n}-{a}" for a in ("SHAKE", "AES") for e in ("", "e") for n in (976, 1344)]
_FAMILIES = ["FrodoKEM-{}-SHAKE", "FrodoKEM-{}-AES", "eFrodoKEM-{}-SHAKE", "eFrodoKEM-{}-AES"]
_IDENTIFIED = {f"{_ISO}.{number}": name for number, name in enumerate(_SETS, start=1)} | {
    f"{_BOTAN}.{family}.{level}": name.format(n)
    for family, name in enumerate(_FAMILIES, start=14)
    for level, n in enumerate((640, 976, 1344), start=1)
}
# oqs-provider's identifiers are its user's to choose, so its keys are known by their lengths.
_PK_BYTES = {each.sk_bytes: each.pk_bytes for each in _core.parameter_sets()}
_PEM = re.compile(r"-----BEGIN [A-Z0-9 ]{1,60}-----([^-]*)-----END ")
_KINDS = {"pk": "public", "sk": "secret"}


class Wrapped(NamedTuple):
    name: str  # pk or sk
    identifier: str
    key: bytes

    @property
    def parameter_set(self) -> str | None:
        return _IDENTIFIED.get(self.identifier)

    @property
    def is_frodokem(self) -> bool:
        lengths = _PK_BYTES.keys() if self.name == "sk" else _PK_BYTES.values()
        return self.identifier in _IDENTIFIED or len(self.key) in lengths


def unwrap(content: bytes, text: str, name: str) -> Wrapped | None:
    """The file's first FrodoKEM key that is a `name`, "pk" or "sk". None if it wraps no key."""
    is_pem = "-----BEGIN " in text
    try:
        blocks = [base64.b64decode(body) for body in _PEM.findall(text)] if is_pem else [content]
    except (binascii.Error, ValueError):
        blocks = []
    keys = [key for key in map(_key_in, blocks) if key]
    ours = [key for key in keys if key.is_frodokem]
    if wanted := next((key for key in ours if key.name == name), None):
        return wanted
    if ours:
        raise InputError(f"it holds a {_KINDS[ours[0].name]} key, not a {_KINDS[name]} key.")
    if keys:
        raise InputError(
            f"its key is for the algorithm {keys[0].identifier}, and has {len(keys[0].key):,} "
            "bytes. No FrodoKEM key has that identifier or that length."
        )
    if "ENCRYPTED" in text or any(_parse(b, rfc5958.EncryptedPrivateKeyInfo) for b in blocks):
        raise InputError("its key is encrypted. Decrypt it first.")
    if is_pem:
        raise InputError("its PEM is damaged, or is no key or certificate.")
    if _ARCS_IN_DER.search(content[:1024]):
        raise InputError("it names a FrodoKEM key, but its DER is damaged or cut short.")
    return None


def _key_in(der: bytes) -> Wrapped | None:
    if secret := _parse(der, rfc5958.OneAsymmetricKey):
        key = bytes(secret["privateKey"])
        identifier = secret["privateKeyAlgorithm"]["algorithm"]
        return Wrapped("sk", str(identifier), _without_pk(bytes(_parse(key, OctetString) or key)))
    if certificate := _parse(der, rfc5280.Certificate):
        public = certificate["tbsCertificate"]["subjectPublicKeyInfo"]
    elif not (public := _parse(der, rfc5280.SubjectPublicKeyInfo)):
        return None
    identifier, bits = public["algorithm"]["algorithm"], public["subjectPublicKey"]
    return None if len(bits) % 8 else Wrapped("pk", str(identifier), bits.asOctets())


def _without_pk(key: bytes) -> bytes:
    """oqs-provider appends the public key, which the secret key already holds."""
    size = next((sk for sk, pk in _PK_BYTES.items() if sk + pk == len(key)), len(key))
    if key[size:] not in key[:size]:
        raise InputError("the public key after its secret key is of another pair.")
    return key[:size]


def _parse(der: bytes, structure: Any) -> Any:
    """None unless the bytes are one such structure, and no more."""
    with suppress(PyAsn1Error, OverflowError, MemoryError):
        value, rest = decode(der, asn1Spec=structure())
        return None if rest else value
    return None
