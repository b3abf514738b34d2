import math

import pytest
from scipy import stats

from surefoot.core.errors import InputError
from surefoot.core.files.description import Document, locate
from surefoot.sim.scenarios.ranges import Drawing
from surefoot.sim.scenarios.scenario import draw_scenario


@pytest.fixture
def document(tmp_path):
    def write(text):
        (tmp_path / "s.yaml").write_text(text)
        return Document(tmp_path / "s.yaml")

    return write


def drawn(document, key, count=600):
    return [Drawing(document, seed).values.get(key) for seed in range(count)]


def test_each_kind_of_range_has_its_distribution_and_they_are_independent(document):
    file = document(
        "a: {uniform: [2, 5]}\nb: {log_uniform: [1, 100]}\n"
        "c: {one_of: [x, y, never], weights: [1, 3, 0]}\nd: {chance: 0.2, then: 1}"
    )
    a, b, c, d = (drawn(file, key) for key in "abcd")
    assert stats.kstest(a, stats.uniform(2, 3).cdf).pvalue > 0.01
    assert stats.kstest(b, stats.loguniform(1, 100).cdf).pvalue > 0.01
    assert set(c) == {"x", "y"} and stats.binomtest(c.count("y"), len(c), 0.75).pvalue > 0.01
    assert set(d) == {1, None} and stats.binomtest(d.count(1), len(d), 0.2).pvalue > 0.01
    assert stats.spearmanr(a, b).pvalue > 0.01


def test_changing_one_range_changes_no_other(document):
    before = drawn(document("a: {uniform: [0, 1]}\nb: {uniform: [0, 1]}"), "b", 5)
    assert drawn(document("z: {one_of: [1, 2]}\nb: {uniform: [0, 1]}"), "b", 5) == before


def test_a_named_draw_is_shared_and_an_alias_is_drawn_anew(document):
    file = document(
        "draws: {kg: &r {uniform: [1, 9]}, day: {one_of: [dry, wet]}}\n"
        "row: [{drawn: kg}, {drawn: kg, times: 2}, *r, {drawn: day}, {drawn: day, cases: {wet: rain}}]"
    )
    rows = drawn(file, "row", 20)
    assert all(twice == pytest.approx(2 * kg, rel=1e-5) and other != kg for kg, twice, other, *_ in rows)
    assert {tuple(row[3:]) for row in rows} == {("dry",), ("wet", "rain")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{uniform: [3, 1]}", "the lower first"),
        ("{uniform: [1, .inf]}", "is not a range"),
        ("{uniform: 3}", "is not a range"),
        ("{log_uniform: [0, 1]}", "Start above 0"),
        ("{one_of: []}", "nothing to choose"),
        ("{one_of: [1, 2], weights: [1]}", "Give 2 numbers"),
        ("{one_of: [1, 2], weight: [1, 1]}", "Did you mean 'weights'"),
        ("{chance: 20, then: 1}", "from 0 to 1"),
        ("{chance: 0.5}", "Add 'then'"),
        ("{drawn: dya}", "Did you mean 'day'"),
        ("{drawn: day, times: 2}", "only numbers"),
        ("{chance: 0, then: {uniform: [3, 1]}, else: 1}", "the lower first"),
    ],
)
def test_a_bad_range_is_refused_at_its_line(document, text, message):
    with pytest.raises(InputError, match=f"line 2, speed.*{message}"):
        Drawing(document(f"draws: {{day: dry}}\nspeed: {text}"), 0)


def test_a_drawn_value_that_does_not_fit_names_its_own_line_and_the_seed(document):
    course = "course:\n  - {chance: 0, then: {}}\n  - ground: PAVED\n    length: {uniform: [-2, -1]}"
    with pytest.raises(InputError, match=r"line 6, course\[1\].length, seed 7"):
        draw_scenario(document(f"robot: porter\nspeed: 1\n{course}"), 7)


def test_outdoor_carry_lies_at_the_rates_that_it_states():
    file = Document(locate("outdoor-carry", "scenarios"))
    runs = [draw_scenario(file, seed) for seed in range(250)]
    assert max(sum(segment.length for segment in run.course) for run in runs) <= 8.0

    def day(run):
        return (
            "FROZEN_POSSIBLE" if run.course[0].truth.temperature else run.course[0].truth.condition or "DRY"
        )

    loads = [run.payload for run in runs if run.payload]
    # Of the manifests drawn from the wide range, those that land within 6% pass for right.
    far_out = 0.2 * (1 - math.log(1.06 / 0.94) / math.log(4))
    for rate, wrong in (
        (0.15, [segment.label is not None for run in runs for segment in run.course[1:]]),
        (1 / 6, [run.weather.forecast != day(run) for run in runs]),
        (far_out, [abs(load.manifest.mass / load.truth.total_kg - 1) > 0.06 for load in loads]),
    ):
        assert stats.binomtest(sum(wrong), len(wrong), rate).pvalue > 0.01
