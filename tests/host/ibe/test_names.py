from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibecard.ibe.epochs import EpochSetting
from ibecard.ibe.names import BadName, Label, normalize_name, parse_name
from ibecard.util.errors import IbecardError
from ibecard.util.storage import file_stem

YEAR, MONTH, NONE = EpochSetting


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Alice@Example.ORG\r\n", "alice@example.org"),
        ("\u00a0JOSE\u0301@example.org", "jos\u00e9@example.org"),
        ("Straße", "straße"),
        ("Night Shift", "night shift"),
        ("Alice <Alice@example.org>", "alice@example.org"),
        ('"Doe, Jane" <jane@example.org>;', "jane@example.org"),
        ("jane@example.org <jane@example.org>", "jane@example.org"),
        ("MAILTO:bob@example.org", "bob@example.org"),
        ("é" * 127 + "x", "é" * 127 + "x"),
    ],
)
def test_names_are_normalised(typed, name):
    assert parse_name(typed) == name


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" ", "empty"),
        ("al\u200bice", "U.200B .ZERO WIDTH SPACE"),
        ("a\0b", "U.0000 .a control character"),
        ("a\udce9", "not UTF-8"),
        ("a\ue000", "private-use"),
        ("a\uffff", "unassigned"),
        ("é" * 128, "256 bytes"),
        ("a@example.org, b@example.org", "several addresses"),
        ("A <a@example.org>; B <b@example.org>", "several addresses"),
    ],
)
def test_bad_names_are_refused_with_their_cause(typed, cause):
    with pytest.raises(BadName, match=cause):
        parse_name(typed)


@given(st.text())
def test_a_normalised_name_is_stable_and_survives_its_label(text):
    try:
        name = normalize_name(text)
    except BadName:
        return
    assert normalize_name(name) == name
    assert Label.from_bytes(bytes(Label(name, "2026"))) == Label(name, "2026")


def test_label_bytes():
    assert bytes(Label("é", "2026-12")) == b"ibecard-v1\x00\xc3\xa9\x002026-12"
    assert Label.from_bytes(b"Bob") is None


@given(st.text("./\\%2Faé", min_size=1, max_size=200), st.text("./%2Fa", min_size=1))
def test_file_names_stay_apart_and_in_their_folder(one, other):
    stem = file_stem(one)
    assert "/" not in stem and not stem.startswith(".") and len(stem.encode()) <= 180
    assert (stem == file_stem(other)) == (one == other)


def test_current_epochs_follow_the_utc_date():
    now = datetime.now(UTC)
    assert YEAR.expand(None) == [str(now.year), str(now.year + 1)]
    assert MONTH.current() == now.strftime("%Y-%m")
    assert NONE.expand(None) == NONE.expand("-") == ["-"]


def test_ranges():
    assert MONTH.expand("2026-11 .. 2027-01") == ["2026-11", "2026-12", "2027-01"]
    assert YEAR.summarize(["2020", "2024", "2025", "2026"]) == "2020, 2024..2026"


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        *(
            (YEAR, text)
            for text in ("26", "2026-01", "2027..2026", "2026..", "1000..9999", "２０２６")
        ),
        *((MONTH, text) for text in ("2026", "2026-13", "2026-1", "")),
        (NONE, "2026"),
    ],
)
def test_bad_epochs_are_refused(setting, text):
    with pytest.raises(IbecardError):
        setting.expand(text)
