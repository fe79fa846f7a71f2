"""The time, as our files write it."""

from datetime import UTC, datetime

_FORM = "%Y-%m-%dT%H:%M:%SZ"


def now() -> datetime:
    return datetime.now(UTC)


def timestamp() -> str:
    return now().strftime(_FORM)


def milliseconds() -> int:
    return int(now().timestamp() * 1000)


def parse(text: str) -> datetime:
    """Raises ValueError."""
    return datetime.strptime(text, _FORM).replace(tzinfo=UTC)
