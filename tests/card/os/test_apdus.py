"""Framing, chaining and the random generator, on raw APDUs."""

import itertools

import pytest

from ibecard.build.firmware import Image
from ibecard.card import Card
from ibecard.card.spec import AID, Sw
from ibecard.lab.throwaway import PIN
from ibecard.routes.emulated import EmulatedCard
from tools.campaigns.specimen import MESSAGE, Specimen

INITIALIZE_UPDATE = "8050000008 0102030405060708"


def send(specimen, text):
    answer = specimen.transport.transmit(bytes.fromhex(text))
    return answer[:-2], int.from_bytes(answer[-2:])


@pytest.mark.parametrize(
    ("apdu", "status"),
    [
        ("", Sw.WRONG_LENGTH),
        ("00A404", Sw.WRONG_LENGTH),
        ("00A40400 02 F0", Sw.WRONG_LENGTH),
        ("00A40400 01 F0 00 00", Sw.WRONG_LENGTH),
        ("00A40400 00 00", Sw.WRONG_LENGTH),
        ("00A40400 000008" + AID.hex(), Sw.WRONG_LENGTH),
        ("00A40400" + "FF" * 1000, Sw.WRONG_LENGTH),
        ("01A40400", Sw.UNKNOWN_CLASS),
        ("00B00000", Sw.UNKNOWN_INSTRUCTION),
        ("80F40000", Sw.UNKNOWN_INSTRUCTION),
        ("80F600FF", Sw.UNKNOWN_INSTRUCTION),
        ("00A40000", Sw.WRONG_PARAMETERS),
        ("00A40400 05 A000000308", Sw.WRONG_APPLICATION),
        ("00C00000 10", Sw.WRONG_STATE),
        ("80CA9F7F 00", Sw.NOT_FOUND),
        ("80CA02FF 00", Sw.NOT_FOUND),
        ("00200080 06 313233343536", Sw.WRONG_LENGTH),
        ("00240080 20" + "30" * 19 + "FF" * 13, Sw.WRONG_DATA),
        ("802A0000 01 00", Sw.DENIED),
        ("80500000 10" + "00" * 16, Sw.WRONG_LENGTH),
        ("84823300 10" + "00" * 16, Sw.WRONG_STATE),
    ],
)
def test_refusals_change_nothing(issued, apdu, status):
    before = issued.flash
    assert send(issued, apdu) == (b"", status)
    assert issued.flash == before


def test_a_command_arrives_in_parts_of_any_size(issued):
    issued.load(b"alice")
    issued.card.verify_pin(PIN)
    *first, last = issued.ciphertext(b"alice")
    assert send(issued, "902A0001 02 0000") == (b"", Sw.OK)  # abandoned
    for byte in first:
        assert send(issued, f"902A0000 01 {byte:02x}") == (b"", Sw.OK)
    assert send(issued, f"802A0000 01 {last:02x} 0A") == (MESSAGE[:10], Sw.MORE + 6)
    assert send(issued, "00C00000 05") == (MESSAGE[10:15], Sw.MORE + 1)
    assert send(issued, "00C00000 00") == (MESSAGE[15:], Sw.OK)


def test_a_new_command_drops_a_half_read_response(blank):
    assert send(blank, "80CA0100 01")[1] >> 8 == Sw.MORE >> 8
    assert send(blank, "80CA00CF 00") == (b"\xcf\x0a" + bytes(10), Sw.OK)
    assert send(blank, "00C00000 00") == (b"", Sw.WRONG_STATE)


def test_an_endless_chain_is_refused(blank):
    statuses = [send(blank, "902A0000 FF" + "00" * 255)[1] for _ in range(4)]
    assert Sw.WRONG_DATA in statuses


def test_a_lab_image_says_so(blank):
    assert not blank.card.info().lab
    assert Card(EmulatedCard(Image(lab=True))).info().lab


def test_challenges_differ_after_a_reset_and_in_a_copy(issued):
    copy = Specimen()
    challenges = set()
    for specimen in issued, copy, issued, copy:
        specimen.restore(issued.flash)
        challenges |= {send(specimen, INITIALIZE_UPDATE)[0][13:21] for _ in range(2)}
    assert len(challenges) == 8


def cycle(period):
    source = itertools.cycle(period)
    return lambda count: bytes(itertools.islice(source, count))


BROKEN_NOISE = {
    "reports failure": lambda _: None,
    "stuck": bytes,
    "alternates": cycle(b"\x55\xaa"),
    "repeats its sample": cycle(bytes(range(48))),
    "short cycle": cycle(bytes(range(7))),
    "biased": cycle(bytes(value * (value % 3 == 1) for value in range(97))),
    "sticks after four bytes": cycle(b"\1\2\3\4" + bytes(999)),
    "cycles after four bytes": cycle(b"\1\2\3\4" + b"abcdefg" * 99),
    "sticks for a while": cycle(bytes(range(1, 31)) + bytes(28) + bytes(range(31, 256))),
}


@pytest.mark.parametrize("noise", BROKEN_NOISE.values(), ids=BROKEN_NOISE)
def test_a_broken_noise_source_opens_no_channel(blank, noise):
    blank.core.noise = noise
    assert send(blank, INITIALIZE_UPDATE) == (b"", Sw.NO_ENTROPY)
    assert send(blank, "84823300 10" + "00" * 16) == (b"", Sw.WRONG_STATE)
