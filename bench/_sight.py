"""greeter's camera on a base that is put wherever it is wanted, and runs that lose their camera."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.autonomy.perception.hazards import BAND_M, Perception
from surefoot.autonomy.records import Remark
from surefoot.core.robot import load_robot
from surefoot.sim.loop.run import Run
from surefoot.sim.missions.mine import Mine
from surefoot.sim.missions.mine_script import MineScript, load_mine
from surefoot.sim.scenarios.scenario import Scenario, stage
from surefoot.sim.scenarios.scenery import Scenery
from surefoot.sim.sensors.ray_camera import RayCamera
from surefoot.sim.world.scene import Scene

CAMERA = load_robot("greeter").sensors.camera
BASE_M = 0.85
LAMPS = [{"at": [x, 0, 3.3]} for x in (0, 4, 8)]


def pose(x=0.0, y=0.0, heading=0.0):
    return np.array([x, y, BASE_M]), Rotation.from_euler("z", heading).as_matrix()


def scene_of(lines=0, **keys) -> Scene:
    return Scene(Scenery.model_validate({"lamps": LAMPS, **keys}), overlay_lines=lines)


def draw_fan(scene: Scene, at) -> None:
    origin = at[0] + at[1] @ (0.11, 0.0, 0.38)
    bearings = np.radians(np.linspace(-45, 45, 15))
    scene.draw(
        origin, origin + np.column_stack([7 * np.cos(bearings), 7 * np.sin(bearings), [-1.23] * 15]) @ at[1].T
    )
    scene.settle()


def look(scene, at, seed=0, camera=CAMERA, overlays=False, band_m=BAND_M, **motion):
    picture = RayCamera(camera, scene, np.random.default_rng(seed), overlays).render(0, *at, **motion)
    return picture, Perception(camera, band_m).perceive(picture, *at)


def shift(**keys) -> dict:
    course = [{"length": 12.0, "ground": "PAVED", "indoor": True}]
    return {
        "robot": "greeter",
        "speed": 0.55,
        "course": course,
        "scenery": {"lamps": LAMPS},
        "shift": {},
        **keys,
    }


def shift_run(seed=0, **keys) -> Run:
    return Run(stage(Scenario.model_validate(shift(**keys))), seed)


def mine(seed=0, **keys) -> Mine:
    return Mine(
        MineScript.model_validate(load_mine("mine").model_dump() | {"outages": [], "people": [], **keys}),
        seed,
        3.71,
    )


def dig_commands(pit: Mine):
    """The joint commands of every frame, the times of the hand-overs, and the cutting force at each."""
    commands, handovers = [], []
    while pit.ending is None:
        handovers += [(each.t_ns / 1e9, pit.body.force_n) for each in pit.tick() if isinstance(each, Remark)]
        commands.append(pit.excavator.joints.value)
    return np.array(commands), handovers


def torque_steps(run: Run):
    """The most that any joint's torque changes in one tick: within 0.1 s after a hand-over, and elsewhere."""
    torques, commands = [], []

    def watch(run: Run) -> None:
        torques.append(run.world.torque_nm.copy())
        commands.append(run.shift.greeter.command)

    run.finish(watch=watch)
    steps, near = np.abs(np.diff(torques, axis=0)).max(axis=1), np.zeros(len(torques) - 1, bool)
    walking = np.arange(len(steps)) > 1000
    for remark in (each for each in run.findings if isinstance(each, Remark)):
        tick = math.floor(remark.t_ns / 2e6)
        near[tick : tick + 50] = True
    return steps[near & walking], steps[~near & walking], np.abs(np.diff(commands, axis=0)).max(axis=0)
