"""Whatever a parser is given, it returns what was written, or refuses with a message."""

import base64
import io
import json
import textwrap
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibecard import IbecardError, PublicParameters
from ibecard.age import bech32
from ibecard.age.header import MAX_HEADER_BYTES, header_bytes, read_header
from ibecard.age.stanzas import Stanza
from ibecard.age.strings import CardIdentity, Recipient
from ibecard.age.wrapped_key import wrapped_keys
from ibecard.authority.log import Log
from ibecard.authority.shares import parse_share, read_share
from ibecard.util import record_codec

GOLDEN = Path(__file__).parent / "golden"
PUBLIC = PublicParameters.load(GOLDEN / "authority")

words = st.text(st.characters(min_codepoint=33, max_codepoint=126), min_size=1, max_size=9)
stanzas = st.builds(Stanza, words, st.lists(words, max_size=3).map(tuple), st.binary(max_size=150))
json_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@st.composite
def mutated(draw, data):
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=3)) + data[start + draw(st.integers(0, 3)) :]


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers") / "file"


def test_bech32_against_bip_173():
    data = bytes.fromhex("00443214c74254b635cf84653a56d7c675be77df")
    text = "abcdef1qpzry9x8gf2tvdw0s3jn54khce6mua7lmqqqxw"
    assert bech32.encode("abcdef", data) == text
    assert bech32.decode("abcdef", text.upper()) == data
    with pytest.raises(ValueError, match="case"):
        bech32.decode("abcdef", text.capitalize())


@given(st.binary(max_size=300), st.data())
def test_bech32_round_trips_and_notices_a_typo(data, more):
    text = bech32.encode("age1x", data)
    assert bech32.decode("age1x", text) == data
    place = more.draw(st.integers(0, len(text) - 1))
    typo = more.draw(st.sampled_from("qpzb1").filter(lambda letter: letter != text[place]))
    with pytest.raises(ValueError):
        bech32.decode("age1x", text[:place] + typo + text[place + 1 :])


@given(st.lists(st.binary(), max_size=4), st.data())
def test_fields_have_one_encoding(values, more):
    record = record_codec.pack(*values)
    assert record_codec.unpack(record, len(values)) == values
    other = more.draw(mutated(record))
    with suppress(ValueError):
        assert record_codec.pack(*record_codec.unpack(other, len(values))) == other


@given(st.lists(stanzas, min_size=1, max_size=4), st.booleans())
def test_headers_round_trip(written, armored):
    data = header_bytes(written, bytes(16)) + bytes(99)
    lines = textwrap.wrap(base64.b64encode(data).decode(), 64)
    text = ["-----BEGIN AGE ENCRYPTED FILE-----", *lines, "-----END AGE ENCRYPTED FILE-----"]
    header = read_header(io.BytesIO("\n".join(text).encode() if armored else data))
    assert (header.stanzas, header.armored, header.rest.read()) == (written, armored, bytes(99))
    header.check(bytes(16))


@given(st.sampled_from(["letter.age", "letter.asc"]), st.data())
def test_mutated_headers(name, more):
    source = io.BytesIO(more.draw(mutated((GOLDEN / name).read_bytes())))
    with suppress(IbecardError):
        assert all(key.ciphertext for key in wrapped_keys(read_header(source).stanzas))


@pytest.mark.parametrize("start", [b"\n", b"age-encryption.org/v1\n"])
def test_an_endless_line_is_refused(start):
    with pytest.raises(IbecardError, match="header of over 1,024 KB"):
        read_header(io.BytesIO(start + b" " * 2 * MAX_HEADER_BYTES))


def test_endless_stanzas_are_refused():
    with pytest.raises(IbecardError, match="header of over 2,000 stanzas"):
        read_header(io.BytesIO(b"age-encryption.org/v1\n" + 2001 * bytes(Stanza("a"))))


def test_endless_blank_lines_in_armour_are_refused():
    source = io.BytesIO(b"-----BEGIN AGE ENCRYPTED FILE-----" + b"\n" * 10_000_000)
    with pytest.raises(IbecardError, match="blank space"):
        read_header(source)
    assert source.tell() < 200_000


@given(mutated(record_codec.pack(*PUBLIC.to_fields(), b"alice")))
def test_mutated_recipients(record):
    with suppress(IbecardError):
        recipient = Recipient.parse(bech32.encode("age1ibecard", record))
        assert Recipient.parse(str(recipient)) == recipient


@given(st.binary(min_size=32, max_size=32), st.text(), st.text())
def test_identities_round_trip(fingerprint, address, name):
    identity = CardIdentity(fingerprint.hex(), address, name=name)
    assert CardIdentity.parse(str(identity)) == identity


@given(st.sampled_from(list(json.loads(PUBLIC.to_bytes()))), json_values)
def test_mutated_public_files(scratch, key, value):
    scratch.write_text(json.dumps({**json.loads(PUBLIC.to_bytes()), key: value}))
    with suppress(IbecardError):
        assert PublicParameters.load(scratch) == PUBLIC and key == "name"


@given(st.data())
def test_a_register_that_loads_can_be_listed(scratch, more):
    lines = (GOLDEN / "authority" / "register.jsonl").read_text().splitlines()
    entries = list(map(json.loads, lines))
    entry = more.draw(st.sampled_from(entries))
    entry[more.draw(st.sampled_from(list(entry)))] = more.draw(json_values)
    scratch.write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))
    with suppress(IbecardError):
        for holding in Log(PUBLIC, None).read(scratch).register.holdings():
            assert PUBLIC.epoch.summarize(sorted(holding.granted())) or not holding.granted()
            assert isinstance(holding.since, str) and bytes.fromhex(holding.card.id)


@given(mutated((GOLDEN / "backup" / "share-1.txt").read_bytes()))
def test_a_mutated_share_is_refused_or_unchanged(data):
    with suppress(IbecardError):
        share = parse_share(data.decode(errors="replace"), "share")
        assert share == read_share(GOLDEN / "backup" / "share-1.txt")
