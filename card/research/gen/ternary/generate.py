"""generate.py DEGREE KERNELS FOLDER"""

import sys
from pathlib import Path

from gen.kernels import Kernels
from research.gen.ternary.curves import CURVES
from research.gen.ternary.kernels import arm, mips
from research.gen.ternary.parameters import generator_multiples, suite_files


def main(degree: str, kernels: str, folder: str) -> None:
    curve = CURVES[int(degree)]
    files = suite_files(curve.degree, curve.cofactor, FQ_MIDDLE=curve.middle)
    files["generator_multiples.inc"] = generator_multiples(curve)
    if Kernels(kernels).is_mips:
        files["block_convolve.S"] = mips()
    elif kernels == Kernels.ARMV5:
        files["block_convolve.S"] = arm()
    for name, text in files.items():
        Path(folder, name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
