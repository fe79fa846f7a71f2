import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibecard.ibe.epochs import EpochSetting
from ibecard.ibe.names import BadName, Label, normalize_name
from ibecard.ibe.typed_names import parse_name
from ibecard.util.errors import IbecardError
from ibecard.util.storage import file_stem
from support import vectors

YEAR, MONTH, NONE = EpochSetting


@pytest.mark.parametrize(("typed", "name"), vectors("typed-names")["meanings"])
def test_what_a_typed_name_means(typed, name):
    assert parse_name(typed) == name


@pytest.mark.parametrize(
    ("typed", "cause"), [*vectors("typed-names")["refusals"], ("a\udce9", "not UTF-8")]
)
def test_bad_names_are_refused_with_their_cause(typed, cause):
    with pytest.raises(BadName, match=re.escape(cause)):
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
    assert bytes(Label("a", "2026", 1)) == b"ibecard-v1\x00a\x002026.1"
    assert Label.from_bytes(b"ibecard-v1\x00a\x00-.12") == Label("a", "-", 12)
    assert Label.from_bytes(b"Bob") is None


@given(st.text("./\\%2Faé", min_size=1, max_size=200), st.text("./%2Fa", min_size=1))
def test_file_names_stay_apart_and_in_their_folder(one, other):
    stem = file_stem(one)
    assert "/" not in stem and not stem.startswith(".") and len(stem.encode()) <= 180
    assert (stem == file_stem(other)) == (one == other)


def test_current_epochs_follow_the_utc_date():
    now = datetime.now(UTC)
    assert YEAR.usual()[0] == str(now.year)
    assert MONTH.current() == now.strftime("%Y-%m")
    assert NONE.usual() == NONE.expand("-") == ["-"]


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
