"""Showing text that came from users, files and cards."""


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey or hide."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
