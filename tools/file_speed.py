"""python -m tools.file_speed [MB]: what files cost the host, beside age. Needs age and GNU time."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ibecard

_PIN = "246810"
_ENCRYPT = "ibecard encrypt --authority acme -r alice@example.org"
_DECRYPT = "ibecard decrypt --card emu:card"


def cost(command: str, runs: int = 3) -> tuple[float, float]:
    """The least processor time of some runs in seconds, and the most memory in MB."""
    costs = []
    for _ in range(runs):
        subprocess.run(["rm", "-rf", "out"], check=True)
        timed = ["time", "--format=%U %S %M", "--output=cost", *command.split()]
        subprocess.run(timed, check=True, input=b"", capture_output=True, start_new_session=True)
        user, system, kilobytes = map(float, Path("cost").read_text().split())
        costs.append((user + system, kilobytes / 1024))
    return min(seconds for seconds, _ in costs), max(memory for _, memory in costs)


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


def small_files(few: int = 1000, many: int = 10_000) -> None:
    """The difference of two folders leaves out starting up."""
    figures = []
    for count in few, many:
        (folder := Path(str(count))).mkdir()
        for number in range(count):
            (folder / str(number)).write_bytes(os.urandom(2000))
        figures.append(cost(f"{_ENCRYPT} --out-dir out {folder}", runs=1))
        Path("out").replace(f"{count}.sealed")
    each = (figures[1][0] - figures[0][0]) / (many - few)
    memory = f"{figures[0][1]:.0f} MB for {few:,} and {figures[1][1]:.0f} MB for {many:,}"
    print(f"encrypt a further small file: {each * 1000:.1f} ms; {memory}")

    # The card's own time is that of its APDUs.
    marks: list[float] = []
    files = sorted(Path(f"{few}.sealed").iterdir())[:200]
    with ibecard.Holder(
        "emu:card", _PIN, trace=lambda _: marks.append(time.process_time())
    ) as card:
        for number, file in enumerate(files):
            with file.open("rb") as source, Path("out").open("wb") as target:
                ibecard.decrypt(source, target, card)
            if number == 0:
                marks.clear()
                start = time.process_time()
    outside = time.process_time() - start - (sum(marks[1::2]) - sum(marks[::2]))
    each = outside / (len(files) - 1)
    print(f"decrypt a further small file: {each * 1000:.1f} ms beyond the card's own time")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= {"IBECARD_PIN": _PIN, "IBECARD_HOME": "home"}
        authority = ibecard.Authority.create("acme", "only for a benchmark")
        authority.issue("alice@example.org", "emu:card", pin=_PIN, puk="13579135")
        small_files()
        large_file(int(sys.argv[1]) if sys.argv[1:] else 1000)
