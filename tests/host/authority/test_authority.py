import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest
from shamir_mnemonic import generate_mnemonics

from ibecard.authority.folder import Folder

RENEW = "authority renew --authority acme"
RESTORE = "authority restore --authority"


def renewal(run, name, epoch):
    report = run.json(f"{RENEW} --epoch {epoch} --name {name}@example.org --out-dir out --force")
    return report["renewals"][0]["file"]


def epochs(run, name):
    return [key["epoch"] for key in run.card(name)["keys"]]


def test_init(run):
    shown = run("authority init deep/new --epoch month").stdout
    public = json.loads(Path("deep/new/authority.json").read_text())
    assert [public[key] for key in ("name", "scheme", "epoch")] == ["new", "bf", "month"]
    hashed = b"bls12-381\0bf\0" + bytes.fromhex(public["master_public"])
    assert hashlib.sha256(hashed).hexdigest() in shown
    Path("empty").mkdir()
    run("authority init empty")
    assert {file.stem for file in Path("empty").iterdir()} == {"authority", "register", "secrets"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("acme", "never overwritten"),
        ("letter", "is a file"),
        ("new --suite char3-97", "add --insecure"),
        ("new --suite sm9 --scheme bf", "has no scheme"),
        (f"new --name {'x' * 65}", "up to 64 bytes"),
    ],
)
def test_init_refuses(run, arguments, cause):
    assert cause in run.fails(f"authority init {arguments}")
    assert not Path("new").exists()


def test_a_failed_write_changes_nothing(run, monkeypatch):
    def fail(_):
        raise OSError(5, "Input/output error")

    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    monkeypatch.setattr(os, "fsync", fail)
    run.fails("authority init new")
    run.fails("authority change-passphrase --authority acme", new_passphrase="other")
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_change_passphrase(run):
    run("authority change-passphrase --authority acme", new_passphrase="é")
    assert "wrong passphrase" in run.fails(f"{RENEW} --out-dir out")
    run(f"{RENEW} --out-dir out", passphrase="e\u0301")


def test_secrets_that_are_damaged_or_foreign(run):
    run("authority init other")
    sealed = Path("other/secrets.age").read_bytes()
    for content, cause in (sealed, "different authorities"), (sealed[:-5], "cannot open"):
        Path("acme/secrets.age").write_bytes(content)
        assert cause in run.fails(f"{RENEW} --out-dir out")


def test_renewals_go_to_the_cards_that_are_not_retired(run):
    said = run("authority retire --authority acme --name bob@example.org --reason lost").stderr
    assert "can still open files to bob@example.org for epochs 2020..2021" in said
    run(f"{RENEW} --epoch 2022..2023 --out-dir out")
    [file] = Path("out").iterdir()
    assert "--force" in run.fails(f"{RENEW} --epoch 2022..2023 --out-dir out")
    bob = run.card("bob")["card_id"]
    assert "is retired" in run.fails(f"{RENEW} --card-id {bob[:8]} --out-dir out")
    assert "is for card" in run.fails(f"card load --card emu:bob.card {file}", pin=None)

    assert "epoch 2023" in run(f"card load --card emu:alice.card {file}").stderr
    assert all(key["lines"] for key in run.json("card verify --card emu:alice.card")["keys"])
    table = [line.split() for line in run("authority list --authority acme").stdout.splitlines()]
    assert [(row[0], row[2], row[4:]) for row in table[3:]] == [
        ("alice@example.org", "2020..2023", ["active"]),
        ("bob@example.org", "2020..2021", ["retired:", "lost"]),
    ]


def test_a_renewal_is_harmless_twice_and_brings_back_no_deleted_key(run):
    load = f"card load --card emu:alice.card {renewal(run, 'alice', 2022)}"
    run(load)
    assert "Nothing new" in run(load).stderr
    run("card delete --card emu:alice.card --epoch 2022 --yes")
    run(load)
    run(f"card load --card emu:alice.card {renewal(run, 'alice', 2019)}")
    assert "later renewal" in run.fails(load)
    assert epochs(run, "alice") == ["2019", "2020", "2021"]


def test_a_full_card_drops_nothing(run):
    assert "full" in run.fails(f"card load --card emu:bob.card {renewal(run, 'bob', '1900..1999')}")
    assert epochs(run, "bob") == ["2020", "2021"]


