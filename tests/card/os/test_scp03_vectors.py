"""Both ends of the secure channel against transcripts made by others."""

import ctypes
from pathlib import Path

import pytest

from gp_host import GpHost
from ibecard.build.firmware import Image
from ibecard.build.toolchain import cc
from ibecard.card import CardSecrets, ChannelKeys, scp03
from ibecard.card.errors import ProtocolError, WrongAuthority
from ibecard.card.link import Command, Response
from ibecard.card.spec import Ins, Sw
from support import ROOT, vectors

VECTORS = vectors("scp03")
TRANSCRIPTS = VECTORS["transcripts"]
each_transcript = pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda t: t["name"])


def split_command(text):
    apdu = bytes.fromhex(text)
    return apdu[:4], apdu[5 : 5 + apdu[4]] if len(apdu) > 5 else b""


def split_response(text):
    return Response(bytes.fromhex(text[:-4]), int(text[-4:], 16))


def keys_of(case):
    keys = (bytes.fromhex(case[f"key_{name}"]) for name in ("enc", "mac", "dek"))
    return ChannelKeys(int(case["key_version"], 16), *keys)


class CardEnd:
    def __init__(self, library):
        self.library = library

    def play(self, transcript, count=None):
        keys = keys_of(transcript)
        card_id = bytes.fromhex(transcript["diversification_data"]) + bytes(6)
        secrets = card_id + bytes([keys.version]) + keys.enc + keys.mac + keys.dek
        self.library.harness_start(secrets, bytes.fromhex(transcript["card_challenge"]))
        for number, exchange in enumerate(transcript["exchanges"][:count]):
            seen = self.unwrap(exchange["command"])
            if number >= 2:
                assert seen == (split_command(exchange["plain_command"])[1], Sw.OK)
            answer = split_response(exchange["plain_response"])
            assert self.wrap(answer) == split_response(exchange["response"])

    def unwrap(self, command):
        return self._call(self.library.harness_unwrap, *split_command(command))

    def wrap(self, answer):
        return self._call(self.library.harness_wrap, answer.status, answer.data)

    def status_of(self, command):
        status = self.unwrap(command).status
        return self.wrap(Response(b"", status)).status if status == Sw.OK else status

    def _call(self, function, first, data):
        buffer, length = ctypes.create_string_buffer(data, 512), ctypes.c_size_t(len(data))
        status = function(first, buffer, ctypes.byref(length))
        return Response(buffer.raw[: length.value], status)


@pytest.fixture(scope="module")
def card_end(tmp_path_factory):
    folder = tmp_path_factory.mktemp("channel")
    recipe = Image(chip="native").recipe()
    recipe.generate(folder)
    sources = [
        ROOT / "card" / f"{name}.c" for name in ("os/channel", "sym/aes", "sym/modes", "base/bytes")
    ]
    flags = *recipe.compile_flags(folder), "-fvisibility=default", "-shared"
    cc(*flags, *sources, Path(__file__).with_name("channel_harness.c"), "-o", folder / "channel.so")
    return CardEnd(ctypes.CDLL(folder / "channel.so"))


@each_transcript
def test_the_card_gives_the_transcript(card_end, transcript):
    card_end.play(transcript)


@pytest.mark.parametrize("case", VECTORS["invalid"], ids=lambda case: case["why"])
def test_the_card_refuses_and_closes_the_channel(card_end, case):
    transcript, after = TRANSCRIPTS[int(case["transcript"])], int(case["after"])
    card_end.play(transcript, after)
    assert card_end.status_of(case["command"]) in (Sw.DENIED, Sw.WRONG_CRYPTOGRAM)
    for later in transcript["exchanges"][after : after + 2]:
        assert card_end.status_of(later["command"]) in (Sw.DENIED, Sw.WRONG_STATE)


@each_transcript
def test_put_key_on_the_whole_card(blank, transcript):
    old, new = keys_of(transcript), keys_of(transcript["new_keys"])
    blank.secrets = CardSecrets(bytes(16), old, bytes(32))
    blank.set_up()
    host = GpHost(blank.transport, old.enc, old.mac, old.dek)
    assert host.authenticate(int(transcript["security_level"], 16)) == Sw.OK
    exchange = transcript["exchanges"][-1]
    header, data = split_command(exchange["plain_command"])
    assert host.command(header.hex(), data) == split_response(exchange["plain_response"])
    assert host.command("80CA00CF")[1] == Sw.OK  # The open channel keeps its session keys.
    with blank.card.manage(new):
        pass
    with pytest.raises(WrongAuthority), blank.card.manage(old):
        pass


def host_end(monkeypatch, tamper=lambda response: response):
    """Yield what the host makes of each response of the transcript at level 33."""
    transcript = TRANSCRIPTS[2]
    on_the_wire = iter(transcript["exchanges"])

    def card(command):
        exchange = next(on_the_wire)
        assert (command.header, command.data) == split_command(exchange["command"])
        response = split_response(exchange["response"])
        return tamper(response) if command.ins == Ins.STORE_DATA else response

    challenge = bytes.fromhex(transcript["host_challenge"])
    monkeypatch.setattr(scp03.secrets, "token_bytes", lambda _: challenge)
    channel = scp03.SecureChannel.authenticated(card, keys_of(transcript))
    for exchange in transcript["exchanges"][2:]:
        (_, ins, p1, p2), data = split_command(exchange["plain_command"])
        yield channel.exchange(Command(Ins(ins), p1, p2, data))


def test_the_host_gives_the_transcript(monkeypatch):
    expected = [split_response(e["plain_response"]) for e in TRANSCRIPTS[2]["exchanges"][2:]]
    assert list(host_end(monkeypatch)) == expected


@pytest.mark.parametrize("data", [b"", bytes(8)], ids=["no MAC", "wrong MAC"])
def test_the_host_refuses_a_forged_success(monkeypatch, data):
    with pytest.raises(ProtocolError, match="altered"):
        next(host_end(monkeypatch, lambda _: Response(data, Sw.OK)))
