"""The bring-up commands, with tables and logs as users bring them."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from surefoot.core.errors import InputError
from surefoot.core.files.description import BUILTIN
from surefoot.core.frame import SurfaceSample
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.guard.guard import Guard
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.zones import ZoneAtlas

EXAMPLES = Path(__file__).parents[3] / "examples" / "bring-up"
SUBJECT = ("--robot", "porter", "--site", "site.yaml")


@pytest.fixture
def sign(surefoot):
    """Copies the example site, trusts two new keys, and gives a function that signs and applies a proposal."""
    keys = {
        name: surefoot("changeset", "keygen", f"{name}.key", "--json").json["public_key"]
        for name in ("safety", "site")
    }
    signers = ", ".join(f"{{name: {name}, key: '{key}'}}" for name, key in keys.items())
    Path("site.yaml").write_text(
        (EXAMPLES / "site.yaml").read_text() + f"trust: {{required: 2, signers: [{signers}]}}\n"
    )

    def signed(action="propose"):
        file = surefoot("changeset", action, "site.yaml", "--reason", "[red]Trials.", "--json").json["file"]
        for name in keys:
            assert surefoot("changeset", "apply", file, "--site", "site.yaml").code == 1
            assert surefoot("changeset", "sign", file, "--key", f"{name}.key").code == 0
        assert "[red]Trials." in surefoot("changeset", "diff", file).out
        return surefoot("changeset", "apply", file, "--site", "site.yaml", "--json").json

    return signed


def slips(count, name="slips.csv", mu=0.5):
    Path(name).write_text(
        "ground,condition,mu\n" + "".join(f"TURF,DRY,{mu + index / 1000}\n" for index in range(count))
    )
    return name


def test_the_shade_of_the_example_lawn_is_judged_apart():
    site, porter = load_site(EXAMPLES / "site.yaml"), load_robot("porter")
    atlas = ZoneAtlas(site)
    attestor = SurfaceConditionAttestor(
        atlas.areas, porter.sensors.surface, Guard(porter, site)._setup.policy.terrain.condition, 1
    )
    sun, shade = (atlas.near(x, 0.0, 0.0) for x in (5.0, 9.0))
    attestor.observe(SurfaceSample(1, 12.0, 0.05), sun)
    attestor.observe(SurfaceSample(2, 1.5, 0.8), shade)
    found = [attestor.judge(area).condition for (area,) in (sun, shade)]
    assert found == ["DRY", "FROZEN_POSSIBLE"] and found[1] not in site.zones[1].conditions


def test_fewer_than_59_slips_publish_nothing_and_say_how_many_more(surefoot):
    short = surefoot("trials", "judge", "slip-onset", slips(41), "--robot", "porter", "--json")
    (result,) = short.json["results"]
    assert (short.code, result["published"]) == (3, None) and "18 more are needed" in result["reason"]
    assert not Path("evidence.sqlite").exists()
    assert (
        surefoot(
            "trials",
            "judge",
            "slip-onset",
            "slips.csv",
            shutil.copy("slips.csv", "b.csv"),
            "--robot",
            "porter",
        ).code
        == 2
    )
    whole = surefoot(
        "trials", "judge", "slip-onset", "slips.csv", slips(18, "b.csv", 0.456), "--robot", "porter", "--json"
    )
    assert (whole.code, whole.json["results"][0]["published"]["mu_p05"]) == (0, 0.45)


def test_a_spreadsheets_table_is_read_as_it_is_meant(surefoot):
    text = (
        "sep=;\r\n# Sled B\r\nMU ; Operator\r\n"
        + "".join(f"0,52{index:02};é\r\n" for index in range(59))
        + ";\r\n"
    )
    Path("t.csv").write_bytes(text.encode("utf-16"))
    call = surefoot(
        "trials",
        "judge",
        "slip_onset",
        "t.csv",
        "--robot=porter",
        "--set=ground=turf",
        "--set=condition=Wet",
        "--json",
    )
    assert call.json["results"][0]["published"]["mu_p05"] == 0.52 and "operator" in call.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ground,condition,mu\nSAND,DRY,0,5\n", "line 2: has 4 cells"),
        ("ground,condition,mu\n\nSAND,DRY,45\n", "line 3: '45' does not fit the column 'mu'"),
        ("ground,condition,mu\nSAND,UNKNOWN,0.4\n", "known condition"),
        ("ground,condition,mu\nSAND,DRY,nan\n", "no value for 'mu'"),
        ("ground,mu,mu\n", "two columns"),
        ("ground,condition,log\nSAND,DRY,gone.mcap\n", "gone.mcap: cannot be read"),
    ],
)
def test_a_bad_table_names_its_place_and_records_nothing(surefoot, text, words):
    Path("t.csv").write_text(text)
    call = surefoot("trials", "judge", "slip-onset", "t.csv", "--robot", "porter")
    assert call.code == 2 and words in call.err and not Path("evidence.sqlite").exists()


def test_verify_ties_each_record_to_its_log(surefoot, sign):
    surefoot("trials", "judge", "slip-onset", slips(59), *SUBJECT)
    sign()
    assert surefoot("evidence", "verify").code == 0
    Path("archive").mkdir()
    shutil.move("slips.csv", "archive")
    assert (
        surefoot("evidence", "verify").code,
        surefoot("evidence", "verify", "--logs", "archive").code,
    ) == (3, 0)
    slips(60)
    assert "is not the log" in surefoot("evidence", "verify").out
    store = Path("evidence.sqlite")
    store.write_bytes(store.read_bytes().replace(b'"mu_p05":0.5', b'"mu_p05":0.9'))
    assert {
        surefoot(*words).code for words in (("evidence", "verify"), ("evidence", "list"), ("admit", *SUBJECT))
    } == {1}


def test_export_import_show_and_roll_back(surefoot, sign):
    for mu in (0.5, 0.6):
        surefoot("trials", "judge", "slip-onset", slips(59, f"{mu}.csv", mu), *SUBJECT)
        sign()
    assert sign("rollback")["number"] == 3
    file = surefoot("evidence", "export", "--json").json["file"]
    assert surefoot("evidence", "import", file, "--site", "site.yaml", "--store", "new/copy.sqlite").code == 0
    records = surefoot("evidence", "list", *SUBJECT, "--store", "new/copy.sqlite", "--json").json["records"]
    assert [(each["trial"]["mu_p05"], each["status"]) for each in records] == [
        (0.5, "IN_FORCE"),
        (0.6, "UNSIGNED"),
    ]
    assert "0.5.csv" in surefoot("evidence", "show", records[0]["id"][:6]).out
    assert surefoot("evidence", "show", "zzzzzz").code == 2


def test_an_outside_system_attests_with_its_own_key(surefoot, sign):
    key = surefoot("changeset", "keygen", "canary.key", "--json").json["public_key"]
    Path("site.yaml").write_text(
        Path("site.yaml").read_text() + f"attestations: [{{name: canary, key: '{key}'}}]\n"
    )

    def asked():
        return "attestation" in {
            each["step"] for each in surefoot("admit", *SUBJECT, "--json").json["missing"]
        }

    attest = ("evidence", "attest", "canary", "--statement", "Ring 0 is green.", *SUBJECT, "--key")
    assert asked() and surefoot(*attest, "site.key").code == 1 and surefoot(*attest, "canary.key").code == 0
    sign()
    assert not asked()


def test_a_copy_of_a_built_in_robot_is_real(surefoot):
    text = (BUILTIN / "robots" / "porter.yaml").read_text()
    Path("mine.yaml").write_text(text)
    assert surefoot("admit").code == 0 and surefoot("admit", "--robot", "mine.yaml", "--simulated").code == 0
    assert surefoot("admit", "--robot", "mine.yaml").code == 1
    Path("mine.yaml").write_text(text + "simulated: true\n")
    with pytest.raises(InputError, match="cannot declare"):
        load_robot("mine.yaml")


def test_the_controllers_identity_follows_its_files(tmp_path):
    text = (
        (BUILTIN / "robots" / "porter.yaml")
        .read_text()
        .replace("controller:\n", "controller:\n  files: [weights]\n")
    )
    (tmp_path / "mine.yaml").write_text(text)
    digests = []
    for weights in ("a", "b", "a"):
        (tmp_path / "weights").write_text(weights)
        digests.append(load_robot(tmp_path / "mine.yaml").controller.digest)
    assert digests[0] == digests[2] != digests[1]


def test_slip_onset_from_a_foot_log(surefoot):
    """Each stance is pulled sideways harder and harder, and slides once that passes its friction."""
    t = np.arange(0, 60 * 1.0, 0.004)
    phase, stance = t % 1.0, (t // 1.0).astype(int)
    mu = 0.3 + 0.002 * stance
    fz = 600 * np.clip(np.minimum(phase - 0.1, 0.9 - phase) / 0.05, 0, 1)
    speed = np.where((phase > 0.6) & (phase < 0.88), -0.2, 0.0)
    fx = fz * mu * np.clip((phase - 0.2) / 0.35, 0, 1)
    noise = np.random.default_rng(0).normal(0, 1, (4, len(t)))
    z = 0.05 * np.clip(np.maximum(0.1 - phase, phase - 0.9) / 0.1, 0, 1)
    columns = [
        t,
        fx + noise[0],
        noise[1],
        fz + noise[2],
        np.cumsum(speed) * 0.004 + 1e-4 * noise[3],
        1e-4 * noise[0],
        z + 1e-4 * noise[1],
    ]
    np.savetxt(
        "foot.csv",
        np.column_stack(columns),
        delimiter=",",
        header="t,left_fx,left_fy,left_fz,left_x,left_y,left_z",
        comments="",
    )
    words = (
        "--log",
        "foot.csv",
        "--set",
        "ground=PAVED",
        "--set",
        "condition=WET",
        "--robot",
        "porter",
        "--json",
    )
    (result,) = surefoot("trials", "judge", "slip-onset", *words).json["results"]
    assert result["trials"] == 60 and result["published"]["mu_p05"] == pytest.approx(0.295, abs=0.011)
    assert surefoot("trials", "judge", "fall", *words).code == 2


def test_a_walk_from_its_run_log(surefoot):
    course = "course: [{length: 5, ground: PAVED}]"
    Path("walk.yaml").write_text(
        f"{{robot: porter, speed: 0.3, mode: commissioning, emergency_stop_at: 4, time_limit: 5.5, {course}}}"
    )
    log = surefoot("simulate", "walk.yaml", "--json").json["log"]
    words = ("--set", "ground=PAVED", "--set", "condition=DRY", "--robot", "porter", "--json")
    (result,) = surefoot("trials", "judge", "walk", log, *words).json["results"]
    assert (result["verdict"], result["reason"]) == ("INCOMPLETE", "1 of 3 walks: 2 more are needed")
    assert "0.3 m/s" in result["detail"]
    Path("mars.yaml").write_text((EXAMPLES / "site.yaml").read_text().replace("9.81", "3.71"))
    assert "gravity" in surefoot("trials", "judge", "walk", log, *words, "--site", "mars.yaml").err
    assert surefoot("changeset", "issues", log, "--json").json["issues"] == []


def test_a_small_plan_is_simulated(surefoot):
    grounds = "grounds: [{ground: SAND, condition: WET, friction: [0.3, 0.31]}]"
    Path("plan.yaml").write_text(
        f"{{robot: porter, site: yard, {grounds}, loads: {{heaviest_kg: 5, drop_kg: 5}}}}"
    )
    call = surefoot("trials", "simulate", "plan.yaml", "--only", "frost", "--store", "s.sqlite", "--json")
    friction, drop, frost = (each["published"] for each in call.json["results"])
    assert (call.code, friction["mu_p05"], frost["origin"]) == (0, pytest.approx(0.3, abs=0.011), "simulated")
    assert 0.2 < drop["restitution"] <= 0.35 and 0.4 <= drop["sliding_friction"] < 0.5
    assert surefoot("evidence", "verify", "--store", "s.sqlite").code == 0
