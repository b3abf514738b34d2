"""The source stays small enough to find one's way in."""

from collections import Counter
from pathlib import Path

import surefoot

SOURCE = Path(surefoot.__file__).parent


def test_there_are_at_most_13_packages():
    assert 1 < len(list(SOURCE.glob("*/__init__.py"))) <= 13


def test_no_folder_of_code_holds_over_22_files():
    """`builtin` is data, which users ask for by name."""
    folders = {file.parent for file in SOURCE.rglob("*.py")}
    counts = Counter(file.parent for folder in folders for file in folder.iterdir() if file.is_file())
    assert len(counts) > 13
    assert {folder: count for folder, count in counts.items() if count > 22} == {}, "Split it by subject."
