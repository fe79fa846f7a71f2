"""From a command's files and folders to its outputs: one to -o, or many to --out-dir."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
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
_MAX_REPORTED = 1000


@dataclass(frozen=True)
class Direction:
    verb: str
    output_name: Callable[[Path], str]
    takes_from_a_folder: Callable[[Path], bool]
    plaintext: bool


def _is_encrypted(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


ENCRYPTING = Direction("Encrypted", lambda path: f"{path.name}.age", lambda _: True, False)
DECRYPTING = Direction(
    "Decrypted",
    lambda path: path.stem if _is_encrypted(path) else f"{path.name}.out",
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

    def run(self, work: Work, **results: object) -> None:
        """Go on past a bad file, but not past a refused PIN or a lost card."""
        if not self._out_dir:
            self._one(work, self._paths[0], self._output)
            report(done=1, failed=0, errors=[], **results)
            return
        self._out_dir.mkdir(parents=True, exist_ok=True)
        done = failed = total = 0
        errors, stopped = [], False
        for group in self._groups(self._out_dir):
            taken = {os.path.realpath(path): path for path, _ in group}
            total += len(group)
            for path, output in group:
                if stopped:
                    break
                try:
                    self._one_of_many(work, path, output, taken)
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

    def _one_of_many(self, work: Work, path: Path, output: Path, taken: dict[str, Path]) -> None:
        if other := taken.get(place := os.path.realpath(output)):
            raise IbecardError(
                f"{path} would become {output}, and so replace {other} or its result",
                "take it by itself, with -o",
            )
        output.parent.mkdir(0o700 if self._direction.plaintext else 0o777, True, exist_ok=True)
        self._one(work, path, output)
        taken[place] = path

    def _groups(self, out_dir: Path) -> Iterator[list[tuple[Path, Path]]]:
        """Inputs with their outputs, a folder at a time, so a large tree takes no more memory."""
        places = self._places(out_dir)
        name, folders = self._direction.output_name, dict.fromkeys(filter(Path.is_dir, places))
        yield [(path, places[path] / name(path)) for path in places if path not in folders]
        for top in folders:
            start = out_dir if len(places) == 1 else places[top] / _absolute(top).name
            for folder, files in self._walk(top, out_dir):
                there = start / folder.relative_to(top)
                yield [(path, there / name(path)) for path in files]

    def _places(self, out_dir: Path) -> dict[Path, Path]:
        """Each argument's output goes into `out_dir`; if names recur, below its own folder's."""
        whole = {path: _absolute(path) for path in self._paths}
        if len({path.name for path in whole.values()}) == len(whole):
            return dict.fromkeys(whole, out_dir)
        common = os.path.commonpath([path.parent for path in whole.values()])
        return {path: out_dir / whole[path].parent.relative_to(common) for path in whole}

    def _walk(self, folder: Path, out_dir: Path) -> Iterator[tuple[Path, list[Path]]]:
        waiting, takes = [folder], self._direction.takes_from_a_folder
        while waiting:
            files, entries = [], []
            try:
                entries = sorted((folder := waiting.pop()).iterdir())
            except OSError:
                files.append(folder)  # Opening it fails too, and is reported.
            for path in entries:
                if path.is_dir() and not path.is_symlink():
                    waiting += [] if path.samefile(out_dir) else [path]
                elif not path.is_symlink() and path.is_file() and takes(path):
                    files.append(path)
                else:
                    self._passed_over += 1
            yield folder, files


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _ends_the_run(error: Exception) -> bool:
    fatal = isinstance(error, CardError | TransportError | NoTerminal | BadRegister)
    return fatal and not isinstance(error, BadCiphertext)