def test_a_spare_card_opens_old_files_and_is_retired_by_its_id(run):
    run("issue alice@example.org --authority acme --card emu:spare.card --epoch 2020")
    assert (
        run("decrypt --card emu:spare.card letter.age").stdout_bytes == Path("letter").read_bytes()
    )
    retire = "authority retire --authority acme"
    assert "has 2 cards" in run.fails(f"{retire} --name alice@example.org")
    run(f"{retire} --card-id {run.card('spare')['card_id'][:6].upper()}")
    assert [entry["state"] for entry in run.register()] == ["active", "retired", "active"]


def test_a_forged_line_in_the_register_earns_no_keys(run):
    register, bob = Folder("acme").register, run.card("bob")["card_id"]
    seal = register.by_name["alice@example.org"][0].seal
    register.record("assigned", card=bob, name="alice@example.org", seal=seal)
    register.record("issued", card=bob, name="alice@example.org", epochs=["2020"], allow=[])
    assert "did not write that" in run.fails(f"{RENEW} --card-id {bob} --out-dir out")


def test_half_a_line_in_the_register_never_happened(run):
    path, before = Path("acme/register.jsonl"), run.register()
    path.write_bytes(path.read_bytes() + b'{"time": "2026-01-01T00:00:00Z", "event": "reti')
    assert run.register() == before
    run("authority retire --authority acme --name bob@example.org")
    assert run.register()[1]["state"] == "retired"
    path.write_bytes(path.read_bytes() + b"nonsense\n")
    assert "damaged in line 7" in run.fails("authority list --authority acme")


def test_two_administrators_lose_no_line(run):
    first, second = Folder("acme"), Folder("acme")
    for folder, name in (first, "alice"), (second, "bob"):
        folder.retire(run.card(name)["card_id"], "")
    assert [entry["state"] for entry in run.register()] == ["retired", "retired"]


def test_recovery_is_recorded(run):
    recover = "authority recover --authority acme letter.age -o out --name"
    assert "it is for alice@example.org" in run.fails(f"{recover} bob@example.org")
    run(f"{recover} Alice@example.org")
    assert Path("out").read_bytes() == Path("letter").read_bytes()
    [entry] = run.json("authority list --authority acme")["recoveries"]
    assert list(entry.values())[1:] == ["alice@example.org", "2020", "letter.age"]


@pytest.fixture
def shares(run):
    run("authority backup --authority acme -k 3 -n 5 --out-dir backup")
    return [Path(f"backup/share-{number}.txt") for number in range(1, 6)]


def words(path):
    return [word for line in path.read_text().splitlines()[4:] for word in line.split()]


def test_a_restored_authority_renews_the_old_cards(run, shares):
    run(f"card load --card emu:alice.card {renewal(run, 'alice', 2022)}")
    public = Path("acme/authority.json").read_bytes()
    shutil.rmtree("acme")
    run(f"{RESTORE} acme {shares[4]} {shares[0]} {shares[2]}")
    assert Path("acme/authority.json").read_bytes() == public
    run(f"card load --card emu:alice.card {renewal(run, 'alice', 2023)}")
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
    assert (entry["card_id"], entry["epochs"]) == (run.card("bob")["card_id"], epochs(run, "bob"))


def test_rehearsal_and_a_lost_passphrase(run, shares):
    three, sealed = " ".join(map(str, shares[:3])), Path("acme/secrets.age").read_bytes()
    run(f"{RESTORE} acme/authority.json --rehearse {three} {shares[4]}", passphrase=None)
    run("authority init other")
    for option in "--rehearse", "--force":
        assert "is that of" in run.fails(f"{RESTORE} other {option} {three}")
    assert "--force" in run.fails(f"{RESTORE} acme {three}")
    assert Path("acme/secrets.age").read_bytes() == sealed

    run("authority retire --authority acme --name bob@example.org")
    run(f"{RESTORE} acme --force {three}", passphrase="new")
    assert len(run.json(f"{RENEW} --out-dir out", passphrase="new")["renewals"]) == 1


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


def test_restore_takes_every_file_of_a_backup(run):
    run("authority backup --authority acme --out-dir backup")
    run(f"authority restore --authority again {' '.join(map(str, Path('backup').iterdir()))}")
    assert run.register("again") == run.register()
