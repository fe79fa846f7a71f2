import hashlib
import json
import shutil
from pathlib import Path

import pytest
from shamir_mnemonic import generate_mnemonics

RESTORE = "authority restore --authority"
TWO_SHARES = "backup/share-1.txt backup/share-2.txt"


@pytest.fixture
def shares(run):
    run("authority backup --authority acme -k 3 -n 5 --out-dir backup")
    return [Path(f"backup/share-{number}.txt") for number in range(1, 6)]


def words(path):
    return [word for line in path.read_text().splitlines()[4:] for word in line.split()]


def test_a_restored_authority_renews_the_old_cards(run, shares):
    run.renew("alice", options="--epoch 2022")
    before = run.json("inspect acme")
    shutil.rmtree("acme")
    run(f"{RESTORE} acme --register backup/register.jsonl {shares[4]} {shares[0]} {shares[2]}")
    after = run.json("inspect acme")
    assert after["fingerprint"] == before["fingerprint"] and after["serial"] > before["serial"]
    run.renew("alice", options="--epoch 2023")
    assert len(run.json("card verify --card emu:alice.card")["keys"]) == 4


def test_typed_words_alone_restore_and_issue_enters_a_card_again(run, shares):
    typed = [
        " ".join(words(shares[0])).upper(),
        "\n".join(f"{number}. {word}" for number, word in enumerate(words(shares[1]), 1)),
        ", ".join(word[:4] for word in words(shares[2])),
    ]
    assert "register is empty" in run(f"{RESTORE} new", stdin="\n\n".join(typed)).stderr
    run("issue bob@example.org --authority new --card emu:bob.card --epoch 2022")
    [entry] = run.register("new")
    assert (entry["card_id"], entry["epochs"]) == (run.card_id("bob"), ["2020", "2021", "2022"])


def test_rehearsal_and_a_lost_passphrase(run, shares):
    three, sealed = " ".join(map(str, shares[:3])), Path("acme/secrets.age").read_bytes()
    run(f"{RESTORE} acme/authority.json --rehearse {three} {shares[4]}", passphrase=None)
    run("authority init other")
    for option in "--rehearse", "--force":
        assert "is that of" in run.fails(f"{RESTORE} other {option} {three}")
    assert "--force" in run.fails(f"{RESTORE} acme {three}")
    assert Path("acme/secrets.age").read_bytes() == sealed

    run("authority retire --authority acme --name bob@example.org")
    run(f"{RESTORE} acme --force {three}", passphrase="a new passphrase")
    renewed = run.json(
        "authority renew --authority acme --out-dir o", passphrase="a new passphrase"
    )
    assert len(renewed["renewals"]) == 1


def test_a_bad_share_is_named(run, shares):
    run("authority backup --authority acme -k 3 -n 5 --out-dir later")
    third = words(shares[2])
    Path("typo").write_text(" ".join([*third[:9], "acadmic", *third[10:]]))
    Path("gap").write_text(" ".join(third[:20] + third[21:]))
    shutil.copy(shares[0], "twin")
    for share, cause in {
        "typo": "typo: word 10, 'acadmic', is not a word of a share\nibecard: hint: did you mean",
        "gap": "gap: its 85 words fail their checksum",
        "later/share-3.txt": "later/share-3.txt: from another backup",
        "twin": "twin and backup/share-1.txt are both share 1",
        "": "needs 3 shares, and got 2",
    }.items():
        assert cause in run.fails(f"{RESTORE} new {share} {shares[0]} {shares[1]}")
    Path("wallet").write_text(generate_mnemonics(1, [(1, 1)], bytes(16))[0][0])
    assert "no ibecard backup" in run.fails(f"{RESTORE} new wallet")
    assert not Path("new").exists()


def test_backup_refuses(run, shares):
    backup = "authority backup --authority acme"
    assert "exists already" in run.fails(f"{backup} --out-dir backup")
    assert "cannot split" in run.fails(f"{backup} -k 4 -n 3 --out-dir new")
    assert shares[0].stat().st_mode & 0o777 == 0o600


