"""`authority export-gp`. A stand-in records the script's calls, and they are sent as gp would."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from gp_host import OK, GpHost, send
from ibecard.build.firmware import Image
from ibecard.routes.address import Address

EXPORT = "authority export-gp alice@example.org --authority acme"
RECORDER = '#!/bin/sh\necho "$GP_KEY_ENC $GP_KEY_MAC $GP_KEY_DEK $*"\n'


def run_script(script, address):
    Path("gp").write_text(RECORDER)
    Path("gp").chmod(0o700)
    environment = {"PATH": f"{Path.cwd()}:{os.defpath}"}
    calls = subprocess.check_output(["sh", script, "--reader", "ACME"], env=environment, text=True)
    for call in calls.splitlines():
        keys, words = call.split()[:3], call.split()[3:]
        options = list(zip(words[::2], words[1::2], strict=True))
        with Address.parse(address).open(Image()) as card:
            play(GpHost(card, *map(bytes.fromhex, keys)), options)


def play(gp, options):
    reader, (connect, aid), mode, *actions = options
    assert (reader, connect, mode) == (("--reader", "ACME"), "--connect", ("--mode", "ENC"))
    assert send(gp.transport, bytes.fromhex(f"00A40400{len(aid) // 2:02X}{aid}00"))[1] == OK
    assert gp.authenticate(level=0x03) == OK
    assert gp.card_is_genuine
    for option, value in actions:
        if option == "--store-data":
            assert gp.store_data(bytes.fromhex(value))[1] == OK
        else:
            assert option == "--secure-apdu"
            assert gp.command(value)[1] == OK


def info(ibecard, card):
    return json.loads(ibecard(f"card info --json --card {card}").stdout)


@pytest.mark.parametrize("route", ["emu", "jcardsim"], indirect=True)
def test_gp_sets_a_card_up_and_later_adds_a_key(route, ibecard, letter):
    card = f"{route}:alice.card"
    assert ibecard(f"{EXPORT} -o first.sh").stdout.startswith("PUK for alice@example.org: ")
    assert Path("first.sh").stat().st_mode & 0o077 == 0
    run_script("first.sh", card)
    assert ibecard(f"decrypt --card {card} letter.age").stdout_bytes == letter
    issued = info(ibecard, card)
    assert [key["lines"] for key in issued["keys"]] == [True, True]

    ibecard(f"{EXPORT} --card-id {issued['card_id'][:8]} --epoch 2001 -o second.sh")
    run_script("second.sh", card)
    ibecard(f"card verify --card {card}")
    (listed,) = json.loads(ibecard("authority list --json --authority acme").stdout)["cards"]
    assert (listed["card_id"], listed["state"]) == (issued["card_id"], "active")
    assert listed["epochs"] == [key["epoch"] for key in info(ibecard, card)["keys"]]


def test_the_other_calls_of_the_manual(ibecard):
    ibecard(f"{EXPORT} -o script.sh")
    run_script("script.sh", "emu:card")
    keys = re.findall(r"GP_KEY_...=(\w+)", Path("script.sh").read_text())[-3:]
    with Address.parse("emu:card").open() as card:
        # --info, in the clear: gp warns of any refusal but 6A88.
        tags = "9F7F", "0042", "0045", "00CF", "00C1", "0066", "0067", "00E0"
        statuses = {tag: send(card, bytes.fromhex(f"80CA{tag}00"))[1] for tag in tags}
        assert statuses == dict.fromkeys(tags, 0x6A88) | {"00CF": OK, "00E0": OK}

        gp = GpHost(card, *map(bytes.fromhex, keys))
        assert gp.authenticate(level=0x01) == OK
        assert gp.store_data(b"\x02")[1] == 0x6982
        assert gp.authenticate(level=0x01) == OK  # --lock
        version = gp.command("80CA00E0")[0][5]
        assert gp.put_keys(version, version, [bytes(16)] * 3)[1] == OK

        gp = GpHost(card, *[bytes(16)] * 3)
        assert gp.authenticate(level=0x03) == OK
        assert gp.command("80380000")[1] == OK
    assert info(ibecard, "emu:card")["state"] == "blank"


def test_a_refused_export_changes_nothing(ibecard):
    ibecard(f"{EXPORT} -o first.sh")
    ibecard("authority retire --authority acme --name alice@example.org")
    register, script = Path("acme/register.jsonl").read_text(), Path("first.sh").read_text()
    card_id = json.loads(register.splitlines()[-1])["card"]
    for options, cause in (
        ("-o first.sh", "exists already"),
        ("--replace -o nowhere/second.sh", "No such file"),
        (f"--card-id {card_id} -o second.sh", "is retired"),
        ("--card-id 0000000000 -o second.sh", "does not pick out one card"),
    ):
        assert cause in ibecard(f"{EXPORT} {options}", status=1).stderr
    assert Path("acme/register.jsonl").read_text() == register
    assert list(Path().glob("*.sh")) == [Path("first.sh")]
    assert Path("first.sh").read_text() == script
