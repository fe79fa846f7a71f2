import io
import json
import os
import shutil
import socket
import subprocess
from contextlib import suppress
from multiprocessing import AuthenticationError, connection
from pathlib import Path

import pytest

import ibecard
from ibecard.card import Card
from ibecard.card.errors import PinRequired
from ibecard.holder import agent
from ibecard.routes.address import Address
from support import require_program
from virtual_reader import pcscd, wait_until

CARD = "--card emu:alice.card"


@pytest.fixture
def opens(run, monkeypatch):
    """Alice's card is unlocked. Tells whether it decrypts with no PIN given."""

    def opens(card=CARD):
        try:
            return bool(run(f"decrypt {card} letter.age").stdout_bytes)
        except AssertionError as failure:
            assert "no terminal" in str(failure) or "wrong PIN" in str(failure)
            return False

    run(f"unlock {CARD}")
    monkeypatch.delenv("IBECARD_PIN")
    yield opens
    agent.end_all()


def note():
    [path] = Path(os.environ["IBECARD_HOME"]).glob("run/*.agent")
    return path


def test_it_serves_ibecard_and_age_until_lock(run, opens, installed):
    Path("identity").write_text(run(f"identity {CARD}").stdout)
    age = [require_program("age"), "-d", "-i", "identity", "letter.age"]
    assert opens() and subprocess.check_output(age, start_new_session=True)
    assert "no terminal" in run.fails("card verify --card emu:bob.card")
    assert run.json("lock --card emu:bob.card") == {"locked": []}
    assert run.json("lock") == {"locked": [run.card_id("alice")]}
    assert not opens() and "No card was unlocked" in run("lock").stderr


def test_the_pin_is_in_no_file_argument_or_variable(opens):
    home = Path(os.environ["IBECARD_HOME"])
    places = [path for path in home.rglob("*") if path.is_file()]
    for process in Path("/proc/self/task").glob("*/children"):
        for pid in process.read_text().split():
            places += [Path("/proc", pid, "cmdline"), Path("/proc", pid, "environ")]
    seen = b""
    for path in places:
        with suppress(ProcessLookupError, FileNotFoundError):  # An agent of an earlier test.
            seen += path.read_bytes()
    assert b"ibecard.holder.agent" in seen and b"246810" not in seen


def test_only_who_can_read_the_note_gets_an_answer(opens):
    address = json.loads(note().read_text())["address"]
    for private in note(), note().parent, Path(address).parent:
        assert private.stat().st_mode & 0o077 == 0
    with pytest.raises(AuthenticationError):
        connection.Client(address, authkey=b"a guess")
    with socket.socket(socket.AF_UNIX) as hanging_up:
        hanging_up.connect(address)
    assert opens()


def test_time_ends_it(run, opens):
    run(f"unlock {CARD} --minutes 0.001", pin="246810")
    wait_until(lambda: not agent.pin_of(run.card_id("alice")))
    for minutes in "0", "nan", "1441":
        run(f"unlock {CARD} --minutes {minutes}", status=2)


def test_a_wrong_pin_unlocks_nothing_and_more_time_takes_the_pin(run, opens):
    assert "no terminal" in run.fails(f"unlock {CARD}")
    assert "wrong PIN" in run.fails(f"unlock {CARD}", pin="0000")
    assert not opens() and run.card("alice")["pin_tries"] == 2


def test_taking_the_file_away_ends_it(opens):
    shutil.copy("alice.card", "copy.card")
    Path("alice.card").unlink()
    assert not opens("--card emu:copy.card")


@pytest.mark.parametrize("command", ["change-pin", "unblock"])
def test_a_new_pin_ends_it_and_costs_no_try(run, opens, command):
    run(f"card {command} {CARD}", pin="246810", new_pin="1234")
    assert not opens() and run.card("alice")["pin_tries"] == 3


def test_a_pin_that_was_changed_elsewhere_is_tried_once(run, opens):
    with Address.parse("emu:alice.card").open() as transport:
        Card(transport).change_pin("246810", "1234")
    assert not opens() and not opens() and run.card("alice")["pin_tries"] == 2


def test_a_program_that_asks_for_the_pin_itself_is_not_served(opens):
    with (
        ibecard.Holder("emu:alice.card", lambda _: "0000") as holder,
        pytest.raises(ibecard.PinError),
    ):
        ibecard.decrypt(io.BytesIO(Path("letter.age").read_bytes()), None, holder)
    assert opens()


def test_in_a_reader_the_card_stays_locked_and_taking_it_out_ends_it(run, opens):
    with pcscd() as daemon, Address.parse("emu:alice.card").open() as card:
        with daemon.holding(card):
            run("unlock --card pcsc:", pin="246810")
            assert opens("--card pcsc:")
            with Address.parse("pcsc:").open() as another_user, pytest.raises(PinRequired):
                session = Card(another_user)
                session.delete_key(session.keys()[0])
        with daemon.holding(card):
            assert not opens("--card pcsc:")
