"""Ed25519 keys and signatures. A private key is only ever in its own file."""

import os
from collections.abc import Callable
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from surefoot.core.errors import InputError

PREFIX = "ed25519:"
PASSPHRASE = "SUREFOOT_KEY_PASSPHRASE"
"""The environment variable whose value encrypts a new key and opens an encrypted one."""
_MOST_BYTES = 16_384


def make_key(path: Path) -> str:
    """Write a new private key that only its owner can read, and return the public one."""
    key = Ed25519PrivateKey.generate()
    phrase = os.environ.get(PASSPHRASE)
    cover = (
        serialization.BestAvailableEncryption(os.fsencode(phrase)) if phrase else serialization.NoEncryption()
    )
    text = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, cover)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(text)
    except FileExistsError:
        raise InputError("already exists", "A key is never replaced. Give another name.", path) from None
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", "Give another path.", path) from None
    return _public(key)


def signer(path: Path) -> tuple[str, Callable[[str], str]]:
    """The public key of a key file, and a function that signs with it."""
    try:
        with path.open("rb") as file:
            text = file.read(_MOST_BYTES)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path) from None
    phrase = os.fsencode(os.environ.get(PASSPHRASE, "")) if b"ENCRYPTED" in text else None
    try:
        key = serialization.load_pem_private_key(text, phrase)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        if phrase is not None:
            raise InputError("is encrypted, and did not open", f"Put its passphrase in {PASSPHRASE}.", path)
        raise InputError("is not an Ed25519 private key", "Make one with `surefoot changeset keygen`.", path)
    return _public(key), lambda message: key.sign(message.encode()).hex()


def verifies(public_key: str, message: str, signature: str) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key.removeprefix(PREFIX)))
        key.verify(bytes.fromhex(signature), message.encode())
    except (InvalidSignature, ValueError):
        return False
    return True


def _public(key: Ed25519PrivateKey) -> str:
    return PREFIX + key.public_key().public_bytes_raw().hex()
