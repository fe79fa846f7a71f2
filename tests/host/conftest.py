"""An organisation with an authority, two cards and a letter, copied afresh for each test."""

import json
import os
import random
import shlex
import shutil
import sysconfig

import pytest
from click.testing import CliRunner

import ibecard
from ibecard.age import passphrase
from ibecard.cli import main

_SECRETS = {
    "IBECARD_PASSPHRASE": "correct horse",
    "IBECARD_PIN": "246810",
    "IBECARD_PUK": "13579135",
}


class Terminal:
    """Runs `ibecard` in this process. Keywords set IBECARD_ variables, or with None unset them."""

    def __call__(self, line, status=0, stdin=None, **secrets):
        env = {f"IBECARD_{name.upper()}": value for name, value in secrets.items()}
        result = CliRunner().invoke(main, shlex.split(line), stdin, env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def fails(self, line, **options):
        """Return what was said."""
        return self(line, status=1, **options).stderr

    def json(self, line, **options):
        return json.loads(self(f"{line} --json", **options).stdout)

    def card(self, name):
        return self.json(f"card info --card emu:{name}.card")

    def register(self, authority="acme"):
        return self.json(f"authority list --authority {authority}")["cards"]


@pytest.fixture(scope="session")
def _organisation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("organisation")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passphrase, "WORK_FACTOR", 4)
        authority = ibecard.Authority.create(folder / "acme", _SECRETS["IBECARD_PASSPHRASE"])
    codes = {"pin": _SECRETS["IBECARD_PIN"], "puk": _SECRETS["IBECARD_PUK"]}
    for name in "alice", "bob":
        card = f"emu:{folder / name}.card"
        authority.issue(f"{name}@example.org", card, epochs="2020..2021", **codes)
    (folder / "letter").write_bytes(random.Random(0).randbytes(200_000))
    with (folder / "letter").open("rb") as source, (folder / "letter.age").open("wb") as target:
        ibecard.encrypt(source, target, "alice@example.org", authority.public, epoch="2020")
    return folder


@pytest.fixture
def run(_organisation, tmp_path, monkeypatch):
    """Alice and Bob hold the epochs 2020 and 2021, and letter.age is for Alice in 2020."""
    shutil.copytree(_organisation, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(passphrase, "WORK_FACTOR", 4)
    for name, value in _SECRETS.items():
        monkeypatch.setenv(name, value)
    return Terminal()


@pytest.fixture
def installed(monkeypatch):
    """Puts `ibecard` and the plugin on PATH."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
