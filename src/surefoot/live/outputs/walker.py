"""The built-in walker of a stock Unitree G1, which takes requests on its `sport` service."""

import json
import secrets
from contextlib import suppress
from typing import Any

from surefoot.core.units import Vec3, to_ns
from surefoot.live.dds.participant import Participant
from surefoot.live.decoding.encoding import encoded
from surefoot.live.decoding.messages import MalformedError, Messages

REQUEST = "unitree_api/msg/Request"
RESPONSE = "unitree_api/msg/Response"
SET_VELOCITY = 7105
LIFETIME_S = 0.3
"""The walker drops each command after this long, so a node that is killed leaves none standing."""
PERIOD_NS = to_ns(0.02)
"""The walker answers each request, and queues few, so it is not sent one on every tick."""


def response_topic(request_topic: str) -> str:
    return f"{request_topic.rpartition('/')[0]}/response"


class WalkerOutlet:
    """Other clients share the service's two topics, so its own messages are told by their identities."""

    type = REQUEST

    def __init__(self, participant: Participant, topic: str, messages: Messages) -> None:
        self.publisher = participant.publisher(topic, REQUEST, depth=4)
        self._requests = participant.subscribe(topic, REQUEST)
        self._responses = participant.subscribe(response_topic(topic), RESPONSE)
        self._messages = messages
        self._first_id = self._next_id = secrets.randbits(61) + 2**62
        self._sent_ns: int | None = None
        self._moving = False
        self._problem = ""

    def send(self, velocity: Vec3, ros_ns: int) -> bool:
        """A stop is sent at once. Anything else waits for its turn."""
        stopping = self._moving and not any(velocity)
        if not stopping and self._sent_ns is not None and 0 <= ros_ns - self._sent_ns < PERIOD_NS:
            return True
        self._sent_ns = ros_ns
        self._moving = any(velocity)
        return self._request(SET_VELOCITY, {"velocity": velocity, "duration": LIFETIME_S})

    def listen(self) -> None:
        """Call it several times a second."""
        for _, data in self._requests.take():
            # An identity's id follows the four bytes of CDR's header. This node's own need no decoding.
            if not self._is_own(int.from_bytes(data[4:12], "little")):
                with suppress(MalformedError):
                    if self._messages.decode(data, REQUEST).header.identity.api_id == SET_VELOCITY:
                        self._problem = "Another client sends the walker velocities, and bypasses the guard."
        for _, data in self._responses.take():
            with suppress(MalformedError):
                answer = self._messages.decode(data, RESPONSE).header
                if answer.status.code and self._is_own(answer.identity.id):
                    self._problem = (
                        f"The walker refuses the command, with code {answer.status.code}. "
                        "Put the robot in its walking mode."
                    )

    def take_problem(self) -> str:
        """What has gone wrong since the last call."""
        problem = self._problem
        self._problem = ""
        return problem

    def _is_own(self, identity: int) -> bool:
        return self._first_id <= identity < self._next_id

    def _request(self, api: int, parameter: dict[str, Any]) -> bool:
        values = {
            "header": {"identity": {"id": self._next_id, "api_id": api}},
            "parameter": json.dumps(parameter),
        }
        self._next_id += 1
        return self.publisher.send(encoded(self._messages.store, REQUEST, values))
