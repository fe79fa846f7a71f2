"""The host's session: what it sends, what it shows, and what it makes of odd cards."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibecard.card import Card, CardSecrets, errors
from ibecard.card.link import Command, Link
from ibecard.card.spec import Ins, Sw
from ibecard.card.transport import Transport
from ibecard.lab.throwaway import PIN, PUK
from tools.campaigns.specimen import MESSAGE

FCI = bytes.fromhex("6F198408F069626563617264A50D530B0100") + b"bls12-381"


class Scripted(Transport):
    def __init__(self, answer):
        self.answer = answer
        self.sent = []

    def transmit(self, command):
        self.sent.append(command)
        return self.answer(command)

    def reset(self):
        pass

    def close(self):
        pass


def watched(specimen):
    """A session that confirms no last try, and the list of what it sends."""
    transport = Scripted(specimen.transport.transmit)
    return Card(transport), transport.sent


def pins_in(sent):
    return [apdu for apdu in sent if apdu[1] == Ins.VERIFY and len(apdu) > 5]


def test_one_pin_entry_serves_until_a_reset(issued):
    [key] = issued.load(b"alice", lines=True)
    card, sent = watched(issued)
    ciphertext = issued.ciphertext(b"alice")
    assert card.decrypt(key, ciphertext, PIN) == card.decrypt(key, ciphertext, PIN) == MESSAGE
    assert len(pins_in(sent)) == 1
    issued.transport.reset()
    with pytest.raises(errors.PinRequired):
        card.decrypt(key, ciphertext)


def test_tries_are_counted_and_the_last_needs_confirmation(issued):
    card, sent = watched(issued)
    for left in "2 tries left", "1 try left":
        with pytest.raises(errors.WrongPin, match=f"wrong PIN: {left}"):
            card.verify_pin("000000")
    with pytest.raises(errors.LastTry):
        card.verify_pin(PIN)
    assert len(pins_in(sent)) == 2
    with pytest.raises(errors.WrongPin, match="now blocked") as raised:
        issued.card.verify_pin("000000")
    assert "card unblock" in raised.value.hint
    with pytest.raises(errors.PinBlocked):
        card.verify_pin(PIN)


def test_the_card_itself_refuses_the_right_pin_when_blocked(issued):
    def verify(pin):
        return issued.card.exchange(Command(Ins.VERIFY, 0, 0x80, pin.ljust(16, b"\xff"))).status

    statuses = [verify(pin) for pin in (b"1234567", b"12345", b"123457", PIN.encode(), b"0000")]
    assert statuses == [0x63C2, 0x63C1, 0x63C0, Sw.BLOCKED, Sw.BLOCKED]


@pytest.mark.parametrize(
    "pin", ["", "123", "1" * 17, "é" * 9, "123456\n", "123\u200b456", "\udcff123"]
)
def test_a_malformed_pin_is_not_sent(issued, pin):
    card, sent = watched(issued)
    for attempt in (
        lambda: card.verify_pin(pin),
        lambda: card.change_pin(PIN, pin),
        lambda: card.unblock(pin, PIN),
    ):
        with pytest.raises(errors.MalformedPin):
            attempt()
    assert sent == []


def test_a_pin_is_the_same_however_its_accents_are_typed(issued):
    issued.card.change_pin(PIN, "caf\u00e9 au")
    issued.card.verify_pin("cafe\u0301 au")
    assert issued.card.info().pin_verified


def test_another_authority_gets_one_command(issued):
    card, sent = watched(issued)
    stranger = CardSecrets.derive(bytes(32), issued.secrets.card_id)
    with pytest.raises(errors.WrongAuthority), card.manage(stranger.channel):
        pass
    assert [apdu[1] for apdu in sent] == [Ins.SELECT, Ins.INITIALIZE_UPDATE]


def test_the_derivation_of_card_keys_is_frozen():
    """Expected values from `openssl kdf HKDF`."""
    derived = CardSecrets.derive(bytes(range(32)), bytes(range(16)))
    keys = derived.channel
    assert (keys.enc + keys.mac + keys.dek + derived.renewal_key).hex() == (
        "e8efecd8921b1e6d9f4df1232d35c612783d215f4ad5ae24f9301c76d6f603ec6a067fe4677a975b"
        "a0c2b77314ee5dc897488846de4a080136437b4f5fc70654514f991d2dc0246ba6e3f7e6d7964df8"
    )


def test_no_secret_crosses_the_link_or_shows_in_a_trace(blank):
    lines, transport = [], Scripted(blank.transport.transmit)
    blank.card = Card(transport, trace=lines.append)
    blank.set_up()
    [key] = blank.load(b"alice")
    assert blank.decrypts(key)
    blank.card.change_pin(PIN, "654321")
    blank.card.unblock(PUK, PIN)

    assert not any(blank.record(b"alice").material[:8] in apdu for apdu in transport.sent)
    # A blank card's keys are public, so its set-up must not show even in encrypted form.
    stored = [apdu[5:13] for apdu in transport.sent if apdu[1] == Ins.STORE_DATA]
    for secret in PIN.encode(), PUK.encode(), b"654321", MESSAGE, *stored:
        assert secret.hex().upper() not in "".join(lines)
    assert "> 04 20 00 80 28 [40 bytes masked] 00 (VERIFY)" in lines
    assert len(lines) == 2 * len(transport.sent)


def test_a_response_comes_together_over_t0():
    answers = iter([b"\x6c\x03", b"abc\x61\x00", b"\x6c\x02", b"de\x90\x00"])
    transport = Scripted(lambda _: next(answers))
    assert Link(transport).exchange(Command(Ins.GET_DATA, 1, 0)) == (b"abcde", Sw.OK)
    expected = ["80ca010000", "80ca010003", "00c0000000", "00c0000002"]
    assert [apdu.hex() for apdu in transport.sent] == expected


@pytest.mark.parametrize(
    ("command", "apdus"),
    [
        (Command(Ins.RESET), ["80380000"]),
        (Command(Ins.GET_DATA, 1, 0), ["80ca0100 00"]),
        (Command(Ins.VERIFY, 0, 0x80, b"ab"), ["00200080 02 6162"]),
        (Command(Ins.DECRYPT, 0, 0, b"ab"), ["802a0000 02 6162 00"]),
        (Command(Ins.RESET, 0, 0, b"ab", secure=True), ["84380000 02 6162 00"]),
        (Command(Ins.DECRYPT, 0, 0, bytes(256)), ["902a0000ff" + "00" * 255, "802a0000 01 00 00"]),
    ],
    ids=["case 1", "case 2", "case 3", "case 4", "wrapped", "chained"],
)
def test_le_is_sent_exactly_when_data_may_come_back(command, apdus):
    transport = Scripted(lambda _: b"\x90\x00")
    Link(transport).exchange(command)
    assert transport.sent == list(map(bytes.fromhex, apdus))


@pytest.mark.parametrize("answer", [b"x\x61\x01", b"\x6c\x01", b"\x90"])
def test_an_endless_or_empty_answer_is_an_error(answer):
    with pytest.raises(errors.ProtocolError):
        Link(Scripted(lambda _: answer)).exchange(Command(Ins.GET_DATA))


def test_6c_does_not_make_the_host_repeat_a_pin():
    transport = Scripted(lambda _: b"\x6c\x10")
    Link(transport).exchange(Command(Ins.VERIFY, 0, 0x80, bytes(16)))
    assert len(transport.sent) == 1


@pytest.mark.parametrize("answer", [b"\x6a\x82", b"\x90\x00", FCI + b"\x1b\x90\x00"])
def test_a_foreign_card_gets_only_select(answer):
    transport = Scripted(lambda _: answer)
    with pytest.raises(errors.ForeignCard):
        Card(transport).verify_pin(PIN)
    assert len(transport.sent) == 1


@given(st.lists(st.lists(st.integers(0, 2), max_size=40).map(bytes), min_size=1))
def test_any_description_parses_or_is_a_card_error(objects):
    def answer(apdu):
        return (FCI if apdu[1] == Ins.SELECT else objects[apdu[3] % len(objects)]) + b"\x90\x00"

    try:
        card = Card(Scripted(answer))
        assert card.info().key_count == len(card.keys())
    except errors.ProtocolError:
        pass
