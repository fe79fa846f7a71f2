"""An authority's public parameters: all that a sender needs."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ibecard.ibe.epochs import EpochSetting
from ibecard.ibe.names import Label
from ibecard.ibe.schemes import Scheme, get_scheme
from ibecard.ibe.suites import FACTS
from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_text

PUBLIC_FILE = "authority.json"

_FORMAT = "ibecard-authority-v1"
_MAX_FILE_BYTES = 64 * 1024


@dataclass(frozen=True)
class PublicParameters:
    """The contents of `authority.json`. The name is only for people: cards do not keep it."""

    suite: str
    scheme: str
    epoch: EpochSetting
    master_public: bytes
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        self.ibe.check_master_public(self.master_public)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read `authority.json`, given that file or its folder."""
        file = Path(path, PUBLIC_FILE) if Path(path).is_dir() else Path(path)
        hint = f"use the {PUBLIC_FILE} that the authority published, unchanged"
        try:
            return cls._from_json(json.loads(read_text(file, PUBLIC_FILE, _MAX_FILE_BYTES)))
        except FileNotFoundError:
            raise IbecardError(f"there is no authority at {path}", hint) from None
        except json.JSONDecodeError as error:
            reason = f"it is not JSON (line {error.lineno}, column {error.colno})"
        except (ValueError, RecursionError, IbecardError) as error:
            reason = str(error)
        raise IbecardError(f"{file} is not an authority's public file: {reason}", hint)

    @classmethod
    def _from_json(cls, document: object) -> Self:
        def text(key: str) -> str:
            if not isinstance(document, dict) or not isinstance(document.get(key), str):
                raise ValueError(f"it has no text under {key!r}")
            return str(document[key])

        if text("format") != _FORMAT:
            raise ValueError(f"its format is {text('format')!r}, and this ibecard reads {_FORMAT}")
        epoch = EpochSetting(text("epoch"))
        try:
            master_public = bytes.fromhex(text("master_public"))
        except ValueError:
            raise ValueError("it has no hex digits under 'master_public'") from None
        return cls(text("suite"), text("scheme"), epoch, master_public, text("name"))

    def to_json(self) -> dict[str, str]:
        return {
            "format": _FORMAT,
            "name": self.name,
            "suite": self.suite,
            "scheme": self.scheme,
            "epoch": self.epoch.value,
            "master_public": self.master_public.hex(),
        }

    @classmethod
    def from_fields(cls, suite: bytes, scheme: bytes, epoch: bytes, master_public: bytes) -> Self:
        return cls(suite.decode(), scheme.decode(), EpochSetting(epoch.decode()), master_public)

    def to_fields(self) -> tuple[bytes, bytes, bytes, bytes]:
        return self.suite.encode(), self.scheme.encode(), self.epoch.encode(), self.master_public

    @property
    def fingerprint(self) -> str:
        """What people compare, whole, to know that they have the right authority."""
        parts = self.suite.encode(), self.scheme.encode(), self.master_public
        return hashlib.sha256(b"\0".join(parts)).hexdigest()

    @property
    def id(self) -> str:
        """The start of the fingerprint. It routes files to cards, and proves nothing."""
        return self.fingerprint[:16]

    @property
    def ibe(self) -> Scheme:
        return get_scheme(self.suite, self.scheme)

    def identity(self, label: Label) -> bytes:
        """The bytes that the scheme encrypts to. SAKKE reads them as a number below its order."""
        return hashlib.sha256(bytes(label)).digest() if self.suite == "sakke" else bytes(label)


def weakness(suite: str) -> str | None:
    """The warning that every use of a research suite must show."""
    facts = FACTS.get(suite)
    if facts and facts.research:
        return f"{suite} is a research suite (security: {facts.security}); trust it with nothing"
    return None
