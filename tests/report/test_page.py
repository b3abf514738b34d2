import json
import math
from html.parser import HTMLParser

import numpy as np

from surefoot.report.blocks import Fact, Table, measured, number
from surefoot.report.chart import Chart, line, points
from surefoot.report.pages.page import Page, PageSection, render, write_page
from surefoot.report.summaries.progress_bar import progress
from surefoot.report.summaries.terminal import show_facts, show_table, show_verdict, warn

MARKUP = '</script><b id="x">dock & "bay"</b><!--'


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.figures = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        tag, attributes = self.tags[-1] if self.tags else ("", {})
        if attributes.get("type") == "application/json" and data.strip():
            self.figures.append(json.loads(data))
        elif tag not in ("script", "style"):
            self.text.append(data)


def page_of(text):
    traces = [line(text, np.arange(3.0), [1.0, math.nan, math.inf]), points("", [0], [0], notes=[text])]
    blocks = [Chart(text, text, text, traces, text), Table([text], [[text]], text), text]
    fact = Fact(text, text, text)
    return Page(
        "weigh", text, "PASS", text, [fact], [PageSection(text, text, blocks, [fact])], [text], [fact]
    )


def test_text_that_looks_like_markup_adds_no_element():
    marked, harmless = Parsed(render(page_of(MARKUP))), Parsed(render(page_of("dock")))
    assert [tag for tag, _ in marked.tags] == [tag for tag, _ in harmless.tags]
    assert marked.text.count(MARKUP) == harmless.text.count("dock") > 10
    trace = marked.figures[0]["data"][0]
    assert trace["name"] == '&lt;/script&gt;&lt;b id="x"&gt;dock &amp; "bay"&lt;/b&gt;&lt;!--'
    assert trace["y"] == [1.0, None, None]


def test_the_page_refers_to_nothing_outside_itself():
    tags = Parsed(render(page_of("dock"))).tags
    targets = [value for _, attributes in tags for key, value in attributes.items() if key in ("src", "href")]
    assert targets == ["data:,"]
    assert any(attributes.get("content", "").startswith("default-src 'none'") for _, attributes in tags)


def test_a_section_with_nothing_to_show_is_left_out():
    empty = PageSection("Hollow", "lead", [None, Table(["a"], []), Chart("", "", "", [])])
    html = render(
        Page("survey", "log", "PASS", "", sections=[empty, None, PageSection("Full", blocks=["text"])])
    )
    assert "Hollow" not in html and "Full" in html
    assert len(html) < 20_000


def test_a_file_name_that_is_not_unicode_can_be_written(tmp_path):
    target = write_page(Page("weigh", "caf\udce9.csv", "PASS", ""), tmp_path / "new" / "report.html")
    assert "caf\\udce9.csv" in target.read_text(encoding="utf-8")


def test_numbers():
    assert number(-0.0001, 1, "mm", 100) == "0.0 mm"
    assert number(None) == number(math.nan, unit="m") == "–"
    assert measured(20400, 1230, 1, "kN/m", 1e-3) == "20.4 ± 1.2 kN/m"
    assert measured(2.0, math.inf, 1, "kg") == "2.0 kg"


def test_the_terminal_shows_markup_and_escapes_as_text(capsys):
    text = "[/red] :smile: \x1b[2J"
    show_verdict("FAIL", text)
    show_facts([Fact(text, text, text)])
    show_table(Table([text], [[text], ["more"]], text), most_rows=1)
    warn(text)
    with progress(text, by_stage=False) as update:
        update(1, text)
    out, err = capsys.readouterr()
    assert "\x1b" not in out + err
    assert (out.count("[/red] :smile: \\x1b[2J"), err.count("[/red] :smile: \\x1b[2J")) == (7, 2)
    assert "and 1 more" in out
