"""Terminal summaries go to standard output, and warnings to standard error."""

import os
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.padding import Padding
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


def console_for(stderr: bool = False) -> Console:
    console = _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    return console


def plain_text(value: object, style: str = "") -> Text:
    return Text(printable(value), style)


def show_verdict(verdict: str, sentence: str = "", tone: Tone | None = None) -> None:
    word = plain_text(verdict, f"bold {_STYLES[tone or tone_of(verdict)]}")
    console_for().print(Text.assemble(word, plain_text(f"  {sentence}".rstrip())), soft_wrap=True)


def show_line(text: str) -> None:
    console_for().print(plain_text(text), soft_wrap=True)


def show_facts(facts: Iterable[Fact]) -> None:
    """One to a line, and never wrapped, so that a path can be copied."""
    listed = list(facts)
    width = max((len(fact.label) for fact in listed), default=0)
    console = console_for()
    for fact in listed:
        label, note = (
            plain_text(f"  {fact.label:<{width}}  ", "dim"),
            plain_text(f"  {fact.note}".rstrip(), "dim"),
        )
        value = plain_text(fact.value, _STYLES[tone_of(fact.value)])
        console.print(Text.assemble(label, value, note), soft_wrap=True)


def show_table(table: Table, most_rows: int | None = None) -> None:
    if not table.rows:
        return
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, numeric in zip(table.columns, table.numeric, strict=True):
        grid.add_column(plain_text(column), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows[:most_rows]:
        grid.add_row(*(plain_text(cell, _STYLES[tone_of(cell)]) for cell in row))
    console = console_for()
    console.print()
    if table.title:
        console.print(plain_text(f"  {table.title}", "bold"))
    console.print(Padding(grid, (0, 0, 0, 2), expand=False))
    if left_out := len(table.rows) - grid.row_count:
        console.print(plain_text(f"  … and {left_out:,} more", "dim"))


def warn(message: str) -> None:
    console_for(stderr=True).print(
        Text.assemble(("warning: ", "yellow"), plain_text(message)), soft_wrap=True
    )
