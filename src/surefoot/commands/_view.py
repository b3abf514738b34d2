"""`view`: 3D playback of a run log."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.core.extras import import_extra
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.core.kinds import Exit
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.logs.run.machine import MachineLog, is_machine_log
from surefoot.logs.run.reader import RunLog
from surefoot.report.view.pit_playback import PitPlayback
from surefoot.report.view.playback import LogPlayback

LONGEST_PAGE_S = 600.0
DEFAULT_PORT = 8080


@dataclass(frozen=True, slots=True, kw_only=True)
class Viewing:
    version: int = 1
    simulated: bool
    start_s: float
    end_s: float
    """`start_s` and `end_s` count from the start of the log."""
    layers: tuple[str, ...]
    page: Path | None
    """The page that was written. None if it was served instead."""

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD


def view(
    log: str | PathLike[str],
    *,
    start: float = 0.0,
    end: float | None = None,
    serve: bool = False,
    port: int = DEFAULT_PORT,
    out: str | PathLike[str] = DEFAULT_OUT,
    listening: Callable[[str], None] = lambda _: None,
    warn: Callable[[str], None] = lambda _: None,
) -> Viewing:
    """Write a page that plays the run. With `serve`, tell `listening` the address and play until interrupted."""
    for module in ("trimesh", "viser"):
        import_extra(module, "view", "`view`")
    from surefoot.report.view.player import HOST, Player, serving

    if not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port", "Give one from 1024 to 65535.", place="--port")
    playback = PitPlayback(MachineLog(log)) if is_machine_log(log) else LogPlayback(RunLog(log))
    length_s = (playback.end_ns - playback.start_ns) / NS_PER_S
    if not playback.log.complete:
        warn(f"the log is cut or damaged after {length_s:.2f} s. Nothing later is shown.")
    end_s = length_s if end is None else min(end, length_s)
    if not (0.0 <= start <= end_s and math.isfinite(end_s)):
        cause = f"nothing lies from {start:g} to {length_s if end is None else end:g} s"
        raise InputError(cause, f"Give --start, then --end, between 0 and {length_s:g}.", log)
    if not serve and end_s - start > LONGEST_PAGE_S:
        cause = f"{end_s - start:.0f} s is too long for one page"
        raise InputError(
            cause, f"Choose up to {LONGEST_PAGE_S:.0f} s with --start and --end, or add --serve.", log
        )
    span_ns = (playback.start_ns + to_ns(start), playback.start_ns + to_ns(end_s))
    page = None if serve else Path(out) / f"{Path(log).stem}-view.html"
    with serving(port if serve else 0) as server:
        player = Player(server, playback)
        if page:
            write_text(page, player.record(*span_ns))
        else:
            with suppress(KeyboardInterrupt):
                listening(f"http://{HOST}:{server.get_port()}")
                player.play(*span_ns)
    return Viewing(
        simulated=playback.log.simulated, start_s=start, end_s=end_s, layers=tuple(player.nodes), page=page
    )
