"""Many runs at one card, and one run among several cards."""

import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import ibecard
from ibecard.card.transport import Transport, TransportError
from ibecard.holder import turns
from ibecard.routes import pcsc
from ibecard.routes.address import Address
from virtual_reader import pcscd


def decrypt(holder):
    plain = io.BytesIO()
    ibecard.decrypt(io.BytesIO(Path("letter.age").read_bytes()), plain, holder)
    return plain.getvalue() == Path("letter").read_bytes()


@pytest.fixture
def readers(run):
    """Gives a function that puts a card into a reader, for a `with` block."""
    with pcscd() as daemon, ExitStack() as files:
        cards = {"other": BankCard()}
        for name in "alice", "bob":
            cards[name] = files.enter_context(Address.parse(f"emu:{name}.card").open())
        yield lambda name, slot=0: daemon.holding(cards[name], slot)


class BankCard(Transport):
    def transmit(self, command):
        assert command[1] == 0xA4, "only SELECT may reach another kind of card"
        return b"\x6a\x82"

    def reset(self):
        pass

    def close(self):
        pass


def all_at_once(card, count):
    def one(_):
        with ibecard.Holder(card, "246810") as holder:
            return decrypt(holder)

    with ThreadPoolExecutor(count) as pool:
        return sum(pool.map(one, range(count)))


def test_64_runs_take_turns_at_a_file(run):
    assert all_at_once("emu:alice.card", 64) == 64


def test_runs_take_turns_at_a_reader_even_if_they_are_other_users(readers, installed):
    with readers("alice"):
        assert all_at_once("pcsc:", 8) == 8
        line = "seq 4 | xargs -P 4 -I N env IBECARD_HOME=N ibecard decrypt --card pcsc: -o N.out"
        subprocess.run(f"{line} letter.age", shell=True, check=True)


def test_the_card_is_free_once_the_file_key_is_known(run, installed):
    each = "<(ibecard decrypt --card emu:alice.card letter.age)"
    subprocess.run(["bash", "-c", f"cmp {each} {each} && cmp {each} letter"], check=True)


def test_a_line_that_stands_still_is_left(run, monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 0)
    with turns.Turns(Address.parse("emu:alice.card")) as stuck:
        stuck.reset()
        assert "in use by another program" in run.fails("card info --card emu:alice.card")


def test_a_home_that_cannot_be_written_is_not_needed(run):
    run("decrypt --card emu:alice.card letter.age", home=os.devnull)


def test_the_only_ibecard_is_taken(run, readers):
    with readers("other"), readers("alice", 1):
        assert run.json("card info --card pcsc:")["keys"][0]["name"] == "alice@example.org"
        run("issue alice@example.org --authority acme --card pcsc:")


def test_of_two_ibecards_the_one_that_opens_the_file(run, readers):
    run("encrypt --authority acme -r carol@example.org -o carol.age letter")
    run("encrypt --authority acme -r alice@example.org -o later.age letter")
    with readers("bob"), readers("alice", 1):
        assert run("decrypt --card pcsc: letter.age").stdout_bytes == Path("letter").read_bytes()
        assert "not for this card" in run.fails("decrypt --card pcsc: carol.age")
        assert "stops at 2021" in run.fails("decrypt --card pcsc: later.age")
        assert "several readers hold an ibecard" in run.fails("card change-pin --card pcsc:")


def test_another_card_gets_no_pin_where_insertions_are_not_counted(run, readers, monkeypatch):
    state = pcsc._Service.state
    with readers("alice"):
        holder = ibecard.Holder("pcsc:", "0000")
        holder.names()
    with readers("bob"), monkeypatch.context() as macos:
        macos.setattr(pcsc._Service, "state", lambda *both: state(*both) & 0xFFFF)
        with pytest.raises(TransportError, match="now another card"):
            decrypt(holder)
        assert run.json("card info --card pcsc:")["pin_tries"] == 3


def test_a_system_without_posix_modules(run):
    script = """
import os, signal, sys
sys.modules.update(dict.fromkeys(["fcntl", "termios", "resource", "pwd", "grp"]))
del os.O_TMPFILE, os.getsid, signal.SIGHUP, signal.SIGQUIT, signal.SIGRTMIN, signal.SIGRTMAX
from ibecard.cli import main
for line in sys.argv[1:]:
    main(line.split(), standalone_mode=False)
"""
    lines = [
        "lab --help",
        "encrypt --authority acme -r alice@example.org --epoch 2021 -o new.age letter",
        "decrypt --card emu:alice.card -o out new.age",
    ]
    subprocess.run([sys.executable, "-c", script, *lines], check=True, capture_output=True)
    assert Path("out").read_bytes() == Path("letter").read_bytes()
