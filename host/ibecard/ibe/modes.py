"""The ways to decrypt, and where each of them exists (docs/research/delegation.md)."""

from typing import TYPE_CHECKING

from ibecard.util.errors import IbecardError

if TYPE_CHECKING:  # `--help` and a sender need only the names.
    from ibecard.ibe.schemes import Scheme

MODES = ON_CARD, DELEGATED, BLINDED, SPLIT_KEY = "on-card", "delegated", "blinded", "split-key"


def modes_on(scheme: "Scheme") -> list[str]:
    return [mode for mode in MODES if not _obstacle(mode, scheme)]


def check_exists(mode: str, scheme: "Scheme") -> None:
    if reason := _obstacle(mode, scheme):
        raise IbecardError(
            f"{scheme.suite.name} has no {mode} mode: {reason}",
            f"use {', '.join(modes_on(scheme))}",
        )


def _obstacle(mode: str, scheme: "Scheme") -> str | None:
    if mode == BLINDED and not scheme.suite.facts.reencrypts:
        return "its scheme does not re-encrypt, so nothing would catch a wrong answer"
    if mode == SPLIT_KEY and scheme.suite.facts.symmetric:
        return "on a symmetric pairing, the host could send its half and get the whole key back"
    return None
