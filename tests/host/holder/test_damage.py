"""A bad bit in a card file, and a listener at the reader, as the commands meet them."""

from pathlib import Path

import pytest

from ibecard.age.header import read_header
from ibecard.age.wrapped_key import wrapped_keys
from ibecard.authority.folder import Folder
from ibecard.authority.unlocked import Unlocked
from ibecard.build.firmware import Image
from ibecard.card.scp03 import BLANK_CARD_KEYS
from ibecard.card.spec import Ins
from ibecard.routes.emulated import EmulatedCard
from virtual_reader import pcscd

CARD = "--card emu:alice.card"
IDENTITY = b"ibecard-v1\0alice@example.org\0002020"


def flip(place, bit):
    data = bytearray(Path("alice.card").read_bytes())
    data[place(data)] ^= 1 << bit
    Path("alice.card").write_bytes(data)


@pytest.mark.parametrize("mend", ["issue", "renewal"])
@pytest.mark.parametrize(
    ("offset", "bit"),
    [(-1, 7), (-5, 1), (12, 0), (60, 2), (-20, 4)],
    ids=["length", "policy", "name", "key", "checksum"],
)
def test_a_damaged_key_is_reported_and_replaced(run, offset, bit, mend):
    flip(lambda data: data.index(IDENTITY) + offset, bit)
    card = run.card("alice")
    assert (run.keys("alice"), len(card["damaged_keys"])) == ({"alice 2021"}, 1)
    assert "DAMAGED" in run(f"card info {CARD}").stdout
    for line in "decrypt letter.age", "card verify", "doctor":
        assert "damage" in run(f"{line} {CARD}", status=1).output
    if mend == "issue":
        run.issue("alice")
    else:
        run.renew("alice", options="--epoch 2020")
    assert run(f"decrypt {CARD} letter.age").stdout_bytes == Path("letter").read_bytes()
    assert not run.card("alice")["damaged_keys"]


def test_its_holder_can_delete_it(run):
    flip(lambda data: data.index(IDENTITY), 0)
    run(f"card delete {CARD} --slot {run.card('alice')['damaged_keys'][0]} --yes")
    run(f"card verify {CARD}")


@pytest.mark.parametrize("mend", [f"decrypt {CARD} letter.age", "issue"])
def test_damaged_lines_are_made_again(run, mend):
    for table in 0, 1:
        flip(lambda data, table=table: len(data) - 17 * 1024 * (table + 1) + 99, 3)
    assert len(run.card("alice")["damaged_lines"]) == 2
    assert "lines are damaged" in run(f"doctor {CARD}", status=1).output
    if mend == "issue":
        run.issue("alice")
    else:
        assert "made them again" in run(mend).stderr
    card = run.card("alice")
    assert not card["damaged_lines"] and all(key["lines"] for key in card["keys"])


def test_a_listener_under_pcscd_hears_no_secret(run):
    class Tapped(EmulatedCard):
        def transmit(self, command):
            wire.extend([command, response := super().transmit(command)])
            return response

    wire = []
    with pcscd() as daemon, daemon.holding(Tapped(Image())):
        run("issue carol@example.org --authority acme --card pcsc:")
        Path("file").write_bytes(run.send("carol"))
        assert run("decrypt --card pcsc: file").stdout == "news"
        run("card change-pin --card pcsc:", new_pin="a new PIN")
        run("card unblock --card pcsc:", new_pin="another PIN")
        card = run.json("card info --card pcsc:")

    authority = Unlocked.open(Folder("acme"), "correct horse")
    scheme, identity = authority.public.ibe, bytes.fromhex(card["keys"][0]["identity"])
    with Path("file").open("rb") as file:
        [stanza] = wrapped_keys(read_header(file).stanzas)
    key = scheme.extract(authority.secrets.master, identity)
    shared = authority.card_secrets(card["card_id"])
    file_key = scheme.decrypt(key, identity, stanza.ciphertext)
    codes = b"246810", b"13579135", b"a new PIN", b"another PIN"
    for secret in *codes, file_key, key, shared.renewal_key, shared.channel.enc:
        assert secret[:8] not in b"".join(wire)
    # A channel under a blank card's well-known keys would hide nothing.
    versions = {apdu[2] for apdu in wire[::2] if apdu[1] == Ins.INITIALIZE_UPDATE}
    assert versions and BLANK_CARD_KEYS.version not in versions
