"""From `site init` to an admitted walk, by the tables that `trials plan` writes."""

import csv
import re
import shlex
from pathlib import Path

import pytest

from surefoot.core.files.description import BUILTIN
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.site import load_site
from surefoot.evidence.trials.procedures import PROCEDURES
from surefoot.evidence.trials.steps import STEPS
from surefoot.guard.guard import Guard

SUBJECT = ("--robot", "mine.yaml", "--site", "lab.yaml")
WALKED = {"reached_mps": 0.78, "stop_from_mps": 0.77, "stop_distance_m": 0.5, "stop_time_s": 1.0}
WALKED |= {"slide_m": 0.002, "finished": "yes"}


@pytest.fixture
def lab(surefoot):
    """A real robot that cannot sense people, and a function that makes its site."""
    lines = (BUILTIN / "robots" / "porter.yaml").read_text().splitlines(keepends=True)
    Path("mine.yaml").write_text("".join(line for line in lines if not line.startswith("  people:")))
    return lambda *words: surefoot("site", "init", "lab", "--key", "safety.key", "--out", ".", *words)


def fill(table, cells, count=None):
    """As a spreadsheet would save it, with the comment in quotes."""
    rows = list(csv.DictReader(line for line in Path(table).read_text().splitlines() if line[0] != "#"))
    with open(table, "w", newline="") as file:
        file.write('"# A sled, and so on",,\r\n')
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(
            {**row, **(cells(index) if index < (count or 99) else {})} for index, row in enumerate(rows)
        )


def planned(surefoot, *words):
    plan = surefoot("trials", "plan", *SUBJECT, *words, "--json").json
    return plan, [(each["step"], each["count"]) for each in plan["trials"]]


def test_a_tethered_robot_is_admitted_without_a_fall(surefoot, lab):
    assert lab("--indoor", "--closed-to-people", "--fall-protection", "TETHER").code == 0
    plan, steps = planned(surefoot, "--speed", "0.8")
    assert (steps, plan["restrictions"], plan["first"]) == (
        [("tread", 2), ("slip-onset", 59), ("walk", 3)],
        ["TETHER"],
        [],
    )
    tread, sled, walk = plan["trials"]
    fill(tread["table"], lambda _: {"tread_mm": 4, "replace_at_mm": 2})
    assert surefoot(*shlex.split(tread["command"])[1:]).code == 0

    fill(sled["table"], lambda index: {"pull_n": 210 + index * 7 % 31, "normal_n": 300}, 50)
    early = surefoot(*shlex.split(sled["command"])[1:], "--json")
    assert early.code == 3 and "9 more are needed" in early.json["results"][0]["reason"]
    kept = Path(sled["table"]).read_bytes()
    assert planned(surefoot)[0]["trials"][0]["table"] != sled["table"]
    assert Path(sled["table"]).read_bytes() == kept

    pulls = iter(range(190, 210))
    Path(sled["table"]).write_bytes(re.sub(b"DRY,,", lambda _: b"DRY,%d,300" % next(pulls), kept))
    whole = surefoot(*shlex.split(sled["command"])[1:], "--json")
    assert whole.json["results"][0]["published"]["mu_p05"] == 0.63
    assert planned(surefoot, "--speed", "0.8")[1] == [("walk", 3)]
    fill(walk["table"], lambda index: WALKED | {"stop_distance_m": 0.5 - index / 100})
    assert surefoot(*shlex.split(walk["command"])[1:]).code == 0
    assert planned(surefoot, "--speed", "0.8")[1] == []
    assert planned(surefoot, "--speed", "0.9")[1] == [("walk", 3)]
    assert planned(surefoot, "--mode", "fall-safe")[1] == [("fall", 3)]

    propose, sign, apply, admit = (shlex.split(command)[1:] for command in plan["then"])
    given = {"FILE": surefoot(*propose, "--json").json["file"], "KEY": "safety.key"}
    assert [surefoot(*(given.get(word, word) for word in words)).code for words in (sign, apply)] == [0, 0]
    admission = surefoot(*admit, "--json").json
    (row,) = (each["admission"] for each in admission["admitted"])
    assert (row["modes_admitted"], row["restrictions"]) == (["WALK_FLAT"], ["TETHER"])
    assert "TETHER" in surefoot(*admit).out
    (trial,) = Guard("mine.yaml", "lab.yaml", None, admission["file"])._setup.admitted.protected_only
    assert (trial.speed_mps, trial.ground, trial.conditions) == (0.8, GroundClass.PAVED, (Condition.DRY,))


