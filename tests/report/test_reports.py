import dataclasses
import math

import numpy as np
import pytest

from surefoot.core.records.feet import Grip, PatchClass, Step
from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity
from surefoot.logs.run.reader import RunLog
from surefoot.report.blocks import Table, Tone
from surefoot.report.chart import Chart
from surefoot.report.pages.page import render
from surefoot.report.pages.run_page import run_page
from surefoot.report.pages.survey_page import survey_page
from surefoot.report.pages.traces import thinned
from surefoot.report.pages.weigh_page import weigh_page


def shown(page):
    return {each.title: each for each in page.sections if each and (each.shown or each.facts)}


def trace(section, name):
    """The x and y of the last trace of that name, without its gaps."""
    charts = [block for block in section.shown if isinstance(block, Chart)]
    found = next(each for chart in charts for each in reversed(chart.traces) if each.get("name") == name)
    xy = np.array([found["x"], found["y"]], float)
    return xy[:, np.isfinite(xy).all(axis=0)]


def values(facts):
    return {fact.label: fact.value for fact in facts}


@pytest.fixture(scope="module")
def page(eventful_run):
    return run_page(eventful_run, "FELL", "It was shoved.", 5.3, 0.03)


def test_the_verdict_comes_first_and_is_called_simulated(page):
    html = render(page)
    assert html.index("<h1>FELL") < html.index(">Simulated<") < html.index("<section")
    assert values(page.facts)["Payload"] == "10.02 ± 0.05 kg"
    assert values(page.facts)["Slips"] == "1"
    assert len(shown(page)) == 13 and not page.warnings


def test_each_stretch_of_the_limit_is_drawn_under_the_bound_that_set_it(page):
    speed = shown(page)["Speed"]
    spans = {"unweighed": (0, 2, 0), "torque": (2, 6, 0.8), "mismatch": (6, 7, 0), "capture": (7, 14, 0.3)}
    for bound, (start_s, end_s, limit_mps) in spans.items():
        x, y = trace(speed, bound)
        assert (x.min(), x.max(), set(y)) == (start_s, end_s, {limit_mps})
    x, y = trace(speed, "Estimated speed")
    assert np.interp([1, 4, 10], x, y) == pytest.approx([0, 0.8, 0.3])
    table = next(block for block in speed.shown if isinstance(block, Table))
    assert table.rows[1][:3] == ["torque", "4.0", "0.80"]
    assert "horizon 1.20" in table.rows[-1][3]


def test_the_sections_show_what_was_logged(page):
    sections = shown(page)
    assert trace(sections["Course"], "SLIP").shape == (2, 1)
    assert set(trace(sections["Slip and friction"], "Admitted μ")[1]) == {0.3, 0.08}
    assert values(sections["Terrain ahead"].facts)["Shortest depth horizon"] == "1.34 m"
    assert values(sections["People"].facts)["Closest"] == "1.20 m"
    assert values(sections["Fall"].facts)["Time left to impact"] == "420 ms"
    assert values(sections["Joint temperatures"].facts)["Hottest winding"] == "66.6 °C"
    frequency, amplitude = trace(sections["Motion of the load"], "Residual")
    assert frequency[amplitude.argmax()] == pytest.approx(1.4)
    assert trace(sections["Release"], "Landing zone, release refused")[0].max() == 5
    heat = next(each for each in sections["Terrain ahead"].shown[0].traces if each.get("type") == "heatmap")
    assert np.nanmax(heat["z"][:, heat["x"] < 4.9]) == 0 and np.nanmin(heat["z"][:, heat["x"] > 5.1]) == 100


def test_a_run_without_findings_shows_only_what_it_has(quiet_run):
    page = run_page(quiet_run, "ARRIVED", "", 5.3, 0.0)
    assert list(shown(page)) == ["Course", "Speed", "What happened"]
    assert "'label' strategy" in page.warnings[0]


@pytest.mark.parametrize("share", [0.2, 0.6])
def test_a_cut_log_says_so(eventful_run, tmp_path, share):
    raw = eventful_run.path.read_bytes()
    (tmp_path / "cut.mcap").write_bytes(raw[: int(share * len(raw))])
    assert "The log is cut" in render(run_page(RunLog(tmp_path / "cut.mcap"), "STOPPED", "", math.nan, 0.0))


def test_a_survey_never_calls_unjudged_steps_free_of_slip(eventful_run):
    steps = [step for _, step in eventful_run.findings(Step)]

    def headline(steps, grip=None, ground=None):
        changed = [
            dataclasses.replace(
                step,
                slip=dataclasses.replace(step.slip, verdict=grip or step.slip.verdict),
                patch=dataclasses.replace(step.patch, class_=ground or step.patch.class_),
            )
            for step in steps
        ]
        page = survey_page("log.csv", changed, [], 9.81, 600)
        assert page.verdict in render(page)
        return page.verdict, page.tone

    assert headline(steps) == ("SLIP in 1 of 30 steps", Tone.BAD)
    assert headline(steps, Grip.STICK) == ("FIRM and COMPLIANT ground, no slip", Tone.GOOD)
    assert headline(steps, Grip.UNKNOWN, PatchClass.FIRM) == ("FIRM ground, slip UNKNOWN", Tone.PLAIN)
    assert headline(steps, Grip.UNKNOWN, PatchClass.UNKNOWN) == headline([]) == ("UNKNOWN", Tone.UNSURE)


def test_a_survey_on_the_epochs_clock_keeps_its_steps_apart(eventful_run):
    steps = [
        dataclasses.replace(step, t_start_s=step.t_start_s + 1.8e9) for _, step in eventful_run.findings(Step)
    ]
    times, _ = trace(
        shown(survey_page("log", steps, [], 9.81, 600, zero_s=1.8e9))["Slip and friction"], "STICK"
    )
    assert times[:2] == pytest.approx([2.4, 2.8], abs=1e-5)


def test_a_refused_weighing_shows_its_poses_and_no_mass(identity):
    assert values(weigh_page("log", identity, None, 9.81).facts)["Centre of mass, z"] == "-30.0 ± 3.0 mm"
    refused = PayloadIdentity(verdict=IdentityVerdict.INCONSISTENT, reason="It moved.", poses=identity.poses)
    page = weigh_page("log", refused, None, 9.81)
    assert not page.facts and "It moved." in render(page)
    assert list(trace(shown(page)["Weighing"], "Each pose, 3σ")[1]) == [10.0, 10.04, 10.01, 10.03]


def test_thinning_keeps_the_peaks():
    y = np.zeros(100_000)
    y[[777, 54_321]] = 5, -3
    x, kept = thinned(np.arange(len(y)), y)
    assert len(x) <= 3002 and (kept.max(), kept.min(), x[kept.argmax()]) == (5, -3, 777)


def test_a_slip_is_told_with_its_effect_and_links_to_its_moment(page):
    (table,) = shown(page)["What happened"].blocks
    (when, _, detail), *_ = (row for row in table.rows if row[1] == "SLIP")
    assert "Step 20" in detail and when.href == "./run-view.html#t=10.40"
