"""The page's server as the command line calls it."""

import json
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import parse_qs, urlsplit

from surefoot.core.errors import InputError, RefusedError
from surefoot.live.page.acts import TOKEN_HEADER

TIMEOUT_S = 30.0


class PageClient:
    """`address` is the one that the node printed, with its token."""

    def __init__(self, address: str) -> None:
        try:
            parts = urlsplit(address.strip())
            port = parts.port
        except ValueError:
            port = None
        if not port or parts.hostname not in ("127.0.0.1", "localhost"):
            remedy = "Give the whole address that the node printed: http://127.0.0.1:PORT/#token=..."
            raise InputError("this is not the address of a page", remedy, place="--page")
        self._host = f"{parts.hostname}:{port}"
        self._token = parse_qs(parts.fragment).get("token", [""])[0]

    def call(self, path: str, values: dict[str, Any] | None = None) -> dict[str, Any]:
        """With `values`, a POST."""
        connection = HTTPConnection(self._host, timeout=TIMEOUT_S)
        headers = {"Origin": f"http://{self._host}", TOKEN_HEADER: self._token}
        try:
            if values is None:
                connection.request("GET", path)
            else:
                connection.request("POST", path, json.dumps(values), headers)
            response = connection.getresponse()
            answer: dict[str, Any] = json.loads(response.read())
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(f"no node answers at {self._host} ({error})", "Start `surefoot live`.") from None
        finally:
            connection.close()
        if response.status == 400:
            raise InputError(answer["error"], "Nothing was done.")
        if response.status > 400:
            raise RefusedError(answer["error"])
        return answer
