"""Writes docs/bounds.md from the registry of bounds."""

from itertools import groupby
from pathlib import Path

from surefoot.guard.rules.registry import SUFFIXES, registered_bounds

PAGE = Path(__file__).parents[1] / "docs" / "bounds.md"
OPENING = """# What limits the robot

Every limit is the intersection of the bounds on this page, and `Limits.binding` names the bound behind each limit. The
rules that make them, with their equations, are all in [`guard/rules`](../src/surefoot/guard/rules). This page is
made from [`bounds.yaml`](../src/surefoot/guard/rules/bounds.yaml).

| A name that ends in | Means |
|---|---|"""


def page():
    lines = [OPENING, *(f"| `.{suffix}` | {meaning} |" for suffix, meaning in SUFFIXES.items())]
    for subject, entries in groupby(registered_bounds().items(), lambda item: item[1].subject):
        lines += ["", f"## {subject}", "", "| Bound | Meaning | Remedy |", "|---|---|---|"]
        lines += [f"| `{name}` | {entry.meaning} | {entry.remedy} |" for name, entry in entries]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
