"""Stands in for a G1's walker with Unitree's own SDK, and prints each velocity request as the SDK decoded it.

It runs in the SDK's own Python, on 127.0.0.1 with multicast off. Its argument is the DDS domain.
"""

import json
import sys
import time

from unitree_sdk2py.core import channel
from unitree_sdk2py.g1.loco.g1_loco_api import LOCO_SERVICE_NAME, ROBOT_API_ID_LOCO_SET_VELOCITY
from unitree_sdk2py.idl.unitree_hg.msg.dds_ import LowState_
from unitree_sdk2py.rpc.server import Server

LOOPBACK = """<CycloneDDS><Domain Id="any">
<General>
  <Interfaces><NetworkInterface name="lo" multicast="false"/></Interfaces><AllowMulticast>false</AllowMulticast>
</General>
<Discovery>
  <ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers>
</Discovery>
</Domain></CycloneDDS>"""


def tell(**values):
    sys.stdout.write(json.dumps(values) + "\n")
    sys.stdout.flush()


def set_velocity(parameter):
    tell(at_s=time.time(), **json.loads(parameter))
    return 0, ""


def hear(state):
    if state.tick % 100 == 1:
        tell(accelerometer=list(state.imu_state.accelerometer), knee=state.motor_state[3].q)


channel.ChannelConfigHasInterface = LOOPBACK
channel.ChannelFactoryInitialize(int(sys.argv[1]), "lo")
walker = Server(LOCO_SERVICE_NAME)
walker._RegistHandler(ROBOT_API_ID_LOCO_SET_VELOCITY, set_velocity, False)
walker.Start()
states = channel.ChannelSubscriber("rt/lowstate", LowState_)
states.Init(hear)
tell(ready=True)
sys.stdin.read()
