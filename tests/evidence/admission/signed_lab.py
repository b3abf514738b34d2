"""The files that the `sign` fixture leaves in the working folder."""

from pathlib import Path

RELEASED = Path(__file__).parents[2] / "released" / "version-1"
SUBJECT = ("--robot", "robot.yaml", "--site", "lab.yaml")
ADMITTED = "surefoot-out/walker-lab-admitted.yaml"


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))
