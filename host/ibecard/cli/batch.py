"""From a command's files and folders to its outputs: one to -o, or many to --out-dir."""

import os
import sys
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import BinaryIO

import click

from ibecard.age.files import Progress
from ibecard.age.streams import Writable
from ibecard.authority.log import BadRegister
from ibecard.card.errors import BadCiphertext, CardError
from ibecard.card.transport import TransportError
from ibecard.cli.output import explained, noted, report, say, show_error
from ibecard.cli.prompts import NoTerminal
from ibecard.cli.streams import STANDARD, bar_for, blaming, reading, writing
from ibecard.util.errors import IbecardError
from ibecard.util.text import counted

Work = Callable[[Path, BinaryIO, Writable, Progress], None]

_SUFFIXES = ".age", ".asc"
_SPELLINGS = ["".join(one) for s in _SUFFIXES for one in product(*({c, c.upper()} for c in s))]
_MAX_REPORTED = 1000


@dataclass(frozen=True)
class Direction:
    verb: str
    output_name: Callable[[Path], str]
    input_names: Callable[[str], list[str]]
    takes_from_a_folder: Callable[[Path], bool]
    plaintext: bool


def _is_encrypted(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


ENCRYPTING = Direction(
    "Encrypted", lambda path: f"{path.name}.age", lambda _: [], lambda _: True, False
)
DECRYPTING = Direction(
    "Decrypted",
    lambda path: path.stem if _is_encrypted(path) else f"{path.name}.out",
    lambda name: [name + suffix for suffix in _SPELLINGS],
    _is_encrypted,
    plaintext=True,
)


class Job:
    def __init__(
        self,
        direction: Direction,
        paths: Sequence[Path],
        output: Path | None,
        out_dir: Path | None,
        force: bool,
    ) -> None:
        self._direction, self._force = direction, force
        self._output, self._out_dir = output, out_dir
        self._paths = list(dict.fromkeys(paths)) or [STANDARD]
        self._passed_over = 0
        if out_dir and (output or STANDARD in self._paths):
            raise click.UsageError("--out-dir takes named files, and no -o.")
        if not out_dir and (len(self._paths) > 1 or self._paths[0].is_dir()):
            raise click.UsageError("Several files, or a folder, need --out-dir DIR.")
        if noted("as_json") and not out_dir and output in (None, STANDARD):
            raise click.UsageError("--json needs standard output: give -o OUT or --out-dir DIR.")

    @cached_property
    def has_only_files(self) -> bool:
        """Whether no other program, which may need the card, is at the far end of anything."""
        return bool(self._out_dir) and not any(path.is_fifo() for path in self._paths)

    def run(self, work: Work, **results: object) -> None:
        """Go on past a bad file, but not past a refused PIN or a lost card."""
        if not self._out_dir:
            self._one(work, self._paths[0], self._output)
            report(done=1, failed=0, errors=[], **results)
            return
        self._out_dir.mkdir(parents=True, exist_ok=True)
        done = failed = total = 0
        errors, stopped = [], False
        for path, output, rival in self._tasks(self._out_dir):
            total += 1
            if stopped:
                continue
            try:
                self._one_of_many(work, path, output, rival)
                done += 1
            except (IbecardError, OSError) as error:
                show_error(error)
                if (failed := failed + 1) <= _MAX_REPORTED:
                    errors.append({"file": str(path), **explained(error)})
                stopped = _ends_the_run(error)
        rest = {"failed": failed, "not tried": total - done - failed}
        notes = "".join(f", {number:,} {what}" for what, number in rest.items() if number)
        verb = self._direction.verb
        say(f"{verb} {done:,} of {counted(total, 'file')} into {self._out_dir}{notes}.")
        if self._passed_over:
            kinds = (
                "links, or not .age or .asc" if self._direction.plaintext else "links or devices"
            )
            say(f"Passed over {counted(self._passed_over, 'other')}: {kinds}.")
        report(done=done, failed=failed, not_tried=rest["not tried"], errors=errors, **results)
        if failed:
            sys.exit(1)

    def _one(self, work: Work, path: Path, output: Path | None) -> None:
        plaintext = self._direction.plaintext
        with (
            reading(path) as source,
            writing(output, source, force=self._force, private=plaintext) as target,
            bar_for(path, source, target) as bar,
            blaming(path),
        ):
            work(path, source, target, bar.advance)

    def _one_of_many(self, work: Work, path: Path, output: Path, rival: Path | None) -> None:
        if rival:
            raise IbecardError(
                f"{path} would become {output}, and so replace {rival} or its result",
                "take it by itself, with -o",
            )
        output.parent.mkdir(0o700 if self._direction.plaintext else 0o777, True, exist_ok=True)
        self._one(work, path, output)

    def _tasks(self, out_dir: Path) -> Iterator[tuple[Path, Path, Path | None]]:
        """Each input, its output, and another input that stands or would land in that place.

        Only the names in one folder are kept, so a large tree takes no more memory than a small.
        """
        places, name = self._places(out_dir), self._direction.output_name
        folders = dict.fromkeys(filter(Path.is_dir, places))
        taken = {os.path.realpath(path): path for path in places if path not in folders}
        for path in (path for path in places if path not in folders):
            place = os.path.realpath(output := places[path] / name(path))
            yield path, output, taken.get(place)
            taken.setdefault(place, path)
        for top in folders:
            start = out_dir if len(places) == 1 else places[top] / _absolute(top).name
            for folder, names in self._walk(top, out_dir):
                there = start / folder.relative_to(top)
                in_place = os.path.realpath(there) == os.path.realpath(folder)
                for path in map(folder.joinpath, names):
                    becomes = name(path)
                    rivals = [
                        one for one in self._direction.input_names(becomes) if one < path.name
                    ]
                    found = [one for one in rivals + [becomes] * in_place if _has(names, one)]
                    yield path, there / becomes, folder / found[0] if found else None

    def _places(self, out_dir: Path) -> dict[Path, Path]:
        """Each argument's output goes into `out_dir`; if names recur, below its own folder's."""
        whole = {path: _absolute(path) for path in self._paths}
        if len({path.name for path in whole.values()}) == len(whole):
            return dict.fromkeys(whole, out_dir)
        common = os.path.commonpath([path.parent for path in whole.values()])
        return {path: out_dir / whole[path].parent.relative_to(common) for path in whole}

    def _walk(self, folder: Path, out_dir: Path) -> Iterator[tuple[Path, list[str]]]:
        """Each folder, with the sorted names of the files to take."""
        waiting, takes = [folder], self._direction.takes_from_a_folder
        while waiting:
            names = []
            try:
                with os.scandir(folder := waiting.pop()) as entries:
                    for entry in entries:
                        if entry.is_dir(follow_symlinks=False):
                            waiting += [] if out_dir.samefile(entry.path) else [Path(entry)]
                        elif entry.is_file(follow_symlinks=False) and takes(Path(entry)):
                            names.append(entry.name)
                        else:
                            self._passed_over += 1
            except OSError:
                names.append("")  # Opening the folder itself fails too, and is reported.
            yield folder, sorted(names)


def _has(ordered: list[str], name: str) -> bool:
    return ordered[bisect(ordered, name) - 1] == name


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _ends_the_run(error: Exception) -> bool:
    fatal = isinstance(error, CardError | TransportError | NoTerminal | BadRegister)
    return fatal and not isinstance(error, BadCiphertext)
