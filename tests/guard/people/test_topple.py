import mujoco
import numpy as np
from pytest import approx

from surefoot.core.robot import load_robot
from surefoot.guard.people.topple import Topple
from surefoot.guard.physics.model.body import Body

MARS, EARTH = (Topple(39.8, 0.895, 1.65, 39.8 * 1.65**2 / 3, gravity) for gravity in (3.71, 9.81))


def test_the_mars_robot_as_a_rod():
    assert MARS.effective_mass_kg == approx(13.2667, abs=0.0013)
    assert (MARS.energy_j, MARS.head_speed_mps, MARS.com_speed_mps) == approx(
        (132.154, 4.46349, 2.4211), rel=1e-4
    )


def test_gravity_is_never_assumed():
    assert EARTH.energy_j / MARS.energy_j == approx(2.6442, abs=0.00026)
    assert EARTH.head_speed_mps / MARS.head_speed_mps == approx(1.6261, abs=0.00016)


def test_porter_lands_with_the_energy_that_it_stood_with():
    body = Body(load_robot("porter"), 9.81)
    topple = Topple.of(body)
    assert (topple.mass_kg, topple.reach_m) == approx((62.0, 0.07 + 0.44 + 0.44 + 0.52 + 0.28))
    # MuJoCo's kinetic energy of the whole robot, turning about its soles at the landing rate.
    feet = (body.position("left_sole") + body.position("right_sole")) / 2
    body.data.qvel[3:6] = turn = np.array((0.0, topple.landing_radps, 0.0))
    body.data.qvel[:3] = np.cross(turn, body.data.qpos[:3] - feet)
    mujoco.mj_forward(body.model, body.data)
    mujoco.mj_energyVel(body.model, body.data)
    assert body.data.energy[1] == approx(62.0 * 9.81 * body.data.subtree_com[body.base, 2])