@pytest.mark.parametrize(
    ("site", "asked", "steps"),
    [
        (("--indoor",), (), "slip-onset walk fall"),
        (("--indoor", "--fall-protection=EXCLUSION_ZONE"), (), "slip-onset walk"),
        ((), ("--mode=OUTDOOR_FIRM",), "plate slip-onset induced-slip depth depth depth frost walk fall"),
        (
            ("--indoor", "--fall-protection=TETHER"),
            ("--mode=CARRY_RELEASE", "--mass=5", "--offset=0.4"),
            "slip-onset walk reference-mass grasp-slip slosh shift ballast-walk loaded-fall drop",
        ),
    ],
)
def test_a_plan_asks_for_what_the_gates_lack_and_each_table_is_read(surefoot, lab, site, asked, steps):
    lab(*site)
    plan, found = planned(surefoot, *asked)
    assert [step for step, _ in found] == ["tread", *steps.split()]
    for command in {each["command"] for each in plan["trials"]}:
        call = surefoot(*shlex.split(command)[1:])
        assert call.code == 3 and "not filled in" in call.err and "ignores" not in call.err


def test_every_step_has_a_procedure():
    assert set(PROCEDURES) == set(STEPS)


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (("--mode=WALK_FLOT",), 2, "WALK_FLAT"),
        (("--mode=OUTDOOR_FIRM",), 1, "No zone"),
        (("--mode=WALK_STAIRS",), 1, "No zone"),
        (("--mode=CARRY_FLAT",), 2, "--mass"),
        (("--mode=OUTDOOR_COMPLIANT",), 2, "--stiffness"),
        (("--mass=3",), 2, "CARRY"),
        (("--speed=nan",), 2, "--speed"),
        (("--speed=3",), 2, "--speed"),
    ],
)
def test_a_plan_that_cannot_be_made_says_why(surefoot, lab, words, code, said):
    lab("--indoor")
    call = surefoot("trials", "plan", *SUBJECT, *words)
    assert call.code == code and said in call.err and not Path("surefoot-out").exists()


def test_a_sleds_forces_must_bear_out_its_friction(surefoot):
    Path("t.csv").write_text("ground,condition,pull_n,normal_n,mu\nPAVED,DRY,100,300,0.6\n")
    assert "only 0.333" in surefoot("trials", "judge", "slip-onset", "t.csv", "--robot=porter").err
    Path("t.csv").write_text("ground,condition,pull_n,normal_n\nPAVED,DRY,100,0\n")
    assert "'normal_n'" in surefoot("trials", "judge", "slip-onset", "t.csv", "--robot=porter").err


def test_site_init_keeps_edits_and_keys(surefoot, lab):
    assert lab("--size", "4", "2", "--gravity", "3.71").code == 0
    site, key = load_site("lab.yaml"), Path("safety.key").read_bytes()
    assert (max(site.zones[0].polygon), site.gravity_mps2, site.start) == ((4, 2), 3.71, (1.5, 1, 0))
    assert lab().code == 2 and load_site("lab.yaml") == site
    assert lab("--force").code == 0 and Path("safety.key").read_bytes() == key
    assert load_site("lab.yaml").trust == site.trust
    for words in (("--size", "0", "2"), ("--key", "ed25519:00"), ("--key", "mine.yaml")):
        assert lab("--force", "--key", "new.key", *words).code == 2 and not Path("new.key").exists()
    Path("lab.yaml").write_text(
        Path("lab.yaml").read_text().replace("fall_protection:", "fall_protection: EXCLUSION_ZONE")
    )
    assert "closed_to_people" in surefoot("admit", *SUBJECT).err
