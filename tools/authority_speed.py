"""python -m tools.authority_speed [CARDS]: what a large, old register costs. Needs GNU time.

The unlocking is left out, by a vault whose scrypt costs nothing.
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ibecard.age import passphrase
from ibecard.authority import founding
from ibecard.authority.register import Event
from ibecard.authority.renewing import CARDS_A_TURN
from ibecard.util import clock
from tools.file_speed import cost

_YEARS = 10
_PASSPHRASE = "only for a benchmark"
_CHEAP_VAULT = "from ibecard.age import passphrase; passphrase.WORK_FACTOR = 1"


def history(count: int, raised: bool) -> Iterator[Event]:
    """The events of `issue` for each card, and of `renew` in each year."""
    years = [str(clock.now().year - back) for back in range(_YEARS, -1, -1)]
    cards = [secrets.token_hex(16) for _ in range(count)]
    yield from founding.serving(["example.org"])
    for number, card in enumerate(cards):
        who = {"card": card, "person": card, "name": f"person{number}@example.org", "role": "owner"}
        yield {"event": "granted", **who, "epochs": years[:1], "allow": []}
        yield {"event": "issued", "card": card, "names": [who["name"]], "counter": 0}
    for counter, year in enumerate(years[1:], 1):
        for start in range(0, count, CARDS_A_TURN):
            sent = {"epochs": [year], "counter": counter, "more": {}}
            yield {"event": "renewed", **sent, "cards": cards[start : start + CARDS_A_TURN]}
    for number, card in enumerate(cards if raised else []):
        editions = {f"person{number}@example.org": {years[-1]: 1}}
        yield {"event": "retired", "card": card, "reason": "", "editions": editions}


def create(folder: str, count: int, *, raised: bool = False) -> None:
    public, keys = founding.generate(folder, "bls12-381", None, "year", insecure=False)
    founding.create(Path(folder), public, keys, _PASSPHRASE, list(history(count, raised)))


def show(job: str, line: str) -> None:
    subprocess.run(["rm", "-rf", "acme", "new.card"], check=True)
    subprocess.run(["cp", "-r", "old", "acme"], check=True)
    seconds, memory = cost(f"{sys.executable} run.py {line} --authority acme", runs=1)
    print(f"| {job} | {seconds:.1f} s | {memory:.0f} MB |")


def main(count: int) -> None:
    os.environ |= {"IBECARD_PASSPHRASE": _PASSPHRASE, "IBECARD_HOME": "home"}
    passphrase.WORK_FACTOR = 1
    Path("run.py").write_text(f"{_CHEAP_VAULT}; from ibecard.cli import main; main()")
    create("old", count)
    print(f"| with {count:,} cards and {_YEARS} years of renewals | time | memory |")
    print("| --- | --- | --- |")
    show("`issue`, onto an emulated card", "issue new@example.org --card emu:new.card")
    show("`authority retire`", "authority retire --name person0@example.org")
    show("`authority list`", "authority list")

    Path("letter").write_text("Hello")
    times = []
    for folder, cards in ("none", 0), ("many", count):
        create(folder, cards, raised=True)
        assert len(json.loads(Path(folder, "authority.json").read_bytes())["editions"]) == cards
        times.append(cost(f"ibecard encrypt --authority {folder} -r a@example.org -o out letter"))
    print(f"\n{count:,} editions add {times[1][0] - times[0][0]:.2f} s to `encrypt`.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
