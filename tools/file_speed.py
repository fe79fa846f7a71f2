"""python -m tools.file_speed [MB]: what files cost the host, beside age. Needs age and GNU time."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ibecard

_RUNS = 3
_PIN = "246810"
_ENCRYPT = "ibecard encrypt --authority acme -r alice@example.org"
_DECRYPT = "ibecard decrypt --card emu:card"


def cost(command: str) -> tuple[float, float]:
    """The least processor time of some runs in seconds, and the most memory in MB."""
    runs = []
    for _ in range(_RUNS):
        subprocess.run(["rm", "-rf", "out"], check=True)
        timed = ["time", "--format=%U %S %M", "--output=cost", *command.split()]
        subprocess.run(timed, check=True, stderr=subprocess.DEVNULL)
        user, system, kilobytes = map(float, Path("cost").read_text().split())
        runs.append((user + system, kilobytes / 1024))
    return min(seconds for seconds, _ in runs), max(memory for _, memory in runs)


def large_file(megabytes: int) -> None:
    with Path("large").open("wb") as file:
        file.writelines(os.urandom(1_000_000) for _ in range(megabytes))
    subprocess.run(["age-keygen", "-o", "key"], check=True, stderr=subprocess.DEVNULL)

    def measure(job: str, ours: str, theirs: str) -> None:
        figures = []
        for command, output in (ours, "ours"), (theirs, "theirs"):
            figures.append(cost(command))
            Path("out").replace(output)
        (seconds, memory), (age_seconds, _) = figures
        print(
            f"{job} {megabytes:,} MB: {seconds:.2f} s in {memory:.0f} MB, "
            f"{seconds / age_seconds:.2f} times age's {age_seconds:.2f} s"
        )

    measure("encrypt", f"{_ENCRYPT} -o out large", "age -e -i key -o out large")
    measure("decrypt", f"{_DECRYPT} -o out ours", "age -d -i key -o out theirs")


def small_files(public: ibecard.PublicParameters, few: int = 20, many: int = 420) -> None:
    """The difference of two batches leaves out starting up. The card's time is in its APDUs."""
    Path("small").write_bytes(os.urandom(2000))
    start = time.process_time()
    for number in range(many):
        with Path("small").open("rb") as source, Path(f"{number}.age").open("wb") as target:
            ibecard.encrypt(source, target, "alice@example.org", public)
    print(f"encrypt a further small file: {(time.process_time() - start) / many * 1000:.1f} ms")

    def outside_the_card(count: int) -> float:
        marks: list[float] = []
        start = time.process_time()
        with ibecard.Holder(
            "emu:card", _PIN, trace=lambda _: marks.append(time.process_time())
        ) as card:
            for number in range(count):
                with Path(f"{number}.age").open("rb") as source, Path("out").open("wb") as target:
                    ibecard.decrypt(source, target, card)
        return time.process_time() - start - (sum(marks[1::2]) - sum(marks[::2]))

    each = (outside_the_card(many) - outside_the_card(few)) / (many - few)
    print(f"decrypt a further small file: {each * 1000:.1f} ms beyond the card's own time")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["IBECARD_PIN"] = _PIN
        authority = ibecard.Authority.create("acme", "only for a benchmark")
        authority.issue("alice@example.org", "emu:card", pin=_PIN, puk="13579135")
        small_files(authority.public)
        large_file(int(sys.argv[1]) if sys.argv[1:] else 1000)
