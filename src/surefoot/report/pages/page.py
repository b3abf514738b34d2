"""The page that every report shares: one file, verdict first, that makes no request."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from surefoot.core.files.outputs import write_text
from surefoot.core.version import VERSION
from surefoot.report.blocks import Fact, Link, Table, Tone, printable, tone_of
from surefoot.report.chart import Chart
from surefoot.report.glossary import words_in

FORMAT_VERSION = 1

Block = Chart | Table | str


@dataclass(frozen=True, slots=True)
class PageSection:
    """One that holds no fact, chart or table row is left out."""

    title: str
    lead: str = ""
    blocks: Sequence[Block | None] = ()
    facts: Sequence[Fact] = ()

    @property
    def words(self) -> dict[str, str]:
        """Those of the glossary that it uses."""
        texts = [f"{fact.label} {fact.value} {fact.note}" for fact in self.facts]
        for block in self.shown:
            if isinstance(block, Table):
                texts += dict.fromkeys(cell for row in block.rows for cell in row)
            elif isinstance(block, Chart):
                texts += (str(trace.get("name")) for trace in block.traces)
        return words_in(texts)

    @property
    def shown(self) -> list[Block]:
        return [block for block in self.blocks if block and _has_content(block)]


@dataclass(frozen=True, slots=True)
class Page:
    command: str
    subject: str
    """The scenario or the log."""
    verdict: str
    summary: str
    """Why, in a sentence or two."""
    facts: Sequence[Fact] = ()
    sections: Sequence[PageSection | None] = ()
    warnings: Sequence[str] = ()
    provenance: Sequence[Fact] = ()
    """What the result rests on: files, settings, versions."""
    simulated: bool = False
    tone: Tone | None = None
    """By default, that of the verdict."""


def write_page(page: Page, target: Path) -> Path:
    return write_text(target, render(page))


def templates_of(package: str) -> Environment:
    """Those in its `templates` folder. Whatever they are given stays text."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(page: Page) -> str:
    environment = templates_of(__package__)
    environment.tests["chart"] = lambda block: isinstance(block, Chart)
    environment.tests["link"] = lambda cell: isinstance(cell, Link)
    environment.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":")}
    sections = [section for section in page.sections if section and (section.shown or section.facts)]
    explained = words_in([page.verdict, page.summary, *(f"{fact.value} {fact.note}" for fact in page.facts)])
    glossaries = [dict(explained)]
    for section in sections:
        glossaries.append({word: meaning for word, meaning in section.words.items() if word not in explained})
        explained |= glossaries[-1]
    charted = any(isinstance(block, Chart) for section in sections for block in section.shown)
    return environment.get_template("page.html").render(
        page=page,
        sections=sections,
        glossaries=glossaries,
        tone_of=tone_of,
        plotly=_plotly() if charted else None,
        release=VERSION,
        format_version=FORMAT_VERSION,
    )


def _has_content(block: Block) -> bool:
    if isinstance(block, Chart):
        return len(block.traces) > 0
    return isinstance(block, str) or len(block.rows) > 0


def _plotly() -> Markup:
    return Markup(files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8"))
