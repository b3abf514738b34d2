"""The G1's `sport` service, as far as walking goes."""

import json
import math
from contextlib import suppress
from typing import Any

from surefoot.core.units import Vec3, to_ns
from surefoot.live.dds.participant import Participant
from surefoot.live.decoding.encoding import encoded
from surefoot.live.decoding.messages import MalformedError, Messages
from surefoot.live.inputs.held_inputs import STILL
from surefoot.live.outputs.walker import REQUEST, RESPONSE, SET_VELOCITY, response_topic

TOPIC = "/api/sport/request"
NOT_IMPLEMENTED = 3203
BAD_PARAMETER = 3204
"""Unitree's own codes."""
LONGEST_S = 1e7


class WalkerService:
    """A velocity holds for the duration that its request gives, in the simulator's time."""

    def __init__(self, participant: Participant, messages: Messages) -> None:
        self._requests = participant.subscribe(TOPIC, REQUEST)
        self._responses = participant.publisher(response_topic(TOPIC), RESPONSE, depth=16)
        self._messages = messages
        self._velocity = STILL
        self._until_ns = 0
        self.obeyed = 0
        """How many velocities it has taken."""

    def velocity(self, t_ns: int) -> Vec3:
        for _, data in self._requests.take():
            with suppress(MalformedError):
                self._answer(self._messages.decode(data, REQUEST), t_ns)
        return self._velocity if t_ns < self._until_ns else STILL

    def _answer(self, request: Any, t_ns: int) -> None:
        identity = request.header.identity
        code = (
            self._set_velocity(request.parameter, t_ns)
            if identity.api_id == SET_VELOCITY
            else NOT_IMPLEMENTED
        )
        if not request.header.policy.noreply:
            answer = {"identity": {"id": identity.id, "api_id": identity.api_id}, "status": {"code": code}}
            self._responses.send(encoded(self._messages.store, RESPONSE, {"header": answer}))

    def _set_velocity(self, parameter: str, t_ns: int) -> int:
        try:
            given = json.loads(parameter)
            forward, left, yaw, duration_s = map(float, (*given["velocity"], given["duration"]))
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            return BAD_PARAMETER
        if not (math.isfinite(forward + left + yaw) and duration_s >= 0.0):
            return BAD_PARAMETER
        self._velocity = (forward, left, yaw)
        self._until_ns = t_ns + to_ns(min(duration_s, LONGEST_S))
        self.obeyed += 1
        return 0
