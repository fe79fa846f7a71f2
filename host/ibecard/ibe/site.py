"""A published folder, on the disk or on a web server."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ibecard.ibe.public import MAX_FILE_BYTES, PublicParameters
from ibecard.ibe.typed_names import ascii_domain
from ibecard.util.errors import IbecardError
from ibecard.util.fetch import check_url, fetch
from ibecard.util.storage import PUBLIC_FILE, read_bytes

REGISTER = "register.age"
RENEWALS = "renewals"


@dataclass(frozen=True)
class Site:
    place: str | Path
    """A URL that ends in a slash, or a folder."""

    @classmethod
    def at(cls, text: str) -> Self:
        """`text` may also name the public file in it."""
        if "://" in text:
            return cls(folder_url(text))
        path = Path(text)
        return cls(path.parent if path.name == PUBLIC_FILE else path)

    @classmethod
    def of_domain(cls, domain: str) -> Self:
        return cls.at(f"https://{ascii_domain(domain)}/.well-known/ibecard/")

    def __str__(self) -> str:
        return str(self.place)

    def read(self, name: str, limit: int, seconds: float | None = None) -> bytes | None:
        """None if the site has no such file."""
        if isinstance(self.place, str):
            return fetch(self.place + name, limit, seconds)
        path = self.place / name
        return read_bytes(path, "a published file", limit) if path.exists() else None

    def public(self, of: PublicParameters | None = None) -> PublicParameters:
        """Its public file, which must be of the same authority as `of`."""
        if (data := self.read(PUBLIC_FILE, MAX_FILE_BYTES)) is None:
            raise IbecardError(
                f"there is no {PUBLIC_FILE} at {self}", "ask the authority where it publishes"
            )
        found = PublicParameters.parse(data, f"the {PUBLIC_FILE} at {self}")
        if of and found != of:
            raise IbecardError(
                f"{self} has the file of another authority, {found.id}, not of {of.id}",
                "check the address, and tell the authority if it is right",
            )
        return found


def folder_url(text: str) -> str:
    if "?" in check_url(text) or "#" in text:
        raise IbecardError(f"{text} is not a folder's address", "leave out what follows ? or #")
    return text.removesuffix(PUBLIC_FILE).rstrip("/") + "/"


def renewals_of(card_id: str) -> str:
    return f"{RENEWALS}/{card_id}.json"
