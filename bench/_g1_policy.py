"""The G1 on a public policy, set up from the examples and the data folder."""

import os
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from bench._onnx_files import build
from surefoot.commands import robot_gait, simulate, site_init, trials_qualify, trials_simulate
from surefoot.core.kinds import FallProtection
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import Scenario, stage

EXAMPLE = Path(__file__).parents[1] / "examples/g1-policy"
ONNX_EXAMPLE = EXAMPLE.with_name("g1-onnx")
FLOOR = {"ground": "PAVED", "indoor": True, "closed_to_people": True, "fall_protection": "TETHER"}
SIGNED = {
    "indoor": True,
    "closed_to_people": True,
    "enclosed": True,
    "fall_protection": FallProtection.TETHER,
}


class G1:
    """An example, with the model and the weights beside it.

    `policy` is one of `_onnx_files.FOLDERS`. Without it, the controller is the example's Python class.
    """

    def __init__(self, data, folder, policy=None):
        given = data / "robots/g1-policy"
        for file in (*EXAMPLE.glob("*.*"), given / "g1_12dof.xml", given / "weights.npz"):
            shutil.copyfile(file, folder / file.name)
        self.folder = folder
        self.controller = None if policy else f"{folder / 'unitree_policy.py'}:make"
        if policy:
            shutil.copyfile(ONNX_EXAMPLE / f"{policy}.yaml", folder / f"{policy}.yaml")
            shutil.copyfile(data / "robots/g1/g1.xml", folder / "g1.xml")
            build(data, policy, folder / f"{policy}.onnx")
            text = ((EXAMPLE if policy == "rl-gym" else ONNX_EXAMPLE) / "g1.yaml").read_text()
            (folder / "g1.yaml").write_text(re.sub(r"(files|policy): .*", f"policy: {policy}.yaml", text))
        self._standing = {}

    def admit(self):
        """Measure its gait, and earn simulated evidence for 1 m/s on a dry floor."""
        folder, plan = self.folder, self.folder / "trials.yaml"
        first = simulate(folder / "first-log.yaml", strategy="none", controller=self.controller, out=folder)
        robot_gait(first.log, robot=folder / "g1.yaml", update=True)
        site_init("lab", **SIGNED, out=folder)
        plan.write_text(plan.read_text().replace("speed_mps: 0.8", "speed_mps: 1.0"))
        trials_simulate(plan, controller=self.controller, out=folder)
        self._standing = {"site": "lab.yaml", "admitted": "lab/admitted.yaml"}

    def qualify(self, contacts, seed, **options):
        """The same by `trials qualify`, which finds the speed itself."""
        folder = self.folder
        site_init("lab", **SIGNED, keys=[folder / "safety.key"], out=folder)
        subject = {"robot": folder / "g1.yaml", "site": folder / "lab.yaml", "controller": self.controller}
        self._standing = {"site": "lab.yaml", "admitted": "lab/admitted.yaml"}
        return trials_qualify(
            **subject, contacts=contacts, seed=seed, store=folder / "store.sqlite", out=folder, **options
        )

    def run(self, course, speed, seed, strategy="measured", **keys):
        """Ready to tick: in service once admitted, and in shadow before. Each seed is a robot with its own errors."""
        keys.setdefault("physics", {"model_error": True})
        course = [FLOOR | segment for segment in course]
        described = {"robot": "g1.yaml", "speed": speed, "course": course, **self._standing, **keys}
        staging = stage(Scenario.model_validate(described), beside=self.folder, controller=self.controller)
        return Run(staging, seed, Strategy(strategy))


@contextmanager
def g1(policy=None):
    if "SUREFOOT_DATA" not in os.environ:
        print("Set SUREFOOT_DATA to the folder that holds robots/g1-policy.", file=sys.stderr)
        yield None
        return
    with tempfile.TemporaryDirectory() as folder:
        yield G1(Path(os.environ["SUREFOOT_DATA"]), Path(folder), policy)
