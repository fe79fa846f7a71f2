"""Files that an earlier ibecard wrote must go on working."""

import gzip
import hashlib
import json
import shutil
from pathlib import Path

import pytest

from ibecard.age.header import read_header
from ibecard.age.strings import CardIdentity
from ibecard.authority.folder import Folder
from ibecard.card.host_key import HostKey
from ibecard.ibe.names import Label

LETTER = "Golden files never change.\n"


@pytest.fixture
def golden(run, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "golden", Path("golden")))
    Path("card").write_bytes(gzip.decompress(Path("card.gz").read_bytes()))
    monkeypatch.setenv("IBECARD_PASSPHRASE", "golden")
    monkeypatch.setenv("IBECARD_PIN", "123456")
    monkeypatch.setenv("IBECARD_CARD", "emu:card")
    return run


def test_card_files_and_renewal(golden):
    assert golden("decrypt letter.age").stdout == LETTER
    assert "stops at 2025" in golden.fails("decrypt letter.asc")
    golden("card load 2026.renewal")
    assert golden("decrypt letter.asc").stdout == LETTER
    assert [key["allow"] for key in golden.json("card info")["keys"]] == [["blinded"]] * 2


def test_authority_folder(golden):
    report = golden.json("authority list --authority authority")
    assert [(card["name"], card["state"], card["epochs"]) for card in report["cards"]] == [
        ("lost@example.org", "retired", ["2025"]),
        ("zoë@example.org", "active", ["2025", "2026"]),
    ]
    assert len(report["recoveries"]) == 1
    golden("issue new --authority authority --card emu:new --secrets-out pins.csv")
    assert len(Path("pins.csv").read_text().splitlines()) == 3


def test_shares(golden):
    golden("authority restore --authority new backup/share-3.txt backup/share-1.txt")
    assert Path("new/authority.json").read_bytes() == Path("authority/authority.json").read_bytes()
    recovered = golden("authority recover --authority new --name zoë@example.org letter.asc")
    assert recovered.stdout == LETTER
    [renewal] = golden.json("authority renew --authority new --out-dir out")["renewals"]
    golden(f"card load {renewal['file']}")


def test_a_host_key_can_still_be_read_and_made_again(golden):
    made = Folder("authority").unlock("golden").host_key("00" * 16, [Label("split", "2025")])
    assert HostKey.load(Path("split.hostkey"), "00" * 16) == made


def test_recipient_and_identity(golden):
    made = golden("recipient ZOE\u0308@example.org --authority authority").stdout
    assert made == Path("recipient.txt").read_text()
    identity = CardIdentity.parse(Path("identity.txt").read_text().strip())
    assert identity == CardIdentity(golden.json("card info")["authority"], "emu:card")


def test_the_stanza_is_as_the_formats_page_says(golden):
    public = json.loads(Path("authority/authority.json").read_text())
    fingerprint = hashlib.sha256(b"bls12-381\0bf\0" + bytes.fromhex(public["master_public"]))
    with Path("letter.age").open("rb") as file:
        stanza = read_header(file).stanzas[0]
    tag = hashlib.sha256(stanza.body + "ibecard-v1\0zoë@example.org\0002025".encode())
    arguments = fingerprint.hexdigest()[:16], "2025", tag.hexdigest()[:8]
    assert (stanza.type, stanza.arguments, len(stanza.body)) == ("ibecard-v1", arguments, 80)
