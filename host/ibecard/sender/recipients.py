"""Hands pyrage our plugin, and the recipients that users type."""

import os
import re
import shutil
import sysconfig
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pyrage

from ibecard.age.relay import PLUGIN_NAME, PROCESS_NOTICE, PROGRAM, RECIPIENT_PREFIX, RELAY_IDENTITY
from ibecard.age.strings import Recipient
from ibecard.ibe.names import parse_name
from ibecard.ibe.public import PublicParameters
from ibecard.util.errors import IbecardError

MAX_RECIPIENTS = 1000

_PATH_LOCK = threading.Lock()


def plugin_program() -> Path:
    """The plugin that was installed with this package, whatever PATH says."""
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    if found := shutil.which(PROGRAM, path=os.pathsep.join([*folders, *os.get_exec_path()])):
        return Path(found)
    raise IbecardError(f"{PROGRAM} is missing from {folders[0]}", "install ibecard again")


class Recipients:
    """Names, ibecard recipient strings and any other age recipients, checked."""

    def __init__(
        self, texts: Iterable[str], authority: PublicParameters | None, epoch: str | None
    ) -> None:
        unique = dict.fromkeys(text.strip() for text in texts)
        if not 0 < len(unique) <= MAX_RECIPIENTS:
            raise IbecardError(
                f"a file takes 1 to {MAX_RECIPIENTS:,} recipients, not {len(unique):,}",
                "for a larger group, issue one shared name to all its cards",
            )
        parsed = [_parse(text, authority) for text in unique]
        self.named = list(dict.fromkeys(one for one in parsed if isinstance(one, Recipient)))
        self._others = [one for one in parsed if not isinstance(one, Recipient)]
        self._epoch = epoch
        if epoch is not None:
            for recipient in self.named:
                recipient.authority.epoch.check(epoch)

    @contextmanager
    def for_pyrage(self) -> Iterator[list[object]]:
        if not self.named:
            yield self._others
            return
        strings = [pyrage.plugin.Recipient.from_str(str(one)) for one in self.named]
        with _relaying(
            self._epoch, partial(pyrage.plugin.RecipientPluginV1, PLUGIN_NAME, strings)
        ) as ours:
            yield [ours, *self._others]


def identity_for(file_key: bytes) -> AbstractContextManager[object]:
    """A pyrage identity that opens a file whose key is known."""
    return _relaying(file_key.hex(), partial(pyrage.plugin.IdentityPluginV1, PLUGIN_NAME))


@contextmanager
def _relaying(answer: str | None, construct: Callable[..., object]) -> Iterator[object]:
    reply = _Reply(answer)
    with _plugin_on_path():
        plugin = construct([pyrage.plugin.Identity.from_str(RELAY_IDENTITY)], reply)
    try:
        yield plugin
    finally:
        # pyrage never waits for a plugin, and a long batch would fill the process table.
        for process in reply.processes:
            with suppress(ChildProcessError):
                os.waitpid(process, 0)


def _parse(text: str, authority: PublicParameters | None) -> object:
    if text.lower().startswith(f"{RECIPIENT_PREFIX}1"):
        return Recipient.parse(text)
    if text.upper().startswith(("AGE-SECRET-KEY-", "AGE-PLUGIN-")):
        raise IbecardError(
            "that is an age identity, not a recipient", "give a name, or a string like age1..."
        )
    if re.fullmatch(r"(?i)age1[^@]*|ssh-\S+ AAAA.*", text):
        return _parse_foreign(text)
    name = parse_name(text)
    if authority is None:
        raise IbecardError(
            f"the name {name} needs an authority", "add --authority PATH/authority.json"
        )
    return Recipient(authority, name)


def _parse_foreign(text: str) -> object:
    kind = text.lower().rpartition("1")[0]
    native = {"age": pyrage.x25519, "age1tag": pyrage.tag, "age1tagpq": pyrage.tagpq}
    try:
        if module := pyrage.ssh if text.startswith("ssh-") else native.get(kind):
            return module.Recipient.from_str(text)
        recipient = pyrage.plugin.Recipient.from_str(text)
        return pyrage.plugin.RecipientPluginV1(recipient.plugin(), [recipient], [], _Reply(None))
    except (pyrage.RecipientError, pyrage.EncryptError, ValueError) as error:
        raise IbecardError(
            f"the recipient {text[:24]}... cannot be used: {plain_text(error)}",
            "copy it again, whole; another plugin's recipient needs that plugin on PATH",
        ) from None


def plain_text(error: BaseException) -> str:
    """pyrage's message on one line, without the invisible marks around its parts."""
    return " ".join(re.sub("[\u2068\u2069]", "", str(error)).split())


@contextmanager
def _plugin_on_path() -> Iterator[None]:
    """pyrage looks a plugin up on PATH, once, when it is constructed."""
    with _PATH_LOCK:
        folder = plugin_program().parent
        saved = os.environ.get("PATH")
        os.environ["PATH"] = str(folder)
        try:
            yield
        finally:
            if saved is None:
                del os.environ["PATH"]
            else:
                os.environ["PATH"] = saved


@dataclass(repr=False)
class _Reply:
    """Answers a plugin's question from memory. pyrage panics unless all four methods exist."""

    answer: str | None
    processes: list[int] = field(default_factory=list)

    def request_passphrase(self, _prompt: str) -> str | None:
        return self.answer

    request_public_string = request_passphrase

    def confirm(self, _question: str, _yes: str, _no: str | None) -> None:
        return None

    def display_message(self, text: str) -> None:
        if notice := re.fullmatch(f"{PROCESS_NOTICE}([0-9]+)", text):
            self.processes.append(int(notice[1]))
