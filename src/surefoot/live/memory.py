"""Keeps what the guard has learnt in a file, so that a restart goes on with the same walk."""

import fcntl
import json
import os
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from surefoot.core.errors import InputError

VERSION = 1
_ANEW = "To end that walk and forget its slips, give --new-walk REASON."


def usual_folder() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "surefoot"


def usual_file(robot: str, site: str, simulated: bool) -> Path:
    """The same from whatever folder `live` is started. A simulated robot's walk is kept apart from a real one's."""
    names = [quote(name, safe="") for name in (robot, site)]
    return usual_folder() / "@".join([*names, "simulated.json" if simulated else "real.json"])


class Memory:
    """One node at a time holds the file. It is written on another thread, so a slow disk delays no tick."""

    def __init__(self, path: Path, robot: str, site: str) -> None:
        self.path, self._whose = path, {"robot": robot, "site": site}
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = path.with_name(f"{path.name}.lock").open("a")
        except OSError as error:
            raise self._unwritable(error) from None
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            self._lock.close()
            raise InputError(
                "another live is using it", "Stop that one, or give another --state.", path
            ) from None
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._newest: dict[str, Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.shutdown()
        self._lock.close()
        self._check()

    def adopt(self, earlier: Path) -> None:
        """Take over this robot's walk from where the first release kept it, unless there is a walk here."""
        if earlier.is_file() and not self.path.exists():
            try:
                shutil.move(earlier, self.path)
            except OSError as error:
                raise self._unwritable(error) from None

    def recall(self) -> dict[str, Any] | None:
        """None if there is no file. A damaged one is refused, since starting afresh could raise μ."""
        try:
            saved = json.loads(self.path.read_bytes())
            version, whose, snapshot = (
                saved["version"],
                {key: saved[key] for key in self._whose},
                saved["guard"],
            )
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            raise InputError("is not a state that live saved", _ANEW, self.path) from None
        if version != VERSION or not isinstance(snapshot, dict):
            raise InputError(f"is not a version {VERSION} state", _ANEW, self.path)
        if whose != self._whose:
            cause = f"holds the walk of {whose['robot']} at {whose['site']}"
            raise InputError(cause, f"Give another --state. {_ANEW}", self.path)
        return snapshot

    def end_walk(self) -> None:
        try:
            self.path.unlink(missing_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None

    def damaged(self, error: InputError) -> InputError:
        return InputError(error.cause, _ANEW, self.path)

    def keep(self, snapshot: dict[str, Any]) -> None:
        """Raises if the last attempt failed."""
        self._check()
        self._newest = snapshot
        self._writing = self._writer.submit(self._write, snapshot)

    def _write(self, snapshot: dict[str, Any]) -> None:
        if snapshot is not self._newest:
            return
        draft = self.path.with_name(f"{self.path.name}.partial")
        with draft.open("w", encoding="utf-8") as file:
            file.write(json.dumps({"version": VERSION, **self._whose, "guard": snapshot}))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)

    def _check(self) -> None:
        error = self._writing.exception() if self._writing and self._writing.done() else None
        if error:
            raise self._unwritable(error) if isinstance(error, OSError) else error

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(f"cannot be written ({error.strerror})", "Give --state another place.", self.path)
