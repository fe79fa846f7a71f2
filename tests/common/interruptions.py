"""Something that happens in the middle of an authority's command."""

from contextlib import contextmanager

import pytest

from ibecard.authority.log import Log
from ibecard.authority.pins import PinFile
from ibecard.authority.unlocked import Unlocked
from ibecard.card import Card, Management

ON_THE_CARD = (Card, "set_up"), (Management, "load_key"), (Management, "choose_lines")
ON_THE_DISK = (Unlocked, "record"), (Log, "append"), (PinFile, "keep")


def _ctrl_c():
    raise KeyboardInterrupt


@contextmanager
def interrupted(step, after, event=_ctrl_c, changes=ON_THE_CARD + ON_THE_DISK):
    """Have `event` happen before or after the `step`th lasting change."""
    count = 0

    def watching(original):
        def method(*arguments, **options):
            nonlocal count
            now = (count := count + 1) == step
            if now and not after:
                event()
            result = original(*arguments, **options)
            if now and after:
                event()
            return result

        return method

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in changes:
            patch.setattr(owner, name, watching(getattr(owner, name)))
        yield
