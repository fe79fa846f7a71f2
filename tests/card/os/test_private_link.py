"""What a listener and a meddler get from the link. link.apdu has the card's own rules."""

import hashlib

import pytest

from ibecard.card import Card, errors
from ibecard.card.link import Command, Link
from ibecard.card.scp03 import SecureChannel
from ibecard.card.spec import Ins, Sw
from ibecard.card.transport import Transport
from ibecard.lab.throwaway import PIN


class Wire(Transport):
    def __init__(self, card, meddle=lambda command, answer: answer):
        self.card, self.meddle, self.sent = card, meddle, []

    def transmit(self, command):
        self.sent.append(command)
        return self.meddle(command, self.card.transmit(command))

    def reset(self):
        self.card.reset()

    def close(self):
        pass


def test_the_keys_are_as_the_command_set_says(issued):
    """With the generator as the host's point, the shared point is the card's."""
    exchange, generator = Link(issued.transport).exchange, issued.scheme.suite.points.generator
    theirs = exchange(Command(Ins.OPEN_LINK, 0, 0, generator)).checked()
    first, second = (
        hashlib.sha256(b"ibecard-v1 link" + number + generator + theirs + theirs).digest()
        for number in (b"\0", b"\1")
    )
    channel = SecureChannel(exchange, first[:16], first[16:], second[:16])
    assert channel.exchange(Command(Ins.VERIFY, 0, 0x80)).status == Sw.TRIES_LEFT + 3
    assert exchange(Command(Ins.OPEN_LINK, 0, 0, generator)).checked() != theirs


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"\x6d\x00", "offers no private link"),
        (b"\x64\x00", "random generator"),
        (b"\xc0" + bytes(47) + b"\x90\x00", "bad point"),
        (b"\x80" + bytes(47) + b"\x90\x00", "bad point"),
    ],
)
def test_the_host_never_falls_back(blank, answer, cause):
    wire = Wire(blank.transport, lambda sent, got: answer if sent[1] == Ins.OPEN_LINK else got)
    plain, blank.card = blank.card, Card(wire)
    with pytest.raises(errors.CardError, match=cause):
        blank.set_up()
    blank.card = plain
    blank.set_up()
    with pytest.raises(errors.CardError, match=cause):
        Card(wire).verify_pin(PIN)
    assert {apdu[1] for apdu in wire.sent} == {Ins.SELECT, Ins.GET_DATA, Ins.OPEN_LINK}


def test_an_altered_answer_is_noticed(issued):
    def flip(sent, got):
        return bytes([got[0] ^ 1]) + got[1:] if sent[1] == Ins.DECRYPT else got

    [key] = issued.load(b"alice")
    issued.card = Card(Wire(issued.transport, flip))
    with pytest.raises(errors.ProtocolError, match="altered on the way"):
        issued.decrypts(key)
