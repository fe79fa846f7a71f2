"""A name's life, and which card opens which file along it."""

from pathlib import Path

import pytest

import ibecard
from ibecard.authority import renewing
from ibecard.cli import access


@pytest.fixture
def team(org):
    """Ann and Bob have cards, and sales is added to both."""
    for who in "ann", "bob":
        org.issue(who)
        org.issue("sales", "--add-name", card=who)
    return org


def test_a_name_goes_on_another_persons_card_only_when_asked(org):
    org.issue("bob")
    before = Path("acme/register.jsonl").read_bytes()
    assert "--add-name" in org.issue("ceo", card="bob", status=1).stderr
    line = f"export-gp ceo@example.org --card-id {org.card_id('bob')} -o script"
    assert "--add-name" in org.authority(line, status=1).stderr
    assert org.keys("bob") == {"bob 2026"} and not Path("script").exists()
    assert Path("acme/register.jsonl").read_bytes() == before


def test_the_next_epoch_comes_ninety_days_ahead_and_list_says_who_runs_out(org, set_date):
    def note():
        return org.authority("list").stdout.splitlines()[3].partition("active")[2]

    set_date("2026-10-02")
    org.issue("ann")
    assert note() == ""
    set_date("2026-10-04")
    org.issue("bob")
    assert (org.keys("ann"), org.keys("bob")) == ({"ann 2026"}, {"bob 2026", "bob 2027"})
    assert note() == ", is about to run out: lacks 2027"
    set_date("2027-01-01")
    assert note() == ", has run out"


def test_a_slip_cannot_give_away_centuries(team):
    assert "10 years" in team.authority("renew --epoch 2028..2208 --out-dir o", status=1).stderr
    assert "10 years" in team.issue("ann", "--epoch 2028..2038", status=1).stderr


def test_another_domain_needs_asking(org):
    org.issue("ann")
    line = "issue bob@exampel.org --authority acme --card emu:bob.card"
    assert "--add-domain" in org.fails(line) and not Path("bob.card").exists()
    org(f"{line} --add-domain")
    assert org.json("inspect acme")["domains"] == ["example.org", "exampel.org"]


@pytest.mark.parametrize("how", ["withdraw", "delete"])
def test_a_withdrawn_name_stays_off_and_the_others_are_renewed(team, how):
    before = team.send("sales")
    if how == "withdraw":
        said = team.authority(f"withdraw --name sales@example.org --card-id {team.card_id('bob')}")
    else:
        said = team("card delete --card emu:bob.card --name sales@example.org --authority acme -y")
    assert "of ann@example.org now needs a renewal" in said.stderr
    after = team.send("sales")
    team.renew("ann", "bob", options="--epoch 2027")
    assert team.opens("ann", before) and team.opens("ann", after) and not team.opens("bob", after)
    assert team.keys("bob") - {"sales 2026"} == {"bob 2026", "bob 2027"}
    assert ("sales 2026" in team.keys("bob")) == (how == "withdraw")


def test_nothing_ends_more_than_was_named(team):
    before = team.register()
    assert "withdraw" in team.authority("retire --name sales@example.org", status=1).stderr
    line = f"withdraw --name bob@example.org --card-id {team.card_id('bob')}"
    assert "owns card" in team.authority(line, status=1).stderr
    assert "never had a card" in team.authority("close --name bbo@example.org", status=1).stderr
    assert team.register() == before


def test_a_replacement_gets_all_that_was_owed_and_the_stolen_card_nothing_new(team, set_date):
    team.issue("help", "--add-name", card="bob")
    files = [team.send(name) for name in ("bob", "sales")]
    team.authority(f"withdraw --name help@example.org --card-id {team.card_id('bob')}")
    set_date("2027-11-01")
    team.renew("bob")
    said = team.authority("retire --name bob@example.org").stderr
    assert "older files" in said and "old copy" in said
    later = [
        team.send(name, f"--authority acme --epoch {epoch}")
        for name in ("bob", "sales")
        for epoch in (2027, 2028)
    ]
    assert not any(team.opens("bob", file) for file in later)

    assert "--replace" in team.issue("bob", card="new", status=1).stderr
    team.issue("bob", "--replace", card="new")
    assert all(team.opens("new", file) for file in files + later)
    assert not [key for key in team.keys("new") if key.startswith("help")]


