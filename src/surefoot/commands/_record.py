"""`record`: an auditable log of a guard that runs in the caller's own loop."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from os import PathLike
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.core.files.outputs import unwritable
from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.guard.checkpoint.checkpoints import Checkpointer, build
from surefoot.guard.guard import Guard, origin_of
from surefoot.guard.state.frame_intake import owned
from surefoot.logs.run.header import RunHeader, model_text_of
from surefoot.logs.run.writer import RunWriter, writing_run
from surefoot.logs.segments.segment_writer import SEGMENT_S, Rotation, SegmentWriter, writing_segments

STATE_EVERY_NS = 40_000_000


@contextmanager
def record(
    guard: Guard, path: str | PathLike[str], segment_s: float | None = None, disk_gb: float | None = None
) -> Iterator[Callable[[Frame], Limits]]:
    """Gives a function to call in place of `guard.step`, which also writes the run log at `path`.

    A log that is already there is kept, as NAME.1.mcap or the next free number. If the disk fails, the function
    warns once and goes on giving limits, and the error is raised when the block ends.

    With `segment_s` or `disk_gb`, `path` is a folder, and the log goes there in segments.
    """
    origin = origin_of(guard)
    if origin is None:
        remedy = "Record from its first step, or restore its snapshot into a new guard and record that."
        raise InputError("this guard has already run, so its log could not be replayed", remedy, path)
    robot, site, policy, admitted, mode, snapshot = origin
    header = RunHeader(
        robot=robot,
        site=site,
        policy=policy,
        admitted=admitted,
        mode=mode,
        joint_names=guard.joint_names,
        model_text=model_text_of(robot),
        snapshot=snapshot,
    )
    writing: AbstractContextManager[RunWriter | SegmentWriter]
    if segment_s is None and disk_gb is None:
        writing = writing_run(Path(path), header, keep_earlier=True)
    else:
        rotation = Rotation(
            Checkpointer(guard).take, build(), SEGMENT_S if segment_s is None else segment_s, disk_gb
        )
        writing = writing_segments(Path(path), "run", header, rotation)
    with writing as log:
        stated_ns: int | None = None
        disk_error: OSError | None = None

        def step(frame: Frame) -> Limits:
            nonlocal stated_ns, disk_error
            # The log encodes it later, by when the caller may have reused its arrays.
            frame = owned(frame)
            limits = guard.step(frame)
            if disk_error:
                return limits
            try:
                log.tick(frame, limits, guard.findings)
            except OSError as error:
                disk_error = error
                warnings.warn(f"The guard goes on, unrecorded. {unwritable(Path(path), error)}", stacklevel=2)
                return limits
            if stated_ns is None or not 0 <= frame.t_ns - stated_ns < STATE_EVERY_NS:
                stated_ns = frame.t_ns
                log.state(guard.state)
            return limits

        yield step
        if disk_error:
            raise unwritable(Path(path), disk_error) from disk_error
