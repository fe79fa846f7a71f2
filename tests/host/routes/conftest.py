import os

import pytest
from click.testing import CliRunner

from ibecard.age import passphrase
from ibecard.build import javacard
from ibecard.build.card_gen import BuildError
from ibecard.cli import main
from support import missing, require_program
from virtual_reader import pcscd


@pytest.fixture(scope="class")
def daemon():
    with pcscd() as running:
        yield running


@pytest.fixture
def qemu():
    require_program("qemu-system-mipsel")


@pytest.fixture
def jcardsim():
    try:
        javacard.jdk()
        javacard.jcardsim()
    except BuildError as error:
        missing(f"jCardSim ({error})")


@pytest.fixture(params=["emu", "pcsc", "qemu", "jcardsim"])
def route(request):
    """Each route's name, once its programs are known to be there."""
    if request.param != "emu":
        request.getfixturevalue("daemon" if request.param == "pcsc" else request.param)
    return request.param


@pytest.fixture
def ibecard(tmp_path, monkeypatch):
    """Runs a command in a folder with the authority `acme`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IBECARD_PASSPHRASE", "correct horse")
    monkeypatch.setenv("IBECARD_PIN", "123456")
    monkeypatch.setattr(passphrase, "WORK_FACTOR", 4)

    def run(line, status=0):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    run("authority init acme")
    return run


@pytest.fixture
def letter(ibecard, tmp_path):
    """Random bytes, which letter.age holds for alice@example.org."""
    (tmp_path / "letter").write_bytes(os.urandom(1000))
    ibecard("encrypt --authority acme/authority.json -r alice@example.org -o letter.age letter")
    return (tmp_path / "letter").read_bytes()
