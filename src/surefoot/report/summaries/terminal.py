"""Terminal summaries go to standard output; progress and warnings go to standard error."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.table import Table as Grid
from rich.text import Text

from surefoot.report.blocks import Fact, Table, Tone, printable, tone_of

_STYLES = {Tone.GOOD: "green", Tone.BAD: "red", Tone.UNSURE: "yellow", Tone.PLAIN: ""}
_PIPED_WIDTH = 200


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit with 1, which here means a bad answer. Progress that nobody reads is dropped."""
        if not self.stderr:
            raise BrokenPipeError
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def _console(stderr: bool = False) -> Console:
    console = _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    return console


def _text(value: object, style: str = "") -> Text:
    return Text(printable(value), style)


def show_verdict(verdict: str, sentence: str = "", tone: Tone | None = None) -> None:
    word = _text(verdict, f"bold {_STYLES[tone or tone_of(verdict)]}")
    _console().print(Text.assemble(word, _text(f"  {sentence}".rstrip())), soft_wrap=True)


def show_line(text: str) -> None:
    _console().print(_text(text), soft_wrap=True)


def show_facts(facts: Iterable[Fact]) -> None:
    """One to a line, and never wrapped, so that a path can be copied."""
    listed = list(facts)
    width = max((len(fact.label) for fact in listed), default=0)
    console = _console()
    for fact in listed:
        label, note = _text(f"  {fact.label:<{width}}  ", "dim"), _text(f"  {fact.note}".rstrip(), "dim")
        value = _text(fact.value, _STYLES[tone_of(fact.value)])
        console.print(Text.assemble(label, value, note), soft_wrap=True)


def show_table(table: Table, most_rows: int | None = None) -> None:
    if not table.rows:
        return
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, numeric in zip(table.columns, table.numeric, strict=True):
        grid.add_column(_text(column), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows[:most_rows]:
        grid.add_row(*(_text(cell, _STYLES[tone_of(cell)]) for cell in row))
    console = _console()
    console.print()
    if table.title:
        console.print(_text(f"  {table.title}", "bold"))
    console.print(Padding(grid, (0, 0, 0, 2), expand=False))
    if left_out := len(table.rows) - grid.row_count:
        console.print(_text(f"  … and {left_out:,} more", "dim"))


def warn(message: str) -> None:
    _console(stderr=True).print(Text.assemble(("warning: ", "yellow"), _text(message)), soft_wrap=True)


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Callable[[float, str], None]]:
    """Yields `update(done, note)`. Without a terminal, the title is printed once."""
    console = _console(stderr=True)
    if not console.is_terminal:
        console.print(_text(f"{title} …"), soft_wrap=True)
        yield lambda done, note: None
        return
    title_column, note_column = (
        TextColumn(f"{{task.fields[{key}]}}", markup=False) for key in ("of", "note")
    )
    clock = TimeRemainingColumn() if total else TimeElapsedColumn()
    columns = (title_column, BarColumn(24), TaskProgressColumn(), clock, note_column)
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total, of=printable(title), note="")
        yield lambda done, note: bar.update(task, completed=done, note=printable(note))
