"""The user's commands on every route, and on the cards that a reader may hold."""

import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from ibecard.build.firmware import Image
from ibecard.card import AuthorityInfo, Card, CardSecrets, KeyRecord
from ibecard.card.spec import Ins
from ibecard.holder.held_card import HeldCard
from ibecard.holder.pin_pad import Asking
from ibecard.routes.address import Address
from ibecard.routes.emulated import EmulatedCard
from ibecard.routes.pcsc import PcscTransport
from support import ROOT, require_program, vectors
from virtual_reader import wait_until

ISSUE = "issue alice@example.org --authority acme --card"


class Watched(EmulatedCard):
    def __init__(self):
        super().__init__(Image())
        self.pins_seen = 0
        self.before = lambda command: None

    def transmit(self, command):
        self.before(command)
        self.pins_seen += command[1] == Ins.VERIFY and len(command) > 5
        return super().transmit(command)


class T0Card(EmulatedCard):
    """Answers as ISO 7816-3 makes a T=0 card: 61xx after data, and 6Cxx to an inexact Le."""

    def __init__(self):
        super().__init__(Image())
        self.held = self.held_for = None
        self.kinds = set()

    def transmit(self, command):
        assert len(command) in (5, 5 + command[4])
        if self.held and (command[1] == Ins.GET_RESPONSE or command[:4] == self.held_for):
            response = self.held
        else:
            response = super().transmit(command)
        self.held, self.held_for = None, command[:4]
        count = len(response) - 2
        if count and (len(command) > 5 or command[4] != count % 256):
            self.held, response = response, bytes([0x61 if len(command) > 5 else 0x6C, count % 256])
        self.kinds.add(response[-2])
        return response


class BankCard(EmulatedCard):
    def transmit(self, command):
        return b"\x6a\x82" if command[1] == Ins.SELECT else pytest.fail("sent to a foreign card")


def issue_verify_decrypt(ibecard, card, letter):
    ibecard(f"{ISSUE} {card}")
    ibecard(f"card verify --card {card}")
    assert ibecard(f"decrypt --card {card} letter.age").stdout_bytes == letter


@contextmanager
def serving(daemon, card):
    python = "env", "--default-signal=INT", sys.executable  # A background job ignores Ctrl-C.
    command = daemon.inside(*python, "-m", "ibecard", "card", "serve", "--card", card)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "is in the reader at 127.0.0.1:35963" in server.stderr.readline()
            wait_until(daemon.holds_card)
            yield
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)
    wait_until(lambda: not daemon.holds_card())


class TestCommands:
    def test_every_mode(self, route, request, ibecard, letter):
        card = "pcsc:virtual" if route == "pcsc" else f"{route}:alice.card"
        with ExitStack() as stack:
            if route == "pcsc":
                blank = stack.enter_context(EmulatedCard(Image()))
                stack.enter_context(request.getfixturevalue("daemon").holding(blank))
            ibecard(f"{ISSUE} {card} --allow delegated --allow blinded")
            for mode in "delegated", "blinded", "split-key --host-key half":
                if "split" in mode:
                    ibecard(f"{ISSUE} {card} --allow {mode}")
                decrypted = ibecard(f"decrypt --card {card} --mode {mode} letter.age")
                assert decrypted.stdout_bytes == letter

    def test_issue_verify_and_decrypt(self, route, request, ibecard, letter, monkeypatch):
        card = "pcsc:virtual" if route == "pcsc" else f"{route}:alice.card"
        with ExitStack() as stack:
            if route == "pcsc":
                blank = stack.enter_context(EmulatedCard(Image()))
                stack.enter_context(request.getfixturevalue("daemon").holding(blank))
            issue_verify_decrypt(ibecard, card, letter)

            # The next run finds the PIN forgotten, and the one after it the try spent.
            monkeypatch.setenv("IBECARD_PIN", "654321")
            assert "2 tries left" in ibecard(f"decrypt --card {card} letter.age", status=1).stderr
            assert json.loads(ibecard(f"card info --json --card {card}").stdout)["pin_tries"] == 2
        if route in ("qemu", "jcardsim"):
            monkeypatch.setenv("IBECARD_PIN", "123456")
            assert ibecard("decrypt --card emu:alice.card letter.age").stdout_bytes == letter

    def test_a_t0_card(self, daemon, ibecard, letter):
        with T0Card() as card, daemon.holding(card, atr=b"\x3b\x00"):
            issue_verify_decrypt(ibecard, "pcsc:", letter)
        assert {0x61, 0x6C} <= card.kinds

    def test_a_foreign_card(self, daemon, ibecard, letter):
        with BankCard(Image()) as card, daemon.holding(card):
            for command in f"{ISSUE} pcsc:", "decrypt --card pcsc: letter.age":
                assert "this card is not an ibecard" in ibecard(command, status=1).stderr

    def test_a_reset_and_a_removal_in_a_holders_session(self, daemon, ibecard, letter, tmp_path):
        with Watched() as card, daemon.holding(card) as pull_out:
            ibecard(f"{ISSUE} pcsc:")
            with HeldCard(Address.parse("pcsc:"), Asking("123456")) as holder:
                assert all(map(holder.prove, holder.keys))
                assert card.pins_seen == 1
                holder.release()
                with PcscTransport() as other_program:
                    other_program.reset()
                assert holder.prove(holder.keys[0])

            card.pins_seen = 0
            card.before = lambda command: command[1] == Ins.DECRYPT and pull_out()
            result = ibecard("decrypt --card pcsc: -o out letter.age", status=1)
        assert "was pulled out" in result.stderr
        assert card.pins_seen == 1
        assert not (tmp_path / "out").exists()

    def test_opensc_tool_alone_decrypts_with_the_reference_pages_examples(self, daemon, tmp_path):
        opensc_tool = require_program("opensc-tool")
        case = {
            key: bytes.fromhex(value) for key, value in vectors("bf-bls12-381")["valid"][0].items()
        }
        with EmulatedCard.open(tmp_path / "card", Image()) as transport:
            card, own = Card(transport), CardSecrets.derive(bytes(32), bytes(16))
            about = AuthorityInfo("bf", "none", bytes(32), case["master_public"])
            card.set_up(own, about, "123456", "12345678")
            with card.manage(own.channel) as management:
                management.load_key(KeyRecord(case["identity"], case["private_key"]))

        page = (ROOT / "apdu-spec/README.md").read_text(encoding="utf-8")
        page = page.replace("<ciphertext>", (case["U"] + case["V"] + case["W"]).hex(" "))
        examples = re.findall(r"^\| Example \| `(.*)` \|$", page, re.MULTILINE)
        command = [opensc_tool, "--reader", "0", "--card-driver", "default"]
        with serving(daemon, f"emu:{tmp_path / 'card'}"):
            atr = subprocess.check_output([*command, "--atr"], text=True)
            output = subprocess.check_output([*command, *(f"-s{e}" for e in examples)], text=True)
        assert b"ibecard".hex(":") in atr
        assert output.count("Received (SW1=0x90, SW2=0x00)") == len(examples)
        assert case["message"].hex(" ").upper() in output


def test_serve_takes_only_card_files_that_exist(ibecard):
    assert "in a reader already" in ibecard("card serve --card pcsc:", status=2).stderr
    assert "no card file" in ibecard("card serve --card emu:none.card", status=1).stderr
