from pathlib import Path

from ibecard.authority.folder import Folder
from ibecard.authority.keys import whole_key
from ibecard.authority.unlocked import Unlocked
from ibecard.card import KeyRecord
from ibecard.holder.held_card import HeldCard
from ibecard.ibe.names import Label
from ibecard.routes.address import Address
from virtual_reader import pcscd

CARD = "--card emu:alice.card"


def epochs(run, name="alice"):
    return [key["epoch"] for key in run.card(name)["keys"]]


def test_info_needs_no_pin(run):
    shown = run("card info", card="emu:alice.card", pin=None).stdout
    assert Folder("acme").public.fingerprint in shown
    assert "alice@example.org, epoch 2021" in shown


def test_verify_notices_a_wrong_key_and_a_wrong_authority(run):
    authority = Unlocked.open(Folder("acme"), "correct horse")
    other = whole_key(authority, Label("eve", "2020"), 0)
    with HeldCard(Address.parse("emu:alice.card")) as holder:
        channel = authority.card_secrets(holder.session.info().card_id.hex()).channel
        with holder.session.manage(channel) as management:
            management.load_key(KeyRecord(bytes(Label("zoe", "2020")), other.material))
    report = run.json(f"card verify {CARD} --authority acme", status=1)
    assert [key["ok"] for key in report["keys"]] == [True, True, False]
    run("authority init other")
    assert "belongs to authority" in run.fails(f"card verify {CARD} --authority other")


def test_change_pin_and_puk(run):
    assert "too short" in run.fails(f"card change-pin {CARD}", pin="0000", new_pin="1")
    assert run.card("alice")["pin_tries"] == 3
    run(f"card change-pin {CARD}", new_pin="sésame")
    run(f"card verify {CARD}", pin="se\u0301same")
    run(f"card change-puk {CARD}", new_puk="new puk")
    assert "wrong PUK: 4 tries left" in run.fails(f"card unblock {CARD}", new_pin="1234")
    run(f"card unblock {CARD}", puk="new puk", new_pin="1234")


def test_the_last_try_needs_consent_and_the_puk_unblocks(run):
    for left in "2 tries left", "1 try left", "add --last-try":
        assert left in run.fails(f"card verify {CARD}", pin="0000")
    assert run.card("alice")["pin_tries"] == 1
    assert "now blocked" in run.fails(f"card verify {CARD} --last-try", pin="0000")
    assert "card unblock" in run.fails(f"decrypt {CARD} letter.age")
    run(f"card unblock {CARD}", new_pin="1234")
    assert run(f"decrypt {CARD} letter.age", pin="1234").stdout_bytes == Path("letter").read_bytes()


def test_delete(run):
    assert "add --yes" in run.fails(f"card delete {CARD} --epoch 2020")
    assert "no such key" in run.fails(f"card delete {CARD} --epoch 2020 --name bob --yes")
    run(f"card delete {CARD} --yes", status=2)
    run(f"card delete {CARD} --epoch 2020 --yes")
    assert epochs(run) == ["2021"]
    run(f"card delete {CARD} --name Alice@example.org --authority acme --yes", pin=None)
    assert epochs(run) == []


def test_reset_by_the_authority(run):
    run("authority init other")
    assert "only its authority" in run.fails(f"card reset {CARD} --yes")
    assert "another authority" in run.fails(f"card reset {CARD} --authority other --yes")
    assert "add --yes" in run.fails(f"card reset {CARD} --authority acme")
    run(f"card reset {CARD} --authority acme --yes")
    assert run.card("alice")["state"] == "blank"
    assert "the card is blank" in run.fails(f"decrypt {CARD} letter.age")
    assert run.register()[0]["reason"] == "reset"
    run(f"issue eve --authority other {CARD}")


def test_reset_by_anyone_once_both_secrets_are_blocked(run):
    for command in 3 * ["verify"] + 5 * ["unblock"]:
        run.fails(f"card {command} {CARD} --last-try", pin="0000", puk="0000", new_pin="1234")
    run(f"card reset {CARD} --yes")
    assert run.card("alice")["state"] == "blank"


def findings(run, options="", status=0):
    report = run.json(f"doctor {options}", status=status, pin=None)["findings"]
    return [f"{one['topic']} {one['status']}: {one['text']} -> {one['remedy']}" for one in report]


def test_doctor(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    for options, status, expected in [
        ("", 0, "answers as age expects"),
        ("", 0, "plugin note: age itself will not find the plugin -> put "),
        ("", 0, "readers note: "),
        ("--card pcsc:", 1, "readers problem: "),
        ("--card emu:gone.card", 1, "card problem: there is no card file"),
        (CARD, 1, "card problem: alice@example.org has no key for"),
    ]:
        assert any(expected in line for line in findings(run, options, status)), expected
    run(f"issue alice@example.org --authority acme {CARD}")
    assert "has keys for" in run(f"doctor {CARD}").stdout


def test_doctor_with_readers(run):
    run(f"issue alice@example.org --authority acme {CARD}")
    with pcscd() as daemon, Address.parse("emu:alice.card").open() as card:
        assert "card problem: there is no card in" in findings(run, "--card pcsc:", 1)[-1]
        with daemon.holding(card):
            report = "\n".join(findings(run, "--card pcsc:"))
    assert "readers ok: Virtual PCD 00 00 holds a card" in report and "has keys for" in report


def test_what_is_no_card(run):
    for address in "alice.card", "usb:1", "emu:~no-such-user/card":
        assert "does not name a card" in run.fails(f"card info --card {address}")
    assert "names no file" in run.fails("card info --card emu:")


def test_decrypt_warns_in_the_last_30_days(run, set_date):
    for day, warns in ("2021-12-01", False), ("2021-12-03", True), ("2022-01-01", False):
        set_date(day)
        assert ("ends within 30 days" in run(f"decrypt {CARD} letter.age").stderr) == warns
