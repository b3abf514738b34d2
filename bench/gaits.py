"""greeter with no rig, from five perturbed starts: loops, shoves, gaits and getting up."""

from tempfile import TemporaryDirectory

from surefoot.commands import gait
from surefoot.report.summaries.gait_summary import show_gaits

STUDIES = (
    (3.71, ("bake", "walk", "run", "bound")),
    (9.81, ("walk", "run", "bound")),
    (3.71, ("shove", "rise")),
)


def main(studies=STUDIES) -> None:
    for gravity, parts in studies:
        with TemporaryDirectory() as out:
            show_gaits(gait("greeter", only=parts, gravity=gravity, seed=100, out=out))
