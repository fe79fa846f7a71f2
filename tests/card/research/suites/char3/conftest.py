from contextlib import closing

import pytest

from ibecard.lab.bench.measure import Bench
from support import require_module


@pytest.fixture(scope="package")
def bench():
    require_module("unicorn")
    with closing(Bench()) as bench:
        yield bench


@pytest.fixture(
    scope="package",
    # Every degree, and every chip's kernel; the kernels do not depend on the degree.
    params=[
        *((f"char3-{m}", "arm9") for m in (97, 167, 193, 239, 313)),
        ("char3-97", "smartmips"),
        ("char3-97", "native"),
        ("char3-167", "mips32"),
    ],
    ids="-".join,
)
def card(request, bench):
    return bench.card(*request.param)
