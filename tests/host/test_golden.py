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
from ibecard.authority.keys import host_key_for
from ibecard.authority.unlocked import Unlocked
from ibecard.card.host_key import HostKey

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


def test_migration_cuts_off_the_cards_that_were_retired(golden, set_date):
    def edition():
        line = "encrypt --authority authority -r lost@example.org -o out --force letter"
        return golden.json(line)["recipients"][0]["epoch"]

    set_date("2025-06-01")
    before = golden.register("authority")
    assert edition() == "2025"
    assert "chained register" in golden("authority backup --authority authority --out-dir b").stderr
    assert edition() == "2025.1" and golden.register("authority") == before
    assert len(golden.json("authority list --authority authority")["recoveries"]) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_shares(golden, encoding):
    Path("copy").write_text(Path("backup/register.jsonl").read_text("utf-8"), encoding)
    new, shares = {"passphrase": "a longer passphrase"}, "backup/share-3.txt backup/share-1.txt"
    golden(f"authority restore --authority new --register copy {shares}", **new)
    old, restored = (
        json.loads(Path(one, "authority.json").read_text()) for one in ("authority", "new")
    )
    assert restored.items() > (old | {"format": "ibecard-authority-v2"}).items()
    recovered = golden("authority recover --authority new --name zoë@example.org letter.asc", **new)
    assert recovered.stdout == LETTER
    [renewal] = golden.json("authority renew --authority new --out-dir out", **new)["renewals"]
    golden(f"card load {renewal['file']}")


def test_a_forged_line_in_a_released_register_is_not_migrated(golden):
    lines = Path("authority/register.jsonl").read_text("utf-8").splitlines()
    forged = json.dumps(json.loads(lines[1]) | {"name": "ceo@example.org"})
    Path("authority/register.jsonl").write_text("\n".join([*lines, forged, ""]), "utf-8")
    assert "did not write that" in golden.fails("authority renew --authority authority --out-dir o")


def test_a_host_key_can_still_be_read_and_made_again(golden):
    authority, card = Unlocked.open(Folder("authority"), "golden"), "00" * 16
    grant = {"name": "split", "role": "owner", "epochs": ["2025"], "allow": ["split-key"]}
    with authority.turn():
        authority.record({"event": "granted", "card": card, "person": card, **grant})
        assert HostKey.load(Path("split.hostkey"), card) == host_key_for(authority, card)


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


@pytest.fixture
def second(golden, set_date, monkeypatch):
    """The same authority as `acme`, after its migration and the loss of Zoë's spare card."""
    shutil.copytree(Path(__file__).parent / "golden-2", ".", dirs_exist_ok=True)
    monkeypatch.setenv("IBECARD_HOME", "home")
    set_date("2026-12-30T00:30")
    return golden


def test_published_renewals(second):
    assert "2026.1" in second.fails("decrypt edition.age")
    second("card load --from site")
    assert second("decrypt edition.age").stdout == LETTER


def test_chained_and_published_registers(second):
    new, shares = {"passphrase": "a longer passphrase"}, "backup/share-3.txt backup/share-1.txt"
    second(f"authority restore --authority new --from site {shares}", **new)
    assert second.register("new") == second.register()
    states = [f"{card['name'].split('@')[0]} {card['state']}" for card in second.register()]
    assert ", ".join(states) == (
        "bob retired, bob active, kim active, lost retired, sales retired, zoë active, zoë retired"
    )
    shown = second.authority("codes --name kim@example.org").stdout
    assert "713043" in shown and "45011633" in shown


def test_trust_list_and_signed_file(second):
    line = "encrypt -o out --force letter -r"
    assert second.json(f"{line} bob@example.org")["recipients"][0]["epoch"] == "2026.2"
    assert "is closed" in second.fails(f"{line} lost@example.org")


def test_strings_of_version_2(second):
    line = f"encrypt -o out letter -r {Path('recipient.txt').read_text()}"
    assert second.json(line, home="empty")["recipients"][0]["epoch"] == "2026.1"
    identity = CardIdentity.parse(Path("identity.txt").read_text().strip())
    assert (identity.name, identity.url) == ("zoë@example.org", "http://127.0.0.1:1/")
