import mujoco
import numpy as np
import pytest

from surefoot.core.errors import InputError
from surefoot.core.robot.sensors import Lidar, Mount
from surefoot.guard.physics.lidar_scan import Reading
from surefoot.sim.sensors.lidar_fan import LidarFan

# The chest faces along world y, at a wall 8 m from the LiDAR. A post stands 1.4 m away, 45° to its left.
ROOM = """
<mujoco><worldbody>
  <geom name="wall" type="box" pos="0 8.6 1" size="5.5 0.5 2"/>
  <geom name="post" type="cylinder" pos="-1 1.1 1" size="0.05 1"/>
  <body name="chest" pos="0 0 1.2" euler="0 0 90"><freejoint/><geom size="0.2"/></body>
</worldbody></mujoco>
"""


def room(link="chest"):
    model = mujoco.MjModel.from_xml_string(ROOM)
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    lidar = Lidar(mount=Mount(body=link, position_m=(0.1, 0.0, 0.0)))
    return LidarFan(lidar, model, np.random.default_rng(1)), data


def test_a_robot_sees_a_wall_a_near_post_and_open_space():
    fan, data = room()
    scan = fan.scan(data, ambient_lux=300.0)
    bearings = np.radians(np.linspace(-45, 45, 15))
    assert scan.range_m[2:13] == pytest.approx(8.0 / np.cos(bearings[2:13]), abs=0.025)
    assert scan.reading[[0, 14]].tolist() == [Reading.UNSEEN, Reading.PROXIMITY]
    assert fan.period_ns == 166_666_667


def test_a_darker_wall_is_ranged_less_well():
    fan, data = room()
    grey = fan.scan(data, 300.0)
    fan.reflectivity[0] = 0.002
    assert fan.scan(data, 300.0).sigma_m[7] > 2 * grey.sigma_m[7]


def test_an_unknown_link_is_refused():
    with pytest.raises(InputError, match="Did you mean 'chest'"):
        room("chets")
