import pytest

from surefoot import InputError
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.files.description import builtin_names, load
from surefoot.core.quantity import Origin
from surefoot.core.site import Site, load_site
from surefoot.sim.scenarios.scenario import load_scenario

SITE = """\
name: café
gravity_mps2: 3.71
stopping_budget_m: 0.3
stopping_time_s: 1.0
zones:
  - name: lawn
    ground: TURF
    polygon: [[0, 0], [1, 0], [1, 1]]
"""


def refusal(tmp_path, text):
    path = tmp_path / "site.yaml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as caught:
        load(Site, path)
    assert caught.value.file == str(path) and caught.value.remedy
    return caught.value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_reads_the_same(tmp_path, encoding):
    (tmp_path / "site.yaml").write_bytes(SITE.replace("\n", "\r\n").encode(encoding))
    site = load_site(tmp_path / "site.yaml")
    assert (site.name, site.version, site.gravity_mps2) == ("café", 1, 3.71)


def test_a_misspelt_key_is_named_with_its_line_and_the_nearest_key(tmp_path):
    error = refusal(tmp_path, SITE.replace("ground:", "gruond:"))
    assert error.place == "line 7, zones[0].gruond"
    assert "Did you mean 'ground'" in error.remedy


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("", "line 1", "is empty"),
        ("- a\n- b\n", "line 1", "keys and values"),
        (SITE.replace("3.71", "heavy"), "line 2, gravity_mps2", "'heavy'"),
        (SITE.replace("3.71", ".nan"), "line 2, gravity_mps2", "finite"),
        (SITE.replace("3.71", "-3.71"), "line 2, gravity_mps2", "greater than 0"),
        (SITE.replace("TURF", "LAVA"), "line 7, zones[0].ground", "'SAND'"),
        (SITE.replace("stopping_time_s: 1.0\n", ""), "line 1, stopping_time_s", "Add 'stopping_time_s'"),
        (SITE + "name: again\n", "line 9, column 1", "duplicate"),
        (SITE + "version: 2\n", "line 9, version", "upgrade"),
        (SITE + SITE[SITE.index("  - name") :], "line 1", "two zones are called 'lawn'"),
    ],
)
def test_bad_files_name_the_place_and_the_cause(tmp_path, text, place, words):
    error = refusal(tmp_path, text)
    assert error.place == place
    assert words in str(error)


def test_aliases_cannot_make_a_small_file_huge(tmp_path):
    lines = ["a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]"]
    lines += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 9)]
    assert "repeats too much" in refusal(tmp_path, "\n".join(lines)).cause


def test_an_unknown_name_lists_the_built_in_ones():
    with pytest.raises(InputError, match="Did you mean 'yard'"):
        load_site("yerd")


@pytest.mark.parametrize("name", builtin_names("scenarios"))
def test_every_built_in_scenario_loads_with_a_zone_for_each_segment_or_its_site_unchanged(name):
    staging = load_scenario(name)
    if course := staging.scenario.course:
        assert [zone.ground for zone in staging.site.zones] == [part.ground for part in course]
    elif staging.scenario.site:
        assert staging.site == load_site(staging.scenario.site)
    else:
        assert staging.site.map.walls and staging.scenario.route


def test_no_built_in_evidence_claims_to_be_measured():
    admitted = load_admitted("yard")
    origins = {trial.origin for trial in (*admitted.friction, *admitted.walks, *admitted.drops)}
    assert origins and origins <= {Origin.ASSUMED, Origin.SIMULATED}
