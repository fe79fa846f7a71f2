import csv
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from ibecard.authority import issuing
from ibecard.authority.pins import PinFile
from ibecard.authority.register import Register
from ibecard.build.firmware import Image
from ibecard.card import Card, Management
from ibecard.routes import pcsc
from ibecard.routes.address import Address
from ibecard.routes.emulated import EmulatedCard
from ibecard.routes.pcsc_errors import NoCard

ISSUE = "issue --authority acme --epoch 2020"
BULK = f"{ISSUE} --csv staff.csv --card emu:cards/{{name}}.card --secrets-out pins.csv"


def roster(*rows, header="name"):
    Path("staff.csv").write_text("\n".join([header, *rows]))


def pin_rows(path="pins.csv"):
    with Path(path).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_codes_that_nobody_chose_are_shown(run):
    shown = run(f"{ISSUE} carol --card emu:carol.card", pin=None, puk=None).stdout
    pin, puk = (line.split()[-1] for line in shown.splitlines())
    run("card verify --card emu:carol.card", pin=pin)
    run("card unblock --card emu:carol.card", puk=puk, new_pin="1234")


def test_a_malformed_pin_touches_nothing(run):
    before = files()
    assert "too short" in run.fails(f"{ISSUE} carol --card emu:carol.card", pin="12")
    assert files() == before


def test_an_own_card_gains_epochs_and_names(run):
    run("issue alice@example.org --authority acme --card emu:alice.card --epoch 2012..2019")
    said = run(f"{ISSUE} sales --card emu:alice.card --allow blinded", pin="9999").stderr
    assert "also opens the files of alice@example.org" in said and "keeps its PIN" in said
    card = run.card("alice")
    with_lines = sorted(key["epoch"] for key in card["keys"] if key["lines"])
    assert with_lines == sorted(key["epoch"] for key in card["keys"])[-card["lines_capacity"] :]
    assert [key["allow"] for key in card["keys"] if key["name"] == "sales"] == [["blinded"]]
    assert len(run.json("card verify --card emu:alice.card")["keys"]) == 11


def test_a_card_without_room_gets_nothing(run):
    said = run.fails(
        "issue bob@example.org --authority acme --card emu:bob.card --epoch 1900..1999"
    )
    assert "full" in said and len(run.card("bob")["keys"]) == 2


def test_foreign_and_retired_cards_are_refused(run):
    run("authority init other")
    said = run.fails("issue eve --authority other --card emu:alice.card -v")
    assert "belongs to another authority" in said and "INITIALIZE_UPDATE" not in said
    run("authority retire --authority acme --name bob@example.org")
    assert "is retired" in run.fails(f"{ISSUE} bob@example.org --card emu:bob.card")


def test_a_lab_image_needs_insecure(run, monkeypatch):
    monkeypatch.setattr(Address, "open", lambda *_: EmulatedCard(Image(lab=True)))
    assert "--insecure" in run.fails(f"{ISSUE} carol --card pcsc:")
    run(f"{ISSUE} carol --card pcsc: --insecure")


def test_a_roster_gives_each_card_its_own_codes(run):
    roster("Carol", "=1+1")
    Path("pins.csv").touch()
    run(BULK)
    rows = pin_rows()
    assert [row["name"] for row in rows] == ["carol", "'=1+1"]
    assert len({row["puk"] for row in rows} | {os.environ["IBECARD_PUK"]}) == 3
    assert Path("pins.csv").stat().st_mode & 0o777 == 0o600
    for row in rows:
        run(f"card verify --card {row['card']}", pin=row["pin"])

    before = files()
    assert "Skipping 2" in run(BULK, passphrase=None).stderr
    assert files() == before


def test_dry_runs_and_bad_rosters_touch_nothing(run):
    roster("carol", "Alice@example.org")
    before = files()
    plan = run.json(f"{BULK} --dry-run", passphrase=None)
    assert plan["cards"] == [{"name": "carol", "card": "emu:cards/carol.card"}]
    assert "not a file of PINs" in run.fails(f"{BULK} --secrets-out letter")
    assert files() == before

    roster("carol", "dave", "CAROL")
    before = files()
    assert "staff.csv, row 4: carol is in row 2 already" in run.fails(BULK)
    assert files() == before


