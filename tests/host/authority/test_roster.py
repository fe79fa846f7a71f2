import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibecard.authority.roster import BadRoster, read_roster
from ibecard.util.errors import IbecardError

BOTH = ["alice@example.org", "josé@example.org"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("roster") / "staff.csv"

    def read(content, card="emu:{name}.card"):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(path, card).people

    return read


@pytest.mark.parametrize(
    "content",
    [
        "email\nalice@example.org\njosé@example.org",
        "\ufeffName;E-Mail\r\nAlice;ALICE@example.org\r\n;\r\nJosé; josé@example.org \r\n",
        "Name\tmail\rA, B\talice@example.org\rC\tjosé@example.org\r",
        "Name\tmail\r\nA\talice@example.org\r\nC\tjosé@example.org\r\n".encode("utf-16"),
        "Staff, by hr@example.org\n\nname,Email Address\nA,alice@example.org\nJ,josé@example.org",
        "sep=;\nE-mail list;\nRoom;Work e-mail\n1;alice@example.org\n2;josé@example.org",
        "Name,Mailbox size,E-mail 1 - Value\nA,1,alice@example.org\nJ,2,josé@example.org",
        'NAME\nAlice <alice@example.org>\n"Díaz, José <josé@example.org>"\n',
        'email,notes\nalice@example.org,"two\nlines"\nemail,notes\njosé@example.org',
        ",email,\n,alice@example.org,\n,josé@example.org,\n",
    ],
)
def test_exports_give_the_same_people(read, content):
    assert [person.name for person in read(content)] == BOTH


@pytest.mark.parametrize(
    "header",
    [
        "Name,E-mail 2 - Value,E-mail 1 - Value",  # Google Contacts
        "Name,Recovery Email,Email Address [Required]",  # Google Workspace
        "Name,E-Mail: Angezeigter Name,E-Mail-Adresse",  # Outlook in German
        "Name,Secondary Email,Primary Email",  # Thunderbird
        "Display name,Proxy addresses,User principal name",  # Microsoft 365
        "Name,UserPrincipalName,Work mail",
        "Name,Jefe,Correo electrónico",
    ],
)
def test_the_main_address_is_found_among_several(read, header):
    [person] = read(f"{header}\nAlice,other@example.org,alice@example.org")
    assert person.name == "alice@example.org"


@pytest.mark.parametrize("cell", ["'alice@example.org'", "alice@example.org.", "(a@example.org)"])
def test_punctuation_does_not_become_part_of_an_address(read, cell):
    with pytest.raises(BadRoster):
        read(f"email\n{cell}")


def test_a_legacy_encoding_matters_only_in_a_name(read):
    assert len(read("name,email\nJosé,jose@example.org".encode("cp1252"))) == 1
    with pytest.raises(BadRoster) as caught:
        read("email\njosé@example.org".encode("cp1252"))
    assert "save the file as CSV UTF-8" in caught.value.problems[0]


def test_a_no_break_space_is_a_space(read):
    assert read("name\nNight\xa0Shift")[0].name == "night shift"


def test_cards_come_from_the_column_or_the_default(read):
    people = read("name,Card\n../up,\nb,pcsc:\nc,pcsc:\nd,emu:d.card", "emu:cards/{name}")
    cards = [str(person.card) for person in people]
    assert cards == ["emu:cards/%2E.%2Fup", "pcsc:", "pcsc:", "emu:d.card"]


def test_every_problem_is_reported_by_its_row(read):
    rows = [
        "Staff",
        "email,card",
        "alice@example.org,emu:one",
        "",
        "Alice@Example.org,",
        "bo\u200bb@example.org,",
        "n/a,",
        ",emu:two",
        "carol@example.org,emu:./one",
        "dave@example.org,4711",
        "Doe, Jane <jane@example.org>,emu:three",
        'erin@example.org,"emu:four',
        "frank@example.org,",
    ]
    with pytest.raises(BadRoster) as caught:
        read("\n".join(rows))
    causes = "row 3 already", "U+200B", "not an e-mail", "nothing under", "row 3's card", "4711"
    causes += "more cells", "never closed"
    for row, cause, problem in zip(range(5, 13), causes, caught.value.problems, strict=True):
        assert problem.startswith(f"row {row}: ") and cause in problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no column headed"),
        ("alice@example.org\nbob@example.org", "no column headed"),
        ("email\n\n", "lists nobody"),
        ("Work email,Home email\na@example.org,b@example.org", "cannot choose"),
        (b"PK\x03\x04\x14\x00", "workbook"),
    ],
)
def test_unusable_files_are_refused(read, content, cause):
    with pytest.raises(IbecardError, match=cause):
        read(content)


@given(
    st.lists(st.text('ab ,;\t"\n<>', max_size=8), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_other_columns_never_change_the_names(read, notes, delimiter, quoting):
    names = [f"user{number}@example.org" for number in range(len(notes))]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerows([("notes", "email"), *zip(notes, names, strict=True)])
    assert [person.name for person in read(text.getvalue())] == names


@given(st.sampled_from([b"", b"email,card\n", b"name\n"]), st.binary())
def test_any_bytes_give_people_or_a_message(read, header, rest):
    try:
        assert read(header + rest)
    except IbecardError as error:
        assert error.hint
