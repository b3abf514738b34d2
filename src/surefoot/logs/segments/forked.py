"""Makes bytes in a copy of this process, so that no tick waits for them."""

import os
import tempfile
import warnings
from collections.abc import Callable


class Forked:
    """The copy sees this process as it was when the object was made."""

    def __init__(self, make: Callable[[], bytes]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            # Python warns of the other threads' locks, and the copy takes none of them.
            self._pid = os.fork()
        if self._pid == 0:
            code = 1
            try:
                # It must not hold the robot's sockets or the folder's lock, if this process is killed meanwhile.
                os.closerange(3, self._file.fileno())
                os.closerange(self._file.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
                os.nice(5)
                self._file.write(make())
                self._file.flush()
                code = 0
            finally:
                os._exit(code)

    def result(self, waits: bool) -> bytes | None:
        """None while the copy runs. Empty if it failed."""
        pid, status = os.waitpid(self._pid, 0 if waits else os.WNOHANG)
        if pid == 0:
            return None
        with self._file:
            self._file.seek(0)
            return b"" if status else self._file.read()
