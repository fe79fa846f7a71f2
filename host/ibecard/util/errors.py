"""The root of all failures that a user can cause or mend."""


class IbecardError(Exception):
    """`str(error)` names the cause in one line, and `hint` the next step."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


class DamagedFile(IbecardError):
    """The file is not as its sender wrote it."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem, "get a fresh copy from its sender")


class IbecardWarning(UserWarning):
    """The call went through, but its caller should know something."""
