"""Builds one image: an ELF file, or a shared library for a chip whose core is `library`."""

import argparse
import importlib.util
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gen import manifest
from gen.recipe import Recipe
from gen.toolchain import CARD, BuildFailure


def build(recipe: Recipe, output: Path) -> None:
    if not importlib.util.find_spec("ziglang"):
        hint = f"run: python -m pip install -r {CARD / 'requirements.txt'}"
        raise BuildFailure("the compiler, ziglang, is not installed", hint)
    try:
        with TemporaryDirectory() as scratch:
            generated, image = Path(scratch), Path(scratch, recipe.name)
            recipe.generate(generated)
            recipe.build(generated, image)
            shutil.copyfile(image, output)
    except OSError as error:
        message = f"cannot write {error.filename or output}: {error.strerror}"
        raise BuildFailure(message, "name a file in a folder that you can write to") from error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--suite", default=manifest.DEFAULT_SUITE, help=", ".join(manifest.suites())
    )
    parser.add_argument("--chip", default=manifest.DEFAULT_CHIP, help=", ".join(manifest.chips()))
    parser.add_argument("--lab", action="store_true", help="add raw arithmetic, for measurement")
    parser.add_argument("output", type=Path, metavar="FILE", help="where to write the image")
    given = parser.parse_args()
    try:
        recipe = Recipe(manifest.suite(given.suite), manifest.chip(given.chip), given.lab)
        build(recipe, given.output)
    except BuildFailure as failure:
        sys.exit(f"{parser.prog}: error: {failure}\n{parser.prog}: hint: {failure.hint}")


if __name__ == "__main__":
    main()
