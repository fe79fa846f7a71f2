"""Other people's age recipients."""

import io
import signal
import subprocess
import sys

import pyrage
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import ibecard
from ibecard.age.header import read_header

ENCRYPT = "encrypt --authority acme --epoch 2020 -r alice@example.org"


def test_the_throw_away_key_leaves_no_stanza(run):
    friends = [pyrage.x25519.Identity.generate() for _ in range(3)]
    options = "".join(f" -r {friend.to_public()}" for friend in friends)
    sealed = run(ENCRYPT + options, stdin=b"minutes").stdout_bytes
    kinds = [stanza.type for stanza in read_header(io.BytesIO(sealed)).stanzas]
    assert kinds.count("X25519") == 3
    assert [pyrage.decrypt(sealed, [friend]) for friend in friends] == [b"minutes"] * 3


@pytest.mark.parametrize("command", [ENCRYPT, "encrypt"])
def test_an_ssh_key(run, command):
    key, form = Ed25519PrivateKey.generate(), serialization
    public = key.public_key().public_bytes(form.Encoding.OpenSSH, form.PublicFormat.OpenSSH)
    private = key.private_bytes(form.Encoding.PEM, form.PrivateFormat.OpenSSH, form.NoEncryption())
    sealed = run(f"{command} -r '{public.decode()}'", stdin=b"minutes").stdout_bytes
    assert pyrage.decrypt(sealed, [pyrage.ssh.Identity.from_buffer(private)]) == b"minutes"


def test_a_streams_own_exception_comes_through_pyrage():
    class Failing(io.BytesIO):
        def read(self, _):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ibecard.encrypt(Failing(), io.BytesIO(), str(pyrage.x25519.Identity.generate().to_public()))


@pytest.mark.parametrize("attempt", range(3))
def test_ctrl_c_inside_pyrage_is_not_taken_for_a_failure(attempt):
    friend = str(pyrage.x25519.Identity.generate().to_public())
    command = [sys.executable, "-m", "ibecard", "encrypt", "-r", friend, "/dev/zero"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10_000_000 + attempt * 30_000)
        process.send_signal(signal.SIGTERM)
        assert process.communicate()[1].strip() == b"Aborted!"