def test_a_failed_authentication_stops_the_run(run, monkeypatch):
    roster("carol", "alice@example.org,emu:alice.card", "dave", header="name,card")
    genuine, alice = issuing.Unlocked.card_secrets, run.card("alice")["card_id"]
    monkeypatch.setattr(
        issuing.Unlocked,
        "card_secrets",
        lambda self, card_id: genuine(self, "00" * 16 if card_id == alice else card_id),
    )
    monkeypatch.setattr(issuing, "_check_own_card", lambda *_: [])
    said = run.fails(f"{BULK} --epoch 2019")
    assert "does not accept" in said and "Stopped at row 3" in said
    assert [path.name for path in Path("cards").iterdir()] == ["carol.card"]


def test_a_reader_asks_for_each_card_until_it_is_the_right_one(run, monkeypatch):
    inserted = iter(["carol", None, "carol", "dave"])

    def reader(_):
        if not (name := next(inserted)):
            raise NoCard("Reader")
        return EmulatedCard.open(Path(f"{name}.card"), Image())

    monkeypatch.setattr(pcsc, "PcscTransport", reader)
    roster("carol", "dave")
    said = run(f"{ISSUE} --csv staff.csv --card pcsc:", stdin="\n" * 4, pin=None, puk=None).stderr
    assert said.count("Insert the card for dave") == 3 and "the card is carol's" in said
    for row in pin_rows("acme/pins.csv"):
        [key] = run.json(f"card verify --card emu:{row['name']}.card", pin=row["pin"])["keys"]
        assert key["name"] == row["name"]


@contextmanager
def interrupted(step, after):
    """Press Ctrl-C before or after the `step`th lasting change."""
    count = 0

    def watching(original):
        def method(*arguments, **options):
            nonlocal count
            count += 1
            if count != step:
                return original(*arguments, **options)
            if after:
                original(*arguments, **options)
            raise KeyboardInterrupt

        return method

    with pytest.MonkeyPatch.context() as patch:
        changes = (Register, "record"), (PinFile, "keep"), (Card, "set_up")
        for owner, name in *changes, (Management, "load_key"), (Management, "choose_lines"):
            patch.setattr(owner, name, watching(getattr(owner, name)))
        yield


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("step", range(1, 7))
def test_no_interruption_leaves_a_card_that_nobody_recorded(run, step, after):
    roster("carol")
    with interrupted(step, after):
        run.fails(BULK)
    if card_id := run.card("cards/carol").get("card_id"):
        assert card_id in [entry["card_id"] for entry in run.register()]
        assert card_id == pin_rows()[0]["card_id"]

    run(BULK)
    [row] = pin_rows()
    run("card verify --card emu:cards/carol.card", pin=row["pin"])
    card = run.card("cards/carol")
    assert [key["lines"] for key in card["keys"]] == [True]
    live = [one for one in run.register() if one["name"] == "carol" and one["state"] != "retired"]
    assert [(one["card_id"], one["state"]) for one in live] == [(card["card_id"], "active")]
    assert row["card_id"] == card["card_id"]


def test_no_key_is_loaded_whose_host_half_cannot_be_saved(run):
    line = "issue carol --authority acme --card emu:carol.card --allow split-key"
    run.fails(f"{line} --host-key /proc/nowhere")
    assert run.card("carol")["keys"] == []
    run(f"{line} --host-key carol.hostkey")
    assert run.json("card verify --card emu:carol.card --host-key carol.hostkey")["ok"]


def test_leaving_out_a_mode_that_a_name_had_is_pointed_out(run):
    line = "issue alice@example.org --authority acme --card emu:alice.card --epoch 2020"
    assert "warning" not in run(f"{line} --allow blinded").stderr
    assert "to keep it, add --allow blinded" in run(line).stderr
