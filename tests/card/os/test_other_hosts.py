"""Management by hosts that are not ours: yubikit itself, and one with gp's habits."""

import pytest

from gp_host import TEST_KEY, GpHost, check_value, send
from ibecard.card import Card, ChannelKeys, Life
from ibecard.card.errors import CardError
from ibecard.card.spec import AID, Sw
from ibecard.lab.throwaway import PIN, PUK
from support import require_module

LONG_NAME = b"n" * 274
NEW_KEYS = [bytes([value]) * 16 for value in (1, 2, 3)]


def gp(specimen, level):
    keys = specimen.secrets.channel
    host = GpHost(specimen.transport, keys.enc, keys.mac, keys.dek)
    assert host.authenticate(level) == Sw.OK and host.card_is_genuine
    return host


def test_yubikit_manages_a_card_from_blank(blank):
    smartcard = require_module("yubikit.core.smartcard")
    scp = require_module("yubikit.core.smartcard.scp")
    security_domain = require_module("yubikit.securitydomain")
    answers = []

    class Connection(smartcard.SmartCardConnection):
        transport = smartcard.TRANSPORT.USB

        def send_and_receive(self, apdu):
            answer = blank.transport.transmit(apdu)
            answers.append((apdu, answer))
            return answer[:-2], int.from_bytes(answer[-2:])

        def close(self):
            pass

    def connect(version, *keys):
        # The session's constructor would select a YubiKey's own AID.
        session = object.__new__(security_domain.SecurityDomainSession)
        session.protocol = smartcard.SmartCardProtocol(Connection())
        session.protocol.select(AID)
        session.authenticate(scp.Scp03KeyParams(scp.KeyRef(1, version), scp.StaticKeys(*keys)))
        return session

    connect(0xFF, *[TEST_KEY] * 3).store_data(
        blank.secrets.set_up_record(blank.authority, PIN, PUK)
    )
    keys = blank.secrets.channel
    session = connect(keys.version, keys.enc, keys.mac, keys.dek)
    session.store_data(blank.record(LONG_NAME).to_bytes())
    assert session.get_data(0x0200).endswith(LONG_NAME)
    session.put_key(scp.KeyRef(1, 0x31), scp.StaticKeys(*NEW_KEYS), keys.version)
    listed = connect(0x31, *NEW_KEYS).get_key_information()
    assert listed == {scp.KeyRef(kid, 0x31): {0x88: 16} for kid in (1, 2, 3)}

    # yubikit overlooks a refused EXTERNAL AUTHENTICATE and a missing R-MAC.
    assert {answer[-2] for _, answer in answers} == {0x90, 0x61}
    assert any(apdu[0] & 0x10 for apdu, _ in answers)
    wrapped = [answer for apdu, answer in answers if apdu[0] & 0x14 == 0x04 and apdu[1] != 0x82]
    assert all(len(answer) >= 10 for answer in wrapped)
    assert blank.decrypts(*blank.card.keys())


@pytest.mark.parametrize("level", [0x03, 0x13, 0x33])
def test_gp_sets_up_and_loads(blank, level):
    host = GpHost(blank.transport)
    assert host.authenticate(level) == Sw.OK
    assert host.command("80E62000", bytes([0, 0, len(AID), *AID, 0, 0, 0])) == (b"", Sw.OK)
    assert host.store_data(blank.secrets.set_up_record(blank.authority, PIN, PUK)) == (b"", Sw.OK)
    key = blank.record(LONG_NAME).to_bytes()
    assert host.store_data(key)[1] == Sw.DENIED  # never under the keys that everyone knows
    assert gp(blank, level).store_data(key) == (b"\0", Sw.OK)
    assert blank.decrypts(*blank.card.keys())


def test_gp_splits_a_long_command_by_p1(issued):
    assert gp(issued, 0x03).command("80E28000", issued.record(LONG_NAME).to_bytes())[1] == Sw.OK
    assert issued.decrypts(*issued.card.keys())


def test_gp_changes_the_keys_at_its_default_level(issued):
    host = gp(issued, 0x01)
    template = bytes.fromhex("E012 C00401308810 C00402308810 C00403308810")
    assert host.command("80CA00E0") == (template, Sw.OK)
    checks = b"".join(map(check_value, NEW_KEYS))
    assert host.put_keys(0x30, 0x31, NEW_KEYS) == (b"\x31" + checks, Sw.OK)
    with issued.card.manage(ChannelKeys(0x31, *NEW_KEYS)) as management:
        assert management.info().life == Life.ISSUED


def test_a_blank_card_with_other_keys_can_be_set_up_through_the_link(blank):
    host = GpHost(blank.transport)
    host.authenticate()
    assert host.put_keys(0, 0x01, NEW_KEYS)[1] == Sw.OK
    with pytest.raises(CardError, match="does not accept"):
        blank.set_up()
    blank.card = Card(blank.transport)
    blank.set_up()


def test_put_key_takes_all_three_keys_or_none(issued):
    host, before = gp(issued, 0x01), issued.flash
    assert host.put_keys(0x32, 0x31, NEW_KEYS)[1] == Sw.NOT_FOUND
    assert host.put_keys(0x30, 0x80, NEW_KEYS)[1] == Sw.WRONG_DATA
    assert host.put_keys(0x30, 0x31, NEW_KEYS[:2])[1] == Sw.WRONG_LENGTH
    host.dek = TEST_KEY
    assert host.put_keys(0x30, 0x31, NEW_KEYS)[1] == Sw.WRONG_DATA
    assert issued.flash == before


@pytest.mark.parametrize("level", [0x01, 0x11])
def test_a_channel_without_encryption_manages_no_private_key(issued, level):
    issued.load(b"alice")
    host, before = gp(issued, level), issued.flash
    assert host.store_data(issued.record(b"bob").to_bytes())[1] == Sw.DENIED
    assert [host.command(header)[1] for header in ("80340000", "80380000")] == [Sw.DENIED] * 2
    assert issued.flash == before


@pytest.mark.parametrize("level", [0x00, 0x02, 0x10, 0x21, 0x31, 0x34])
def test_other_levels_are_refused(blank, level):
    assert GpHost(blank.transport).authenticate(level) == Sw.WRONG_PARAMETERS


def test_a_stranger_who_ignores_the_refusal_changes_nothing(issued):
    issued.load(b"alice")
    host, before = GpHost(issued.transport), issued.flash
    assert host.authenticate(0x33) == Sw.WRONG_CRYPTOGRAM
    assert host.store_data(issued.record(b"bob").to_bytes())[1] == Sw.DENIED
    assert host.put_keys(0, 0x31, NEW_KEYS)[1] == Sw.DENIED
    for header in "80340000", "80320100", "80380000":
        assert host.command(header)[1] == Sw.DENIED
        assert send(issued.transport, bytes.fromhex(header))[1] == Sw.DENIED
    assert issued.flash == before


def test_the_authority_does_not_decrypt_without_the_pin(issued):
    issued.load(b"alice")
    assert gp(issued, 0x33).command("802A0000", issued.ciphertext(b"alice"))[1] == Sw.DENIED


@pytest.mark.parametrize("between", ["80E28002", "80CA0100", "80E26001"])
def test_an_interrupted_record_is_erased(issued, between):
    host, before = gp(issued, 0x33), issued.flash
    record = issued.record(b"alice").to_bytes()
    assert host.command("80E20000", record[:-1])[1] == Sw.OK
    host.command(between)
    assert issued.flash == before
    assert host.command("80E28001", record[-1:])[1] == Sw.WRONG_PARAMETERS
