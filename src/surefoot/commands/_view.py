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
TRAIL_S = 20.0
"""So much is read before the start, for the footprints and for what still stands."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Viewing:
    version: int = 1
    simulated: bool
    start_s: float
    end_s: float
    """`start_s` and `end_s` are in the seconds that the log's other pages show."""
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
    from surefoot.report.view.overlay import with_overlay
    from surefoot.report.view.player import HOST, Player, serving

    if not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port", "Give one from 1024 to 65535.", place="--port")
    playback, zero_ns = _playback(Path(log), start, end)
    first_s, last_s = ((t_ns - zero_ns) / NS_PER_S for t_ns in (playback.start_ns, playback.end_ns))
    if not playback.log.complete:
        warn(f"the log is cut or damaged. Nothing is shown after {last_s:.2f} s.")
    end_s = last_s if end is None else min(end, last_s)
    if not (0.0 <= start <= end_s and first_s <= end_s < math.inf):
        cause = f"nothing lies from {start:g} to {last_s if end is None else end:g} s"
        raise InputError(cause, f"Give --start, then --end, between {first_s:.0f} and {last_s:g}.", log)
    start = max(start, float(math.floor(first_s)))
    if not serve and end_s - start > LONGEST_PAGE_S:
        cause = f"{end_s - start:.0f} s is too long for one page"
        raise InputError(
            cause, f"Choose up to {LONGEST_PAGE_S:.0f} s with --start and --end, or add --serve.", log
        )
    span_ns = (zero_ns + to_ns(start), zero_ns + to_ns(end_s))
    page = None if serve else Path(out) / f"{Path(log).resolve().stem}-view.html"
    with serving(port if serve else 0) as server:
        player = Player(server, playback)
        if page:
            write_text(page, with_overlay(player.record(*span_ns), start, isinstance(playback, LogPlayback)))
        else:
            with suppress(KeyboardInterrupt):
                listening(f"http://{HOST}:{server.get_port()}")
                player.play(*span_ns, zero_ns)
    return Viewing(
        simulated=playback.log.simulated, start_s=start, end_s=end_s, layers=tuple(player.nodes), page=page
    )


def _playback(path: Path, start: float, end: float | None) -> tuple[LogPlayback | PitPlayback, int]:
    """With the stamp at which shown times are zero."""
    if path.is_file() and is_machine_log(path):
        return PitPlayback(MachineLog(path)), 0
    run = RunLog(path)
    if 0.0 <= start <= (start if end is None else end) < math.inf:
        shown = RunLog(path, start - TRAIL_S, None if end is None else end + 1.0)
        # A range beyond the log is refused with the log's own span, which takes the whole of it to find.
        run = shown if shown.tick_count else run
    return LogPlayback(run), run.zero_ns
