from contextlib import closing

import pytest

from ibecard.ibe.suites import get_suite
from ibecard.lab.operations import LabCard
from images import CHIPS_WITHOUT_EXTRAS
from support import vectors


@pytest.fixture(scope="package", params=CHIPS_WITHOUT_EXTRAS)
def card(request):
    """A lab card with the key of the last vector."""
    key = get_suite("eta-2-379").keys.from_vector(vectors("eta-2-379")["cases"][-1]["P"])
    with closing(LabCard("eta-2-379", request.param, key)) as card:
        yield card
