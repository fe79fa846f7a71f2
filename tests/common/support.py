"""Vectors, outside data and outside programs, for all tests."""

import importlib
import json
import os
import shutil
from pathlib import Path

import pytest

from ibecard.build.firmware import suite_manifest

ROOT = Path(__file__).resolve().parents[2]


def vectors(name):
    return json.loads((ROOT / "tests" / "vectors" / f"{name}.json").read_text(encoding="utf-8"))


def formulas(suite):
    """A suite's formulas.py, whose folder need not have a Python name."""
    folder = suite_manifest(suite).folder.relative_to(ROOT / "card")
    return importlib.import_module(".".join([*folder.parts, "formulas"]))


def public_data(name):
    """A file of outside data, which the project does not carry."""
    path = ROOT.parent / "shared" / "public" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/public/{name}")
    return path


def missing(what):
    """Skip for want of a tool; CI has to have them all."""
    if os.environ.get("CI"):
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")


def require_program(name):
    return shutil.which(name) or missing(f"the program {name}")


def require_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        missing(f"the Python module {name}")
