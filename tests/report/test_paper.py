"""Pages in a real browser: on A4 they keep the numbers that the screen has, and they hide no violation."""

import os
import re
import shutil
import subprocess
from collections import Counter

import pytest

from bench._browser import browser_page
from surefoot.commands import audit, campaign, ledger, shift, simulate, survey, view, weigh

NUMBER = re.compile(r"(?<![\w.])\d{1,7}(?:\.\d+)?(?!\w)")
ON_SCREEN = """() => {
  document.querySelectorAll("details").forEach((each) => (each.open = true));
  const ticks = [...document.querySelectorAll(".xtick text, .ytick text")].map((each) => each.textContent);
  return [...document.querySelectorAll("td, dd")].map((each) => each.innerText).concat(ticks).join(" ");
}"""
SCENARIO = """
version: 1
robot: porter
speed: 0.6
time_limit: 12
course:
  - {length: 1.2, ground: PAVED}
  - {length: 1.0, ground: TURF}
  - {length: 3, ground: SOIL, condition: WET}
payload: {truth: {mass: 6}, manifest: {mass: 2}}
people: [{start: [3.5, 0.6]}]
"""
pytestmark = pytest.mark.xdist_group("paper")


@pytest.fixture(scope="module")
def browser():
    if not (os.environ.get("CI") or (shutil.which("chromium") and shutil.which("pdftotext"))):
        pytest.skip("Install chromium and poppler-utils.")
    with browser_page() as opened:
        opened.set_viewport_size({"width": 1280, "height": 900})
        yield opened


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("pages")
    (out / "yard.yaml").write_text(SCENARIO)
    run = simulate(out / "yard.yaml", strategy="none", out=out / "runs")
    return {
        "simulate": run,
        "audit": audit(run.log, out=out),
        "survey": survey(run.log, out=out),
        "weigh": weigh(run.log, out=out),
        "shift": shift(out / "runs", clips=0, out=out),
        "campaign": campaign(out / "yard.yaml", runs=1, strategies=["none"], workers=1, out=out),
        "ledger": ledger("porter", out=out),
    }


@pytest.mark.parametrize("command", ["simulate", "audit", "survey", "weigh", "shift", "campaign", "ledger"])
def test_paper_has_every_number_of_the_screen(browser, results, command, tmp_path):
    browser.goto(results[command].report.as_uri())
    browser.wait_for_function(
        "[...document.querySelectorAll('.chart')].every((each) => each.style.cssText.includes('--shape'))"
    )
    shown = Counter(NUMBER.findall(browser.evaluate(ON_SCREEN)))
    browser.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = false))")
    browser.pdf(path=tmp_path / "page.pdf", format="A4", margin=dict.fromkeys(("left", "right"), "10mm"))
    text = subprocess.run(
        ["pdftotext", "-raw", tmp_path / "page.pdf", "-"], check=True, capture_output=True
    ).stdout
    lost = shown - Counter(NUMBER.findall(text.decode()))
    assert shown.total() > 10 and not lost


def test_every_violation_is_on_its_page(browser, results):
    def text_of(command):
        browser.goto(results[command].report.as_uri())
        return browser.inner_text("main")

    run, audited = results["simulate"], results["audit"]
    failed = [rule for rule in audited.rules if rule.verdict == "FAIL"]
    assert run.violations and failed
    page = text_of("simulate")
    assert all(f"{each.t_s:.1f}\t{each.person}\t" in page for each in run.violations)
    page = text_of("audit")
    assert all(rule.detail in page for rule in failed)
    assert "1 violated" in text_of("campaign").partition("Safety against speed")[0]


def test_a_link_opens_its_moment_in_3d(browser, results):
    run = results["simulate"]
    view(run.log, start=2, end=8, out=run.report.parent)
    browser.goto(f"{run.report.with_name(f'{run.log.stem}-view.html').as_uri()}#t=6.5")
    browser.wait_for_function("document.getElementById('run-time').textContent == '6.5'")
