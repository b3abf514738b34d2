"""Key files, and what is signed with them."""

import os

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from surefoot.core.errors import InputError
from surefoot.guard.gates.signing import make_key, signer, verifies

# RFC 8032, section 7.1, test 2: the message is the one byte "r".
RFC_PRIVATE = "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb"
RFC_PUBLIC = "ed25519:3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c"
RFC_SIGNATURE_START = "92a009a9f0d4cab8720e820b5f642540"


def pem(key):
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def refusal(call, path):
    """The cause and the remedy, of an error that names the file."""
    with pytest.raises(InputError) as caught:
        call(path)
    assert str(caught.value.file) == str(path)
    return f"{caught.value.cause}. {caught.value.remedy}"


@pytest.fixture(autouse=True)
def no_passphrase(monkeypatch):
    monkeypatch.delenv("SUREFOOT_KEY_PASSPHRASE", raising=False)


def test_it_signs_as_the_standard_says_and_verifies_only_that(tmp_path):
    (tmp_path / "key").write_bytes(pem(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(RFC_PRIVATE))))
    public, sign = signer(tmp_path / "key")
    assert public == RFC_PUBLIC and sign("r").startswith(RFC_SIGNATURE_START)
    assert verifies(public, "r", sign("r")) is True
    assert verifies(public, "s", sign("r")) is verifies(public, "r", "not hex") is False


def test_a_new_key_is_its_owner_s_alone_and_is_never_replaced(tmp_path):
    path = tmp_path / "new" / "folder" / "key"
    mask = os.umask(0)
    try:
        public = make_key(path)
    finally:
        os.umask(mask)
    assert path.stat().st_mode & 0o777 == 0o600
    assert refusal(make_key, path).startswith("already exists. A key is never replaced.")
    assert signer(path)[0] == public


def test_a_path_that_cannot_be_used_is_named_with_the_cause(tmp_path):
    assert refusal(signer, tmp_path / "none") == "cannot be read (No such file or directory). Check the path."
    too_long = tmp_path / ("k" * 300)
    assert refusal(make_key, too_long) == "cannot be written (File name too long). Give another path."


@pytest.mark.parametrize(
    "text", [b"words", pem(ec.generate_private_key(ec.SECP256R1()))], ids=["text", "P-256"]
)
def test_any_other_file_is_no_key(tmp_path, text):
    (tmp_path / "key").write_bytes(text)
    assert refusal(signer, tmp_path / "key").startswith("is not an Ed25519 private key. Make one with")


def test_an_encrypted_key_opens_with_its_passphrase_alone(tmp_path, monkeypatch):
    locked = "is encrypted, and did not open. Put its passphrase in SUREFOOT_KEY_PASSPHRASE."
    plain = make_key(tmp_path / "plain")
    monkeypatch.setenv("SUREFOOT_KEY_PASSPHRASE", "right")
    public = make_key(tmp_path / "key")
    assert (signer(tmp_path / "key")[0], signer(tmp_path / "plain")[0]) == (public, plain)
    monkeypatch.setenv("SUREFOOT_KEY_PASSPHRASE", "wrong")
    assert refusal(signer, tmp_path / "key") == locked
    monkeypatch.delenv("SUREFOOT_KEY_PASSPHRASE")
    assert refusal(signer, tmp_path / "key") == locked
