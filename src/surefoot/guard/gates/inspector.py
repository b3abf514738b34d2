"""Signing an inspection."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from surefoot.core.files.description import validate
from surefoot.core.inspection import Inspection, signed_text
from surefoot.guard.gates.signing import PREFIX

Inspector = tuple[str, Callable[[str], str]]
"""A public key and a function that signs with it, as `signing.signer` gives them."""


def signed_inspection(inspector: Inspector, made: datetime, **stated: Any) -> Inspection:
    """`stated` are the other fields of `Inspection`."""
    key, sign = inspector
    unsigned = {**stated, "made": made.replace(microsecond=0), "key": key, "signature": "0" * 128}
    inspection = validate(Inspection, unsigned, "the inspection")
    return inspection.model_copy(update={"signature": sign(signed_text(inspection.sample(0, 0.0)))})


def made_up_inspector() -> Inspector:
    """For a stated case or a simulated course. Its private key is all zeros, so no real site may name it."""
    key = Ed25519PrivateKey.from_private_bytes(bytes(32))
    return PREFIX + key.public_key().public_bytes_raw().hex(), lambda text: key.sign(text.encode()).hex()
