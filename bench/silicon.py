"""The histogram block's figures, from the reference design through every tool."""

from tempfile import TemporaryDirectory

from surefoot.commands._silicon import silicon
from surefoot.report.summaries.silicon_summary import summarise_silicon


def main() -> None:
    with TemporaryDirectory() as folder:
        summarise_silicon(silicon(out=folder, seed=905))
    print("Targets: no mismatch, one last tick, at least 4,809 golden stamps, savings of 90% or more.")
