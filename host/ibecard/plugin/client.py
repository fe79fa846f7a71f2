"""The plugin's conversation with the program that started it."""

from typing import BinaryIO

from ibecard.age.stanzas import Stanza, encode_base64
from ibecard.util.errors import IbecardError
from ibecard.util.text import printable

_MAX_LINE_BYTES = 1024 * 1024


class Client:
    """Reads the client's commands up to `done`; then each of ours gets one answer."""

    def __init__(self, source: BinaryIO, target: BinaryIO) -> None:
        self._source = source
        self._target = target
        self._commands = []
        while (command := self._receive()).type != "done":
            self._commands.append(command)

    def commands(self, kind: str) -> list[Stanza]:
        return [command for command in self._commands if command.type == kind]

    def values(self, kind: str) -> list[str]:
        return [" ".join(command.arguments) for command in self.commands(kind)]

    def send(self, kind: str, *arguments: str, body: bytes = b"") -> Stanza:
        self._write(Stanza(kind, arguments, body))
        return self._receive()

    def ask(self, kind: str, prompt: str) -> str | None:
        """Return None if the client cannot ask, as without a terminal."""
        answer = self.send(kind, body=printable(prompt).encode())
        return answer.body.decode(errors="replace") if answer.type == "ok" else None

    def confirm(self, question: str) -> bool:
        labels = encode_base64(b"yes"), encode_base64(b"no")
        return self.send("confirm", *labels, body=question.encode())[:2] == ("ok", ("yes",))

    def tell(self, message: str | Exception) -> None:
        self.send("msg", body=_explain(message))

    def warn(self, warning: str | None) -> None:
        if warning:
            self.tell(f"warning: {warning}")

    def fail(self, error: Exception, *culprit: object) -> None:
        self.send("error", *map(str, culprit), body=_explain(error))

    def finish(self) -> None:
        self._write(Stanza("done"))

    def _write(self, stanza: Stanza) -> None:
        self._target.write(bytes(stanza))
        self._target.flush()

    def _receive(self) -> Stanza:
        return Stanza.read(self._line(), self._line)

    def _line(self) -> bytes:
        return self._source.readline(_MAX_LINE_BYTES)


def _explain(message: str | Exception) -> bytes:
    hint = message.hint if isinstance(message, IbecardError) else None
    return printable(f"{message} ({hint})" if hint else str(message)).encode()