def test_two_raises_in_a_row_lock_nobody_out(team):
    files = []
    for card in "bob", "new":
        team.authority(f"retire --card-id {team.card_id(card)}")
        files.append(team.send("sales"))
        team.issue("bob", "--replace", card="new" if card == "bob" else "newer")
    team.renew("ann")
    assert team.keys("ann") == {"ann 2026", "sales 2026", "sales 2026.1", "sales 2026.2"}
    assert all(team.opens("ann", file) for file in files)


@pytest.mark.parametrize("ending", ["retire", "close"])
def test_a_successor_gets_none_of_the_predecessors_files(org, set_date, ending):
    org.issue("bob", "--epoch 2025..2027")
    old = [org.send("bob", f"--authority acme --epoch {epoch}") for epoch in (2025, 2026, 2027)]
    org.authority(f"{ending} --name bob@example.org")
    if ending == "retire":
        old.append(org.send("bob"))
    else:
        assert "is closed" in org.fails("encrypt --authority acme -r bob@example.org")
        assert "is closed" in org.issue("bob", "--epoch 2025", card="new", status=1).stderr
    org.issue("bob", "--reopen", card="new")
    assert "recover" in org.issue("bob", "--epoch 2025", card="new", status=1).stderr
    org.renew("new", options="--epoch 2024..2027")
    org.authority("retire --name bob@example.org")
    org.issue("bob", "--replace", card="newer")
    assert not any(org.opens(card, file) for file in old for card in ("new", "newer"))
    assert org.opens("newer", fresh := org.send("bob")) and not org.opens("bob", fresh)
    assert org.authority("recover --name bob@example.org -", stdin=old[0]).stdout == "news"


def test_a_change_of_name_keeps_the_card_and_the_old_files(org):
    org.issue("ann.lee")
    old = org.send("ann.lee")
    org.issue("ann.roy", "--add-name --owner", card="ann.lee")
    org.authority("close --name ann.lee@example.org")
    assert org.renew() == {org.card_id("ann.lee")}
    org.authority("retire --name ann.roy@example.org")
    org.issue("ann.roy", "--replace", card="new")
    assert org.opens("new", old) and org.opens("new", org.send("ann.roy"))


def test_closing_a_name_retires_its_cards_and_withdraws_it_elsewhere(team):
    team.issue("ann", "--add-name", card="bob")
    team.authority("close --name ann@example.org")
    states = [(one["name"][:3], one["owner"][:3], one["state"]) for one in team.register()]
    assert states == [
        ("ann", "ann", "retired"),
        ("ann", "bob", "withdrawn"),
        ("bob", "bob", "active"),
        ("sal", "ann", "retired"),
        ("sal", "bob", "active"),
    ]


def test_erasing_a_card_raises_nothing(team):
    team("card reset --card emu:bob.card --authority acme --yes")
    assert team.json("inspect acme")["raised_names"] == 0


def test_without_epochs_a_card_is_cut_off_too(org):
    Path("acme").rename("unused")
    org("authority init acme --epoch none")
    org.issue("ann")
    org.authority("retire --name ann@example.org")
    org.issue("ann", "--replace", card="new")
    assert org.keys("new") == {"ann -", "ann -.1"} and not org.opens("ann", org.send("ann"))


@pytest.mark.parametrize("moment", ["the prompt", "the first file"])
def test_a_card_that_is_retired_during_renew_gets_no_keys(team, monkeypatch, moment):
    other, bob = ibecard.Authority.open("acme", "correct horse"), team.card_id("bob")
    if moment == "the prompt":
        monkeypatch.setattr(access, "ask_secret", lambda *_: other.retire(bob) and "correct horse")
    else:
        whole = renewing.renew

        def with_a_pause(authority, cards, asked):
            yield from whole(authority, cards[:1], asked)
            other.retire(bob)
            yield from whole(authority, cards[1:], asked)

        monkeypatch.setattr(renewing, "renew", with_a_pause)
    assert team.renew() == {team.card_id("ann")}
    assert len(list(Path("out").iterdir())) == 1
