"""What a node publishes on every tick: the filtered command and the limits."""

import struct
from dataclasses import replace

from surefoot.core.limits import Limits
from surefoot.core.units import NS_PER_S, Vec3
from surefoot.live.dds.participant import Participant
from surefoot.live.decoding.messages import Messages, own_type
from surefoot.live.outputs.walker import WalkerOutlet
from surefoot.live.wiring import Wiring
from surefoot.logs.run.codec import LITTLE_ENDIAN_CDR, text
from surefoot.logs.run.derived import record_codec

_twist = struct.Struct("<2d24xd").pack


class TwistOutlet:
    def __init__(self, participant: Participant, topic: str, stamped: bool, base: str) -> None:
        self._stamped = stamped
        self.type = f"geometry_msgs/msg/Twist{'Stamped' if stamped else ''}"
        self.publisher = participant.publisher(topic, self.type)
        header = bytearray(8)
        text(str).write(header, base)
        self._frame = bytes(header[8:]) + bytes(-len(header) % 8)

    def send(self, velocity: Vec3, ros_ns: int) -> bool:
        header = struct.pack("<iI", *divmod(ros_ns, NS_PER_S)) + self._frame if self._stamped else b""
        return self.publisher.send(LITTLE_ENDIAN_CDR + header + _twist(*velocity))


class Outlets:
    """Each is reliable and volatile, which every subscriber with ROS 2's default or sensor quality accepts."""

    def __init__(self, participant: Participant, wiring: Wiring, base: str, messages: Messages) -> None:
        topic = wiring.velocity_topic
        self.walker = WalkerOutlet(participant, topic, messages) if wiring.to_walker else None
        self.velocity = self.walker or TwistOutlet(participant, topic, wiring.plan.live.output.stamped, base)
        self._limits = participant.publisher(f"{wiring.namespace}/limits", own_type(Limits))
        self._stronger_stop = participant.publisher(
            f"{wiring.namespace}/stronger_stop", "std_msgs/msg/String"
        )
        self._encode = record_codec(Limits, remember=True).encode

    def send_stronger_stop(self, name: str) -> bool:
        body = bytearray()
        text(str).write(body, name)
        return self._stronger_stop.send(LITTLE_ENDIAN_CDR + bytes(body))

    def send_limits(self, limits: Limits, shift_ns: int) -> bool:
        """With its two stamps in ROS time."""
        if shift_ns:
            limits = replace(
                limits, t_ns=limits.t_ns - shift_ns, valid_until_ns=limits.valid_until_ns - shift_ns
            )
        return self._limits.send(bytes(self._encode(limits)))
