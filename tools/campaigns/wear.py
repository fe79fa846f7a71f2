"""Enters the PIN 100,000 times and replaces a key with lines 1,000 times, counting the erases."""

from ibecard.build.firmware import DEFAULT_CHIP, DEFAULT_SUITE
from ibecard.card import check_pin
from ibecard.card.link import Command
from ibecard.card.spec import Ins, Secret
from ibecard.lab.throwaway import PIN
from tools.campaigns import Figures
from tools.campaigns.specimen import Specimen

_PIN_ENTRIES_FOR_EACH_KEY = 100
_ERASES_FOR_EACH_KEY = 10  # 10,000 in the whole run


def run(whole: bool, seed: int, suite: str = DEFAULT_SUITE, chip: str = DEFAULT_CHIP) -> Figures:
    replacements = 1000 if whole else 10
    specimen = Specimen(suite, chip, seed)
    specimen.set_up()
    [key] = specimen.load(b"first", lines=True)
    verify = Command(Ins.VERIFY, 0, Secret.PIN, check_pin(PIN))
    for number in range(replacements):
        with specimen.card.transaction():
            for _ in range(_PIN_ENTRIES_FOR_EACH_KEY):
                specimen.card.exchange(verify).checked()
        specimen.card.delete_key(key)
        [key] = specimen.load(b"key %d" % number, lines=True)
    assert specimen.decrypts(key)

    assert not specimen.core.machine.state.reprogrammed, "a word was programmed twice"
    worst = max(specimen.core.erase_counts)
    assert worst <= _ERASES_FOR_EACH_KEY * replacements, f"a page was erased {worst} times"
    return {
        "PIN entries": _PIN_ENTRIES_FOR_EACH_KEY * replacements,
        "key replacements": replacements,
        "erases of the most worn page": worst,
    }
