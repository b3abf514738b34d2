"""The bar that shows how far a command has come, and the time that is left. It goes to standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from threading import Timer

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from surefoot.core.progress import listening
from surefoot.report.blocks import printable
from surefoot.report.summaries.terminal import console_for, plain_text

QUIET_S = 1.0
"""A command that ends sooner shows no bar, unless it is known to take long."""
NEW_PASS_SHARE = 0.3
"""A stage whose share falls back by more than this has begun again."""


class _Bar:
    def __init__(self, title: str) -> None:
        title_column = TextColumn("{task.fields[title]}", markup=False)
        note_column = TextColumn("{task.fields[note]}", markup=False)
        columns = (title_column, BarColumn(24), TaskProgressColumn(), TimeRemainingColumn(), note_column)
        self.display = Progress(
            *columns,
            console=console_for(stderr=True),
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
        )
        self._task = self.display.add_task("", total=None, title=printable(title), note="")
        self._stage = ""
        self._passes = 0
        self._share = 0.0

    def show(self, share: float | None, note: str) -> None:
        """A share of None changes only the note."""
        total = None if share is None else 1.0
        self.display.update(self._task, total=total, completed=share, note=printable(note))

    def show_stage(self, stage: str, share: float) -> None:
        """The time left is that of the stage's present pass."""
        if stage != self._stage or share < self._share - NEW_PASS_SHARE:
            self._passes = self._passes + 1 if stage == self._stage else 1
            self._stage = stage
            self.display.reset(self._task, total=1.0)
            self.show(None, stage if self._passes == 1 else f"{stage}, pass {self._passes}")
        self._share = share
        self.display.update(self._task, completed=share)


@contextmanager
def progress(title: str, by_stage: bool) -> Iterator[Callable[[float | None, str], None]]:
    """Yields `show(share, note)`. With `by_stage`, the bar follows what the work itself reports.

    Without a terminal there is no bar, and a title is printed once.
    """
    console = console_for(stderr=True)
    if not console.is_terminal:
        if title:
            console.print(plain_text(f"{title} …"), soft_wrap=True)
        yield lambda share, note: None
        return
    bar = _Bar(title)
    timer = Timer(0.0 if title else QUIET_S, bar.display.start)
    timer.start()
    try:
        with listening(bar.show_stage) if by_stage else nullcontext():
            yield bar.show
    finally:
        timer.cancel()
        timer.join()
        bar.display.stop()
