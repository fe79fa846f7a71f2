"""generate.py KERNELS FOLDER"""

import sys
from pathlib import Path

from gen.kernels import Kernels
from research.gen.binary.curve import comb_header
from research.gen.binary.field import constants_header
from research.gen.binary.kernels import assembly


def main(kernels: str, folder: str) -> None:
    files = {"fq_constants.h": constants_header(), "generator_comb.h": comb_header()}
    if kernels == Kernels.SMARTMIPS:
        files["fq_kernels.S"] = assembly()
    for name, text in files.items():
        Path(folder, name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