def test_a_register_is_taken_only_when_it_is_named(run):
    run.authority("backup --out-dir backup")
    everything = " ".join(map(str, Path("backup").iterdir()))
    assert "register is empty" in run(f"{RESTORE} bare {everything}").stderr
    assert run.register("bare") == []
    run(f"{RESTORE} again --register backup/register.jsonl {everything}")
    assert run.register("again") == run.register()


def test_backups_and_restores_are_recorded(run):
    run.authority("backup --out-dir backup --reason yearly")
    run(f"{RESTORE} new --register backup/register.jsonl --reason fire {TWO_SHARES}")
    listed = run.json("authority list --authority new")
    [made], [restored] = listed["backups"], listed["restores"]
    assert (made["reason"], restored["reason"]) == ("yearly", "fire") and restored["operator"]
    copy = Path("backup/register.jsonl").read_bytes()
    assert restored["sha256"] == hashlib.sha256(copy).hexdigest()


@pytest.fixture
def theft(org):
    """Bob's card is stolen after the backup, and then the disk is lost."""
    for who in "ann", "bob":
        org.issue(who)
    org.authority("backup --out-dir backup")
    org.authority("retire --name bob@example.org")
    org.authority("publish --out-dir site")
    Path("acme").rename("lost")
    return org


def test_the_shares_alone_renew_no_card(theft):
    theft(f"{RESTORE} acme {TWO_SHARES}")
    assert "no active card" in theft.authority("renew --out-dir out", status=1).stderr
    theft.issue("ann")
    assert theft.renew() == {theft.card_id("ann")}


def test_what_was_published_restores_the_current_register(theft):
    theft(f"{RESTORE} acme --from site {TWO_SHARES}")
    assert theft.register() == theft.register("lost")
    assert theft.renew() == {theft.card_id("ann")}


@pytest.mark.parametrize("witness", ["site", "sender's copy", "register beside the shares"])
def test_an_old_register_brings_back_no_card_that_a_record_in_reach_has_retired(theft, witness):
    shutil.copy("backup/register.jsonl", "old.jsonl")
    if witness == "sender's copy":
        theft.send("ann", "--authority site/authority.json")
    elif witness != "site":
        shutil.copy("lost/register.jsonl", "backup")
    site = "--from site" if witness == "site" else ""
    said = theft(f"{RESTORE} acme --register old.jsonl {site} {TWO_SHARES}").stderr
    assert ("card of bob@example.org" in said) == (witness == "sender's copy")
    assert theft.renew() == {theft.card_id("ann")}
    assert not theft.opens("bob", theft.send("bob"))


def test_publish_catches_up_with_the_site_and_senders_go_on(theft):
    theft(f"{RESTORE} acme --register backup/register.jsonl {TWO_SHARES}")
    before = json.loads(Path("site/authority.json").read_text())
    said = theft.authority("publish --out-dir site").stderr
    after = json.loads(Path("site/authority.json").read_text())
    assert "card of bob@example.org" in said and "card of ann" not in said
    assert after["serial"] > before["serial"] and after["editions"] == before["editions"]
    assert theft.renew() == {theft.card_id("ann")}


def test_force_uses_the_register_that_is_named(theft):
    theft(f"{RESTORE} acme --register backup/register.jsonl {TWO_SHARES}")
    theft(f"{RESTORE} acme --force --register lost/register.jsonl {TWO_SHARES}")
    assert [card["state"] for card in theft.register()] == ["active", "retired"]
    assert list(Path("acme").glob("register-until-*.jsonl"))


def test_an_endless_register_is_refused_at_once(theft):
    said = theft.fails(f"{RESTORE} acme --register /dev/zero {TWO_SHARES}")
    assert "not a regular file" in said and not Path("acme").exists()


def test_issue_mends_a_counter_from_a_clock_that_was_ahead(org, set_date):
    org.issue("ann")
    org.authority("backup --out-dir backup")
    set_date("2036-03-01")
    org.renew("ann", options="--epoch 2026")
    set_date("2026-04-01")
    shutil.rmtree("acme")
    org(f"{RESTORE} acme --register backup/register.jsonl {TWO_SHARES}")
    org.issue("ann")
    org.renew("ann", options="--epoch 2027")
    assert org.keys("ann") == {"ann 2026", "ann 2027"}
