"""The node's end of the operator's page: it starts the server, sends it views, and queues its acts."""

import json
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from surefoot.core.errors import InputError
from surefoot.core.extras import require_extra
from surefoot.core.files.outputs import unwritable
from surefoot.core.frame import InspectionSample, OperatorSample
from surefoot.core.inspection import load_inspection
from surefoot.core.records.health import SensorHealth
from surefoot.live.dds.network import LOOPBACK
from surefoot.live.health import DiagnosticStatus
from surefoot.live.outputs.overview import Courier, Overview
from surefoot.live.page.acts import ADDRESS_SUFFIX, Act
from surefoot.live.page.view import robot_view

INSPECTIONS_SUFFIX = ".inspections"
"""Follows the name of the saved state."""
SHOWN_ACTS = 20
KEPT_INSPECTIONS = 100

Shown = tuple[Overview | None, Sequence[DiagnosticStatus], Sequence[SensorHealth], Sequence[dict[str, Any]]]


class Desk:
    """A tick only ever looks at a queue, or leaves a value for another thread."""

    def __init__(self, site_view: dict[str, Any], port: int, state_file: Path) -> None:
        require_extra(("starlette", "uvicorn"), "live", "the operator's page")
        token = secrets.token_urlsafe(18)
        self._address_file = state_file.with_name(state_file.name + ADDRESS_SUFFIX)
        # The server keeps each inspection there. The guard must be given them again after a restart.
        inspections = state_file.with_name(state_file.name + INSPECTIONS_SUFFIX)
        self._earlier = deque(map(load_inspection, sorted(inspections.glob("*.yaml"))[-KEPT_INSPECTIONS:]))
        with _listening(port) as listener:
            self.address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/#token={token}"
            self._write_address()
            # In a session of its own it is spared the terminal's Ctrl-C. It ends when its standard input does.
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-m", "surefoot.live.page.server", str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                start_new_session=True,
            )
        self._send({"token": token, "inspections": str(inspections), "site": site_view})
        self._waiting: deque[Act] = deque()
        self._done: tuple[dict[str, Any], ...] = ()
        self._courier: Courier[Shown] = Courier(lambda shown: self._send(robot_view(*shown)))
        self._reader = threading.Thread(target=self._read_acts, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._address_file.unlink(missing_ok=True)
        self._server.kill()
        self._courier.close()
        self._reader.join()
        with suppress(BrokenPipeError):
            self._server.communicate()

    @property
    def alive(self) -> bool:
        return self._courier.alive and self._reader.is_alive()

    def show(
        self, now: Overview | None, statuses: Sequence[DiagnosticStatus], sensors: Sequence[SensorHealth]
    ) -> None:
        self._courier.offer((now, statuses, sensors, self._done))

    def take(self, t_ns: int) -> OperatorSample | InspectionSample | None:
        """The oldest act that waits, which the caller must put into the frame at `t_ns`."""
        if self._earlier:
            return self._earlier.popleft().sample(t_ns, time.time())
        if not self._waiting:
            return None
        act = self._waiting.popleft()
        done = {"id": act.id, "action": act.action, "note": act.note, "at": datetime.now(UTC).isoformat()}
        self._done = (done, *self._done[: SHOWN_ACTS - 1])
        return act.sample(t_ns)

    def _write_address(self) -> None:
        """Only this user may read the token."""
        try:
            self._address_file.unlink(missing_ok=True)
            with open(
                self._address_file, "x", opener=lambda name, flags: os.open(name, flags, 0o600)
            ) as file:
                file.write(self.address)
        except OSError as error:
            raise unwritable(self._address_file, error) from None

    def _send(self, values: dict[str, Any]) -> None:
        assert self._server.stdin is not None
        with suppress(BrokenPipeError):
            self._server.stdin.write(json.dumps(values).encode() + b"\n")
            self._server.stdin.flush()

    def _read_acts(self) -> None:
        assert self._server.stdout is not None
        for line in self._server.stdout:
            self._waiting.append(Act.model_validate_json(line))


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        cause = f"the page cannot be served on port {port} ({error})"
        raise InputError(cause, "Give another, or 0 for any that is free.", place="--page-port") from None
