"""Serves the operator's page on a socket that the node has opened.

Standard input has one line of JSON for the site, and then one for each view. Each act that passes the checks
goes to standard output, as one line.
"""

import json
import os
import re
import secrets
import socket
import sys
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from surefoot.core.errors import InputError, suggest
from surefoot.core.files.description import validate
from surefoot.core.files.outputs import write_text
from surefoot.core.inspection import Inspection, signed_text
from surefoot.guard.gates.signing import verifies
from surefoot.guard.terrain.surface_sources import PLAUSIBLE_C
from surefoot.live.page.acts import TOKEN_HEADER, Act, note_for

MOST_BYTES = 2**16
QUIET_S = 5.0
"""A node that has sent no view for this long takes no act, which would otherwise wait and come as a surprise."""
NICENESS = 5
_LOCAL = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
"""Any port, since a tunnel to a tablet may end on another."""
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/map.js": ("map.js", "text/javascript"),
    "/acts.js": ("acts.js", "text/javascript"),
}


class _RefusalError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class PageServer:
    def __init__(
        self, token: str, inspections: Path, site: dict[str, Any], hand_over: Callable[[Act], None]
    ) -> None:
        self._token = token
        self._inspections = inspections
        self._site = site
        self._hand_over = hand_over
        self._run = secrets.token_hex(8)
        self._view: dict[str, Any] = {"t_ns": "0", "statuses": [], "sensors": [], "acts": [], "guard": None}
        self._viewed_s = time.monotonic()
        self._taken: set[str] = set()
        self.app = Starlette(routes=[Route("/{path:path}", self._answer, methods=["GET", "POST"])])

    def show(self, view: dict[str, Any]) -> None:
        self._view = view
        self._viewed_s = time.monotonic()

    async def _answer(self, request: Request) -> Response:
        try:
            response = await self._route(request)
        except _RefusalError as refusal:
            response = JSONResponse({"error": str(refusal)}, refusal.status)
        except InputError as error:
            response = JSONResponse({"error": str(error)}, 400)
        response.headers.update(_HEADERS)
        return response

    async def _route(self, request: Request) -> Response:
        # Another site's name can be made to resolve to 127.0.0.1, and its pages would then be of this origin.
        host = request.headers.get("host", "")
        if not _LOCAL.fullmatch(host):
            raise _RefusalError(403, "The page is served only as 127.0.0.1 or localhost.")
        origin = request.headers.get("origin")
        if origin != f"http://{host}" and (origin or request.method == "POST"):
            raise _RefusalError(403, "The request does not come from this page.")
        path = request.scope["path"]
        if request.method != "POST":
            return self._get(path)
        if not secrets.compare_digest(request.headers.get(TOKEN_HEADER, "").encode(), self._token.encode()):
            raise _RefusalError(
                401, "The token is wrong. The node prints a new one each time that it starts."
            )
        if path == "/act":
            return self._act(await _body(request))
        if path == "/inspection":
            return self._to_sign(await _body(request))
        raise _RefusalError(404, "There is no such action.")

    def _get(self, path: str) -> Response:
        if path == "/site":
            return JSONResponse({"run": self._run, **self._site})
        if path == "/state":
            return JSONResponse({"run": self._run, "age_s": time.monotonic() - self._viewed_s, **self._view})
        if path not in _FILES:
            raise _RefusalError(404, "There is no such page.")
        name, kind = _FILES[path]
        return Response(files("surefoot.live.page").joinpath("static", name).read_bytes(), media_type=kind)

    def _act(self, values: dict[str, Any]) -> Response:
        act = validate(Act, values, "the action")
        if act.run != self._run:
            raise _RefusalError(
                409, "The node has restarted since this form was opened. Look again, then act."
            )
        if act.id not in self._taken:
            if time.monotonic() - self._viewed_s > QUIET_S:
                raise _RefusalError(503, "The node is not answering, so nothing was done.")
            if act.inspection:
                self._keep(act.inspection)
            self._taken.add(act.id)
            self._hand_over(act)
        return JSONResponse({"id": act.id}, 202)

    def _to_sign(self, values: dict[str, Any]) -> Response:
        """An inspection dated now, and the text that its key must sign. The key itself stays in the browser."""
        note = note_for(str(values.pop("name", "")), str(values.pop("reason", "")))
        made = datetime.now(UTC).replace(microsecond=0)
        stated = {**values, "site": self._site["site"], "made": made, "note": note, "signature": "0" * 128}
        inspection = validate(Inspection, stated, "the inspection")
        text = signed_text(inspection.sample(0, 0.0))
        return JSONResponse({"inspection": inspection.model_dump(mode="json"), "text": text})

    def _keep(self, inspection: Inspection) -> None:
        """The guard checks it again. Here the operator can be told what is wrong."""
        site = self._site
        areas = [area["name"] for area in site["areas"]]
        if inspection.site != site["site"]:
            raise InputError(f"the inspection is of {inspection.site}", f"The robot is at {site['site']}.")
        for zone in set(inspection.zones).difference(areas):
            raise InputError(f"{site['site']} has no zone '{zone}'", suggest(zone, areas))
        if not PLAUSIBLE_C[0] < inspection.temperature_c < PLAUSIBLE_C[1]:
            raise InputError(
                f"a temperature of {inspection.temperature_c:g} cannot be right", "Give it in °C."
            )
        if inspection.key not in site["inspectors"]:
            raise _RefusalError(403, f"That key is not among the inspectors of {site['site']}.")
        if not verifies(inspection.key, signed_text(inspection.sample(0, 0.0)), inspection.signature):
            raise _RefusalError(403, "The inspection was changed after it was signed.")
        name = f"{inspection.made.astimezone(UTC):%Y%m%dT%H%M%SZ}-{inspection.signature[:12]}.yaml"
        write_text(self._inspections / name, inspection.model_dump_json())


async def _body(request: Request) -> dict[str, Any]:
    data = b""
    async for part in request.stream():
        data += part
        if len(data) > MOST_BYTES:
            raise _RefusalError(413, "The request is too long.")
    try:
        values = json.loads(data)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise _RefusalError(400, "The request is not a JSON object.")
    return values


def main() -> None:
    os.nice(NICENESS)
    first = json.loads(sys.stdin.buffer.readline())

    def hand_over(act: Act) -> None:
        sys.stdout.buffer.write(act.model_dump_json().encode() + b"\n")
        sys.stdout.buffer.flush()

    def follow_node() -> None:
        try:
            for line in sys.stdin.buffer:
                page.show(json.loads(line))
        finally:
            # The node has gone, and its port must be free for the next.
            os._exit(0)

    page = PageServer(first["token"], Path(first["inspections"]), first["site"], hand_over)
    threading.Thread(target=follow_node, daemon=True).start()
    config = uvicorn.Config(page.app, log_level="error", ws="none", lifespan="off", server_header=False)
    uvicorn.Server(config).run(sockets=[socket.socket(fileno=int(sys.argv[1]))])


if __name__ == "__main__":
    main()
