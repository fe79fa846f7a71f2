import csv
import os
import subprocess
from pathlib import Path

import pytest

from ibecard.authority.unlocked import Unlocked
from ibecard.build.firmware import Image
from ibecard.routes import pcsc
from ibecard.routes.address import Address
from ibecard.routes.emulated import EmulatedCard
from ibecard.routes.pcsc_errors import NoCard
from interruptions import interrupted

ISSUE = "issue --authority acme --epoch 2020"
BULK = f"{ISSUE} --csv staff.csv --card emu:cards/{{name}}.card --secrets-out pins.csv"


def roster(*rows, header="name"):
    Path("staff.csv").write_text("\n".join([header, *rows]))


def pin_rows():
    with Path("pins.csv").open(encoding="utf-8-sig") as file:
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
    said = run(f"{ISSUE} sales --card emu:alice.card --allow blinded --add-name", pin="9999").stderr
    assert "keeps its PIN" in said
    card = run.card("alice")
    with_lines = sorted(key["epoch"] for key in card["keys"] if key["lines"])
    assert with_lines == sorted(key["epoch"] for key in card["keys"])[-card["lines_capacity"] :]
    assert [key["allow"] for key in card["keys"] if key["name"] == "sales"] == [["blinded"]]
    assert len(run.json("card verify --card emu:alice.card")["keys"]) == 11


def test_a_card_without_room_gets_nothing(run):
    said = run.fails(
        "issue bob@example.org --authority acme --card emu:bob.card --epoch 1780..1999"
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
    genuine, alice = Unlocked.card_secrets, run.card("alice")["card_id"]
    monkeypatch.setattr(
        Unlocked,
        "card_secrets",
        lambda self, card_id: genuine(self, "00" * 16 if card_id == alice else card_id),
    )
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
    monkeypatch.setattr(pcsc, "loaded_readers", lambda _: {"Reader": 1})
    roster("carol", "dave")
    said = run(
        f"{ISSUE} --csv staff.csv --card pcsc: --secrets-out pins.csv", stdin="\n" * 4
    ).stderr
    assert said.count("Insert the card for dave") == 3 and "the card is carol's" in said
    for row in pin_rows():
        [key] = run.json(f"card verify --card emu:{row['name']}.card", pin=row["pin"])["keys"]
        assert key["name"] == row["name"]


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("step", range(1, 9))
def test_no_interruption_leaves_a_key_that_nobody_recorded(run, step, after):
    roster("carol")
    with interrupted(step, after):
        run.fails(BULK)
    if (card := run.card("cards/carol"))["keys"]:
        assert card["card_id"] in [entry["card_id"] for entry in run.register()]
        assert card["card_id"] == pin_rows()[0]["card_id"]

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


def test_a_policy_stays_unless_another_is_asked_for(org):
    def policies():
        return [key["allow"] for key in org.card("ann")["keys"]]

    org.issue("ann", "--allow split-key --host-key half")
    org.issue("ann")
    assert "--host-key" in org.issue("ann", "--epoch 2027", status=1).stderr
    org.issue("ann", "--epoch 2027 --host-key half")
    assert policies() == [["split-key"]] * 2
    said = org.issue("ann", "--epoch 2026..2027 --allow on-card").stderr
    assert "to keep it, add --allow split-key" in said and policies() == [[], []]


def test_the_puk_differs_from_the_pin(run):
    assert "same as the PIN" in run.fails(f"{ISSUE} carol --card emu:c", pin="1111", puk="1111")


def test_made_up_codes_are_stored_nowhere_and_shown_again(run):
    roster("carol", "dave")
    run(f"{ISSUE} --csv staff.csv --card emu:{{name}}.card")
    codes = "authority codes --authority acme --name"
    [carol], [dave] = (run.json(f"{codes} {name}")["cards"] for name in ("carol", "dave"))
    assert len({carol["pin"], dave["pin"], os.environ["IBECARD_PIN"]}) == 3
    run("card verify --card emu:carol.card", pin=carol["pin"])
    assert not [path for path, data in files().items() if carol["puk"].encode() in data]
    assert "was typed" in run(f"{codes} alice@example.org").stdout


def test_a_file_of_pins_that_others_could_read_becomes_private(run):
    roster("carol")
    run(BULK)
    Path("pins.csv").chmod(0o644)
    run(f"{ISSUE} dave --card emu:dave.card --secrets-out pins.csv")
    assert Path("pins.csv").stat().st_mode & 0o777 == 0o600


def test_a_roster_gives_no_leaver_a_card_and_nobody_a_second(org, set_date):
    def issue(*names, folder="."):
        roster(*(f"{name}@example.org" for name in names), "eve@other.example", header="email")
        line = f"issue --authority acme --csv staff.csv --card emu:{folder}/{{name}} --chip native"
        report = org.json(line)
        skipped = {one["name"].split("@")[0]: one["reason"] for one in report["skipped"]}
        return [one["name"].split("@")[0] for one in report["cards"]], skipped, report

    org.issue("boss")
    issued, skipped, report = issue("ann", "bob", "cy")
    assert issued == ["ann", "bob", "cy"] and "outside" in skipped["eve"]
    assert report["not_on_roster"] == ["boss@example.org"]
    org.authority("retire --name ann@example.org")
    org.authority("close --name bob@example.org")
    set_date("2027-01-02")
    issued, skipped, _ = issue("ann", "bob", "cy", "dee", folder="blank")
    assert issued == ["dee"]
    assert "retired" in skipped["ann"] and "closed" in skipped["bob"] and "renew" in skipped["cy"]


def test_two_issues_of_one_name_at_once_make_two_good_cards(run, installed):
    line = f"ibecard {ISSUE} carol --secrets-out pins.csv --card emu:{{}}.card"
    env = {**os.environ, "IBECARD_PIN": "", "IBECARD_PUK": ""}
    both = [subprocess.Popen(line.format(card).split(), env=env) for card in ("one", "two")]
    assert [process.wait() for process in both] == [0, 0]
    assert [one["state"] for one in run.register() if one["name"] == "carol"] == ["active"] * 2
    assert len(pin_rows()) == 2
    for row in pin_rows():
        run(f"card verify --card {row['card']}", pin=row["pin"])
