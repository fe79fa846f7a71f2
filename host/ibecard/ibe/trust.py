"""The user's list of authorities, each with the domains that are bound to it."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from pathlib import Path

from ibecard.ibe.typed_names import ascii_domain
from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_text, write_file

_FORMAT = "ibecard-trust-v1"
_other_home = ContextVar[Path | None]("home", default=None)


@dataclass(frozen=True)
class Trusted:
    domains: list[str]
    """In ASCII."""
    source: str | None
    """The URL that the user gave. It serves while the file names none."""


def home() -> Path:
    import platformdirs  # Slow to import, and of no use to `--help`.

    usual = os.environ.get("IBECARD_HOME") or platformdirs.user_config_dir("ibecard")
    return _other_home.get() or Path(usual)


@contextmanager
def living_in(folder: Path) -> Iterator[None]:
    token = _other_home.set(folder)
    try:
        yield
    finally:
        _other_home.reset(token)


@contextmanager
def changing() -> Iterator[None]:
    from filelock import FileLock

    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home() / ".lock"):
        yield


def trusted() -> dict[str, Trusted]:
    """By fingerprint."""
    path = home() / "trust.json"
    try:
        document = json.loads(read_text(path, "a list of authorities", 16 << 20))
        if document["format"] == _FORMAT:
            return dict(map(_entry, document["authorities"].items()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise IbecardError(
        f"{path} is damaged, or is not an {_FORMAT} file",
        "upgrade ibecard, or delete the file and run `ibecard trust add` again",
    )


def bound_to(domain: str, entries: dict[str, Trusted]) -> str | None:
    wanted = ascii_domain(domain)
    return next(
        (fingerprint for fingerprint, one in entries.items() if wanted in one.domains), None
    )


def find(text: str, entries: dict[str, Trusted]) -> str:
    """The fingerprint for a domain, or for 16 or more of its own digits."""
    text = text.strip().lower()
    found = [one for one in entries if len(text) >= 16 and one.startswith(text)]
    if fingerprint := bound_to(text, entries) or (found[0] if len(found) == 1 else None):
        return fingerprint
    raise IbecardError(f"{text[:80]!r} is not trusted", "see: ibecard trust list")


def check_free(fingerprint: str, domains: list[str], entries: dict[str, Trusted]) -> None:
    for domain in domains:
        if (other := bound_to(domain, entries)) not in (None, fingerprint):
            raise IbecardError(
                f"{domain} is bound to authority {str(other)[:16]}, not to {fingerprint[:16]}",
                f"if it has really changed, which only its people can tell you, first run: "
                f"ibecard trust remove {domain}",
            )


def bind(fingerprint: str, domains: list[str], source: str | None) -> None:
    with changing():
        check_free(fingerprint, domains, entries := trusted())
        earlier = entries.get(fingerprint, Trusted([], None))
        bound = sorted({*earlier.domains, *map(ascii_domain, domains)})
        _save(entries | {fingerprint: Trusted(bound, source or earlier.source)})


def unbind(text: str) -> tuple[str, list[str]]:
    """Take out a domain, or a whole authority by its fingerprint. Returns what was removed."""
    with changing():
        fingerprint = find(text, entries := trusted())
        domain = ascii_domain(text.strip().lower())
        gone = [domain] if bound_to(domain, entries) else entries[fingerprint].domains
        entry = entries.pop(fingerprint)
        if left := [domain for domain in entry.domains if domain not in gone]:
            entries[fingerprint] = Trusted(left, entry.source)
        _save(entries)
    return fingerprint, gone


def _entry(item: tuple[str, dict[str, object]]) -> tuple[str, Trusted]:
    fingerprint, domains, source = item[0], item[1]["domains"], item[1]["source"]
    if not re.fullmatch("[0-9a-f]{64}", fingerprint) or not isinstance(domains, list):
        raise ValueError
    return fingerprint, Trusted(list(map(str, domains)), str(source) if source else None)


def _save(entries: dict[str, Trusted]) -> None:
    authorities = {fingerprint: asdict(entry) for fingerprint, entry in entries.items()}
    text = json.dumps({"format": _FORMAT, "authorities": authorities}, indent=2)
    write_file(home() / "trust.json", text.encode() + b"\n", overwrite=True)
