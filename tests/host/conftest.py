"""An organisation with an authority, two cards and a letter, copied afresh for each test."""

import json
import os
import random
import shlex
import shutil
import sysconfig
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

import ibecard
from ibecard.age import passphrase
from ibecard.cli import main
from ibecard.util import clock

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

    def card_id(self, name):
        return self.card(name)["card_id"]

    def keys(self, card):
        """Like {"bob 2026", "sales 2026.1"}."""
        return {f"{key['name'].split('@')[0]} {key['epoch']}" for key in self.card(card)["keys"]}

    def issue(self, who, options="", card=None, status=0):
        """For `who` at example.org, onto a card that is quick to emulate."""
        card = card or who
        line = f"issue {who}@example.org --authority acme --card emu:{card}.card {options}"
        return self(line + ("" if Path(f"{card}.card").exists() else " --chip native"), status)

    def authority(self, line, status=0, **options):
        command, _, rest = line.partition(" ")
        return self(f"authority {command} --authority acme {rest}", status, **options)

    def renew(self, *cards, options=""):
        """Renew all cards, and load these. Returns the ids of those that got a file."""
        report = self.json(f"authority renew --authority acme --out-dir out --force {options}")
        files = {renewal["card_id"]: renewal["file"] for renewal in report["renewals"]}
        for card in cards:
            self(f"card load --card emu:{card}.card {files[self.card_id(card)]}")
        return set(files)

    def send(self, who, options="--authority acme/authority.json"):
        """Returns a file for `who` at example.org."""
        return self(f"encrypt {options} -r {who}@example.org", stdin=b"news").stdout_bytes

    def opens(self, card, file):
        arguments = "decrypt", "--card", f"emu:{card}.card"
        return CliRunner().invoke(main, arguments, file, catch_exceptions=False).stdout == "news"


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
    with (
        (folder / "letter").open("rb") as source,
        (folder / "letter.age").open("wb") as target,
        pytest.warns(ibecard.IbecardWarning, match="2020 is over"),
    ):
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
def set_date(monkeypatch):
    """It is March 2026 until this is called. The clock moves on a little at each reading."""
    now = None

    def set_date(text):
        nonlocal now
        now = datetime.fromisoformat(text).replace(tzinfo=UTC)

    def read():
        nonlocal now
        return (now := now + timedelta(milliseconds=10))

    set_date("2026-03-01")
    monkeypatch.setattr(clock, "now", read)
    return set_date


@pytest.fixture
def org(run, set_date, monkeypatch):
    """`run` in another folder, whose authority `acme` has issued nothing, in March 2026."""
    Path("org").mkdir()
    monkeypatch.chdir("org")
    run("authority init acme")
    return run


@pytest.fixture
def installed(monkeypatch):
    """Puts `ibecard` and the plugin on PATH."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
