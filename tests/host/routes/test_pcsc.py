"""The PC/SC transport against a real pcscd, with a card that only takes notes."""

import socket
from contextlib import contextmanager
from functools import reduce

import pytest

from ibecard.card.transport import CardReset, Transport, TransportError
from ibecard.routes import pcsc, vpcd
from ibecard.routes.pcsc import PcscTransport, scard
from ibecard.routes.pcsc_errors import (
    AccessDenied,
    CardRemoved,
    NoCard,
    NoPyscard,
    NoReader,
    NoService,
    ReaderBusy,
)
from support import require_module
from virtual_reader import READERS, pcscd, problems, wait_until

OK = b"\x90\x00"
READ = bytes.fromhex("00ca000100")
VERIFY = bytes.fromhex("0020008006") + b"123456"
T0_ATR = bytes.fromhex("3b00")


class Echo(Transport):
    def __init__(self):
        self.log = []
        self.meanwhile = lambda: None

    def transmit(self, command):
        self.log.append(command)
        self.meanwhile()
        return command[-256:] + OK

    def reset(self):
        self.log.append("reset")

    def close(self):
        pass


@contextmanager
def other_program(share):
    _, context = scard.SCardEstablishContext(scard.SCARD_SCOPE_USER)
    status, handle, _ = scard.SCardConnect(context, READERS[0], share, scard.SCARD_PROTOCOL_T1)
    assert status == scard.SCARD_S_SUCCESS
    try:
        yield handle
    finally:
        scard.SCardDisconnect(handle, scard.SCARD_LEAVE_CARD)
        scard.SCardReleaseContext(context)


def reset_by_another_program():
    with PcscTransport() as other:
        other.reset()


def test_without_pyscard_the_extra_is_named(monkeypatch):
    monkeypatch.setattr(pcsc, "scard", None)
    with pytest.raises(NoPyscard) as error:
        PcscTransport()
    assert "ibecard[pcsc]" in error.value.hint


def test_no_service():
    require_module("smartcard.scard")
    assert problems() is NoService


def test_denied_access(monkeypatch):
    """Debian 12 builds pcscd without polkit, so its refusal is played."""
    require_module("smartcard.scard")
    refusal = [scard.SCARD_W_SECURITY_VIOLATION, 0]
    monkeypatch.setattr(scard, "SCardEstablishContext", lambda scope: refusal)
    assert problems() is AccessDenied


def test_no_reader():
    with pcscd(readers=False), pytest.raises(NoReader, match="no smartcard reader"):
        PcscTransport()


def test_the_atr_is_well_formed():
    historical_bytes = vpcd.ATR[1] & 0x0F
    assert len(vpcd.ATR) == 6 + historical_bytes + 1
    assert reduce(int.__xor__, vpcd.ATR[1:]) == 0


def test_serve_names_a_missing_reader_and_a_silent_one(monkeypatch):
    monkeypatch.setattr(vpcd, "_GREETING_SECONDS", 0.1)
    with socket.socket() as reader:
        reader.bind(("127.0.0.1", 0))
        with pytest.raises(TransportError, match="no virtual reader answers"):
            vpcd.connect(*reader.getsockname())
        reader.listen()
        with pytest.raises(TransportError, match="does not take the card"):
            vpcd.connect(*reader.getsockname())


class TestWithReaders:
    @pytest.fixture
    def card(self, daemon):
        echo = Echo()
        with daemon.holding(echo) as echo.pull_out:
            yield echo

    def test_no_card(self, daemon):
        with pytest.raises(NoCard, match=f"{READERS[0]}.* or .*{READERS[1]}"):
            PcscTransport()

    def test_choice_of_reader(self, daemon, card):
        assert problems() == [None, NoCard]
        with PcscTransport() as only_card:
            assert only_card.reader == READERS[0]
        with pytest.raises(NoReader, match="'omnikey'") as error:
            PcscTransport("omnikey")
        assert READERS[1] in error.value.hint
        with daemon.holding(Echo(), slot=1):
            with PcscTransport("pcd 00 01") as named:
                assert named.reader == READERS[1]
            with pytest.raises(TransportError, match="several readers"):
                PcscTransport("virtual")

    def test_t1_carries_the_longest_apdus(self, card):
        longest = bytes.fromhex("80e20000ff") + bytes(range(255)) + b"\0"
        with PcscTransport() as transport:
            assert transport.transmit(longest) == longest[-256:] + OK
        assert card.log[-1] == longest

    def test_t0_has_one_length_byte(self, daemon):
        card = Echo()
        with daemon.holding(card, atr=T0_ATR), PcscTransport() as transport:
            for command in "00a40000", "00b0000010", "00d6000001aa", "0088000001aa00":
                transport.transmit(bytes.fromhex(command))
        sent = [command.hex() for command in card.log[-4:]]
        assert sent == ["00a4000000", "00b0000010", "00d6000001aa", "0088000001aa"]

    def test_a_reader_held_exclusively(self, card):
        with other_program(scard.SCARD_SHARE_EXCLUSIVE):
            assert problems() == [ReaderBusy, NoCard]

    def test_a_transaction_that_never_ends(self, card):
        with (
            PcscTransport(patience=1) as transport,
            other_program(scard.SCARD_SHARE_SHARED) as handle,
        ):
            scard.SCardBeginTransaction(handle)
            with pytest.raises(ReaderBusy):
                transport.transmit(READ)
            assert problems() == [ReaderBusy, NoCard]
        assert READ not in card.log
        wait_until(lambda: problems() == [None, NoCard])  # The abandoned calls let go.

    def test_a_transaction_keeps_others_out(self, card):
        with (
            PcscTransport() as transport,
            transport.transaction(),
            pytest.raises(ReaderBusy),
        ):
            transport.transmit(READ)
            PcscTransport(patience=1)

    def test_a_reset_between_operations_is_absorbed(self, card):
        with PcscTransport() as transport:
            transport.transmit(VERIFY)
            reset_by_another_program()
            assert transport.transmit(READ) == READ + OK
        assert card.log.count(VERIFY) == 1

    def test_a_reset_within_an_operation_is_reported(self, card, monkeypatch):
        """pcscd keeps other programs out of a transaction; Windows resets a card idle in one."""
        with PcscTransport() as transport:
            with monkeypatch.context() as patch, pytest.raises(CardReset):
                patch.setattr(scard, "SCardTransmit", lambda *_: [scard.SCARD_W_RESET_CARD, []])
                transport.transmit(VERIFY)
            assert transport.transmit(READ) == READ + OK
        assert VERIFY not in card.log

    def test_closing_resets_the_card_only_after_a_pin(self, card):
        for command, last in (READ, READ), (VERIFY, "reset"):
            with PcscTransport() as transport:
                transport.transmit(command)
            assert card.log[-1] == last

    def test_a_card_pulled_out_during_a_command(self, card):
        card.meanwhile = card.pull_out
        with PcscTransport() as transport, pytest.raises(CardRemoved):
            transport.transmit(VERIFY)
        assert card.log.count(VERIFY) == 1

    def test_the_next_card_never_gets_this_ones_pin(self, daemon, card):
        successor = Echo()
        with PcscTransport() as transport:
            card.pull_out()
            wait_until(lambda: not daemon.holds_card())
            with daemon.holding(successor):
                with pytest.raises(CardRemoved):
                    transport.transmit(VERIFY)
                reset_by_another_program()  # This hides the removal from pcscd's next answer.
                with pytest.raises(CardRemoved):
                    transport.transmit(VERIFY)
        assert VERIFY not in successor.log
