"""Identity-based encryption with a smartcard.

The names in `__all__` are the public API (docs/reference/python-api.md); all else may change.
They are imported on first use, so that the command line and the plugin start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ibecard.util.errors import DamagedFile, IbecardError, IbecardWarning

if TYPE_CHECKING:
    from ibecard.age.wrapped_key import NoMatchingKey
    from ibecard.api import Authority, Holder, decrypt, encrypt, trust
    from ibecard.card.errors import PinError
    from ibecard.ibe.public import PublicParameters

__all__ = [
    "Authority",
    "DamagedFile",
    "Holder",
    "IbecardError",
    "IbecardWarning",
    "NoMatchingKey",
    "PinError",
    "PublicParameters",
    "decrypt",
    "encrypt",
    "trust",
]

_HOMES = {
    "Authority": "api",
    "Holder": "api",
    "NoMatchingKey": "age.wrapped_key",
    "PinError": "card.errors",
    "PublicParameters": "ibe.public",
    "decrypt": "api",
    "encrypt": "api",
    "trust": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
