import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from ibecard.authority.roster.reading import BadRoster, read_roster
from ibecard.util.errors import IbecardError

BOTH = ["alice@example.org", "josé@example.org"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("roster") / "staff.csv"

    def read(content, card="emu:{name}.card", column=None):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(path, card, column).people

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


def test_punctuation_does_not_become_part_of_an_address(read):
    for cell in "'a@example.org'", "(a@example.org)", "SMTP:a@example.org":
        assert read(f"email\n{cell}")[0].name == "a@example.org"
    with pytest.raises(BadRoster):
        read("email\na@example.org.")


@pytest.mark.parametrize(
    "other", ["Manager email", "Alternate email address", "Recovery Email", "Vorgesetzter E-Mail"]
)
def test_someone_elses_address_is_never_taken(read, other):
    [person] = read(f"{other},Username\nboss@example.org,ann@example.org")
    assert person.name == "ann@example.org"
    with pytest.raises(IbecardError) as caught:
        read(f"Name,{other}\nAnn,boss@example.org")
    assert "--column" in caught.value.hint


def test_column_settles_what_the_rule_cannot(read):
    [person] = read("Mail,Work email\na@example.org,b@example.org", column="work EMAIL")
    assert person.name == "b@example.org"


@pytest.mark.parametrize(
    ("heading", "active", "gone"),
    [
        ("Status [READ ONLY]", "Active", "Suspended"),
        ("accountEnabled", "True", "False"),
        ("userType", "Member", "Guest"),
        ("Block credential", "False", "True"),
        ("userAccountControl", "512", "514"),
        ("status", "PROVISIONED", "DEPROVISIONED"),
    ],
)
def test_inactive_people_are_left_out(read, heading, active, gone):
    people = read(f"mail,{heading}\nann@example.org,{active}\nleft@example.org,{gone}")
    assert [person.name for person in people] == ["ann@example.org"]


def test_ditto_marks_hide_nobody(read):
    with pytest.raises(BadRoster) as caught:
        read('email,room\na@example.org,12\nb@example.org,"\nc@example.org,"\nd@example.org,14')
    assert caught.value.problems[0].startswith("row 3: a quotation mark")


def test_a_card_file_is_refused_where_a_reader_was_named(read):
    with pytest.raises(BadRoster):
        read("email,card\nann@example.org,emu:/tmp/mine", "pcsc:")


def test_workbooks(read):
    rows = [["Staff"], [], ["Room", "E-mail"], *([12, name] for name in BOTH)]
    excel, calc, sheet = openpyxl.Workbook(), OpenDocumentSpreadsheet(), Table(name="Staff")
    calc.spreadsheet.addElement(sheet)
    for row in rows:
        excel.active.append(row)
        sheet.addElement(line := TableRow())
        for value in row:
            line.addElement(cell := TableCell(valuetype="string"))
            cell.addElement(P(text=str(value)))
    for book in excel, calc:
        book.save(file := io.BytesIO())
        assert [(one.row, one.name) for one in read(file.getvalue())] == [*enumerate(BOTH, 4)]


def test_a_legacy_encoding_matters_only_in_a_name(read):
    assert len(read("name,email\nJosé,jose@example.org".encode("cp1252"))) == 1
    with pytest.raises(BadRoster) as caught:
        read("email\njosé@example.org".encode("cp1252"))
    assert "save the file as CSV UTF-8" in caught.value.problems[0]


def test_a_no_break_space_is_a_space(read):
    assert read("name\nNight\xa0Shift")[0].name == "night shift"


def test_cards_come_from_the_column_or_the_default(read):
    people = read("name,Card\n.a/../up,\nb,pcsc:\nc,pcsc:\nd,emu:d.card", "emu:cards/{name}")
    cards = [str(person.card) for person in people]
    assert cards == ["emu:cards/%2Ea%2F..%2Fup", "pcsc:", "pcsc:", "emu:d.card"]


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
        ("Work email,Mail\na@example.org,b@example.org", "cannot tell which"),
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
