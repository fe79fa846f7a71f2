"""An authority's public parameters: all that a sender needs."""

import hashlib
import json
import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ibecard.ibe.epochs import EpochSetting
from ibecard.ibe.names import Label
from ibecard.ibe.notice import Notice, name_tag, signed_identity
from ibecard.ibe.schemes import InvalidKey, Scheme, get_scheme
from ibecard.ibe.suites import FACTS
from ibecard.util.decoding import decode
from ibecard.util.errors import IbecardError
from ibecard.util.storage import PUBLIC_FILE, read_bytes

MAX_FILE_BYTES = 16 << 20  # over 150,000 names with raised editions

_UNSIGNED, _SIGNED = "ibecard-authority-v1", "ibecard-authority-v2"
_UNCHANGED = f"use the {PUBLIC_FILE} that the authority published, unchanged"


@dataclass(frozen=True)
class PublicParameters:
    """The contents of `authority.json`. Cards keep only the first four, which never change."""

    suite: str
    scheme: str
    epoch: EpochSetting
    master_public: bytes
    name: str = field(default="", compare=False)
    notice: Notice = field(default_factory=Notice, compare=False, repr=False)
    signed_file: bytes = field(default=b"", compare=False, repr=False)
    """The file as it was signed, with any field that a later ibecard has added."""

    def __post_init__(self) -> None:
        self.ibe.check_master_public(self.master_public)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read `authority.json`, given that file or its folder."""
        file = Path(path, PUBLIC_FILE) if Path(path).is_dir() else Path(path)
        try:
            return cls.parse(read_bytes(file, PUBLIC_FILE, MAX_FILE_BYTES), str(file))
        except FileNotFoundError:
            raise IbecardError(f"there is no authority at {path}", _UNCHANGED) from None

    @classmethod
    def parse(cls, data: bytes, origin: str) -> Self:
        try:
            return cls._from_json(json.loads(decode(data)), data)
        except json.JSONDecodeError as error:
            reason = f"it is not JSON (line {error.lineno}, column {error.colno})"
        except (ValueError, RecursionError, IbecardError) as error:
            reason = str(error)
        raise IbecardError(f"{origin} is not an authority's public file: {reason}", _UNCHANGED)

    @classmethod
    def _from_json(cls, document: Any, data: bytes) -> Self:
        def text(key: str) -> str:
            if not isinstance(document, dict) or not isinstance(document.get(key), str):
                raise ValueError(f"it has no text under {key!r}")
            return str(document[key])

        def binary(key: str) -> bytes:
            try:
                return bytes.fromhex(text(key))
            except ValueError:
                raise ValueError(f"it has no hex digits under {key!r}") from None

        if (form := text("format")) not in (_UNSIGNED, _SIGNED):
            raise ValueError(f"its format is {form[:40]!r}, and this ibecard reads {_SIGNED}")
        epoch = EpochSetting(text("epoch"))
        public = cls(text("suite"), text("scheme"), epoch, binary("master_public"), text("name"))
        if form == _UNSIGNED:
            if "signature" in document:
                raise ValueError("it was altered after it was signed")
            return public
        identity = public._as_identity(signed_identity(document))
        try:
            public.ibe.check_key(public.master_public, identity, binary("signature"))
        except InvalidKey:
            raise ValueError("its signature is wrong, so it was altered") from None
        return replace(public, notice=Notice.from_json(document), signed_file=data)

    def signed(self, notice: Notice, master_secret: bytes) -> Self:
        document = {**self._unsigned_json(), "format": _SIGNED, **notice.to_json()}
        identity = self._as_identity(signed_identity(document))
        document["signature"] = self.ibe.extract(master_secret, identity).hex()
        # A field a line: readable, and far quicker to write than nested indentation.
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        return replace(self, notice=notice, signed_file=text.encode())

    def to_bytes(self) -> bytes:
        return self.signed_file or json.dumps(self._unsigned_json(), indent=2).encode() + b"\n"

    def _unsigned_json(self) -> dict[str, Any]:
        return {
            "format": _UNSIGNED,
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

    @cached_property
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

    def tag(self, name: str) -> str:
        return name_tag(self.fingerprint, name)

    def identity(self, label: Label) -> bytes:
        """The bytes that the scheme encrypts to."""
        return self._as_identity(bytes(label))

    def _as_identity(self, data: bytes) -> bytes:
        """SAKKE reads an identity as a number below its order."""
        return hashlib.sha256(data).digest() if self.suite == "sakke" else data


def weakness(suite: str) -> str | None:
    """The warning that every use of a research suite must show."""
    facts = FACTS.get(suite)
    if facts and facts.research:
        return f"{suite} is a research suite (security: {facts.security}); trust it with nothing"
    return None
