"""The newest copy of each public file that this user has met, and keeping it fresh."""

import json
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from ibecard.ibe import trust
from ibecard.ibe.public import MAX_FILE_BYTES, PublicParameters
from ibecard.ibe.site import Site
from ibecard.util import clock
from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_bytes, write_file

FRESH_FOR = timedelta(hours=1)
SERVES_FOR = timedelta(days=14)

_FETCHED_FORMAT = "ibecard-fetched-v1"


def known(fingerprint: str, likely: PublicParameters | None = None) -> PublicParameters | None:
    """If the copy is the file that `likely` came from, that spares checking it again."""
    path = _path(fingerprint)
    try:
        data = read_bytes(path, "a public file", MAX_FILE_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if likely and data == likely.signed_file:
        return likely
    with suppress(IbecardError):
        if (copy := PublicParameters.parse(data, str(path))).fingerprint == fingerprint:
            return copy
    raise IbecardError(f"the copy {path} is damaged", "delete it, and run: ibecard trust add")


def require(fingerprint: str) -> PublicParameters:
    if copy := known(fingerprint):
        return copy
    raise IbecardError(f"the copy {_path(fingerprint)} is gone", "run `ibecard trust add` again")


def forget(fingerprint: str) -> None:
    for path in _path(fingerprint), _path(fingerprint).with_suffix(".fetched"):
        path.unlink(missing_ok=True)


def newest(given: PublicParameters) -> PublicParameters:
    """`given` or the known copy. A signed file that is newer is kept, if the folder lets us."""
    copy = known(given.fingerprint, given)
    if copy and copy != given:
        raise IbecardError(
            f"authority {given.id} has the epoch setting {copy.epoch}, not {given.epoch}",
            "the file or string was altered: get it again from the authority",
        )
    if copy and (copy is given or objection(given, copy)):
        return copy
    if given.signed_file:
        with suppress(OSError):
            keep(given)
    return given if given.signed_file else copy or given


def objection(offered: PublicParameters, copy: PublicParameters) -> str | None:
    """Why a file of the same authority does not replace a copy."""
    if copy.signed_file and not offered.signed_file:
        return "it is unsigned"
    if offered.notice.serial < copy.notice.serial:
        return "it is older than the copy here"
    if offered.notice.lowers_an_edition_of(copy.notice):
        return "it lowers an edition"
    return None


def keep(public: PublicParameters, *, fetched: bool = False) -> None:
    with trust.changing():
        path, copy = _path(public.fingerprint), known(public.fingerprint, public)
        path.parent.mkdir(exist_ok=True)
        if copy is not public and not (copy and objection(public, copy)):
            write_file(path, public.to_bytes(), overwrite=True)
        if fetched:
            note = json.dumps({"format": _FETCHED_FORMAT, "time": clock.timestamp()})
            write_file(path.with_suffix(".fetched"), note.encode() + b"\n", overwrite=True)


def url_of(copy: PublicParameters) -> str | None:
    entry = trust.trusted().get(copy.fingerprint)
    return copy.notice.url or (entry.source if entry else None)


def refresh(copy: PublicParameters, url: str) -> PublicParameters:
    """Fetch the file again, and from its new address if it names one."""
    offered = Site.at(url).public(copy)
    if reason := objection(offered, copy):
        raise IbecardError(
            f"the file at {url} is refused: {reason}", "tell the authority to publish again"
        )
    with suppress(OSError):
        keep(offered, fetched=True)
    if (moved := offered.notice.url) and moved not in (url, copy.notice.url):
        with suppress(IbecardError, OSError):
            if not objection(further := Site.at(moved).public(copy), offered):
                keep(offered := further)
    return offered


def current(
    given: PublicParameters, warn: Callable[[str], None], *, offline: bool
) -> PublicParameters:
    """The copy to encrypt with."""
    copy = newest(given)
    url, last = url_of(copy) or given.notice.url, last_confirmed(copy)
    age = abs(clock.now() - last) if last else timedelta.max
    if offline or not url or age < FRESH_FOR:
        return copy
    try:
        return refresh(copy, url)
    except IbecardError as error:
        since = f"the copy of {last:%Y-%m-%d}" if last else "an undated copy"
        if age > SERVES_FOR:
            raise IbecardError(
                f"{error}; {since} is too old to trust",
                "try again later; to use it anyway, add --offline or set IBECARD_OFFLINE=1",
            ) from None
        warn(f"{error}; using {since}, which knows of no card that was lost since")
        return copy


def last_confirmed(copy: PublicParameters) -> datetime | None:
    """When it was last fetched, or signed if that is later."""
    times = []
    with suppress(ValueError):
        times.append(clock.parse(copy.notice.signed))
    with suppress(OSError, ValueError, LookupError, TypeError):
        if copy.signed_file or not copy.notice.url:  # A string was never fetched.
            note = _path(copy.fingerprint).with_suffix(".fetched").read_bytes()
            times.append(clock.parse(json.loads(note)["time"]))
    return max([time for time in times if time <= clock.now()] or times, default=None)


def _path(fingerprint: str) -> Path:
    return trust.home() / "authorities" / f"{fingerprint}.json"
