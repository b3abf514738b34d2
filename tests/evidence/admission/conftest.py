"""A real robot at a site that trusts keys, with made-up records that are just enough for one carry."""

import re
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import pytest

from surefoot.core.evidence.admitted import AdmittedSet, CheckTrial, DropTrial, FrictionTrial, WalkTrial
from surefoot.core.evidence.change_set import Approval, Change, Signature
from surefoot.core.evidence.key import key_of
from surefoot.core.files import values
from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.core.site import Site
from surefoot.evidence.store import change_sets
from surefoot.evidence.store.history import history_of
from surefoot.evidence.store.holdings import Holdings
from surefoot.guard.gates.record import Record, trial_id
from surefoot.guard.gates.scope import kind_of
from surefoot.guard.gates.signing import make_key, signer
from tests.evidence.admission.signed_lab import RELEASED, SUBJECT

PORTER = load_robot("porter")
WHERE = {"origin": "measured", "ground": "SAND"}
WALK = {**WHERE, "conditions": ["DRY"], "min_stiffness_n_per_m": 1e4, "speed_mps": 0.4, "braking_mps2": 0.5}
LOAD = {"payload_class": "RIGID", "mass_band_kg": (0, 10)}


def check(kind, **scope):
    return CheckTrial(origin="measured", kind=kind, **scope)


def enough():
    return {
        "tread": check("tread"),
        "plate": check("plate", ground="SAND"),
        "slip-onset": FrictionTrial(**WHERE, condition="DRY", mu_p05=0.4, trials=59),
        "induced-slip": check("induced-slip"),
        **{f"depth ({sky})": check("depth", sky=sky) for sky in ("SUN", "RAIN", "FOG")},
        "frost": check("frost"),
        "walk": WalkTrial(**WALK),
        "fall": check("fall", ground="SAND", condition="DRY"),
        "dummy": check("dummy", condition="DRY"),
        "reference-mass": check("reference-mass", mass_kg=10),
        **{kind: check(kind) for kind in ("grasp-slip", "slosh", "shift")},
        "ballast-walk": WalkTrial(**WALK, **LOAD, offset_band_m=(0, 0.4)),
        "loaded-fall": check("loaded-fall", mass_kg=10),
        "loaded-dummy": check("loaded-dummy", mass_kg=10),
        "drop": DropTrial(origin="measured", **LOAD, height_m=1, restitution=0.3, sliding_friction=0.4),
        "loaded-fall (to 10 kg, released)": check("loaded-fall", mass_kg=10, released=True),
    }


@dataclass
class Depot:
    robot: object
    site: Site
    keys: dict
    store: object
    trials: dict
    check = staticmethod(check)
    clock = count()

    def site_with(self, **changes):
        return Site.model_validate({**self.site.model_dump(), **changes})

    def sign(self, change, names=("safety", "site")):
        return tuple(
            Signature(key=self.keys[name][0], signature=self.keys[name][1](change.id)) for name in names
        )

    def signed(self, trials=None, robot=None, site=None, names=("safety", "site")):
        """An admitted set, made without a store."""
        trials = list(self.trials.values() if trials is None else trials)
        robot, site = robot or self.robot, site or self.site
        key = key_of(robot, site)
        records = tuple(trial_id(key, trial) for trial in trials)
        change = Change(
            site=site.name,
            number=1,
            site_sha256=site.sha256,
            records=records,
            reason="",
            proposed="2020-01-01T00:00:00+00:00",
            expires="2999-01-01T00:00:00Z",
            start=site.start,
            policy=values.signed(Policy()),
            robots={robot.name: values.signed(robot)},
        )
        approval = Approval(change=change, signatures=self.sign(change, names))
        return AdmittedSet.empty(robot, site).holding(trials).model_copy(update={"approval": approval})

    def record(self, *trials, failure="", robot=None):
        key, start = key_of(robot or self.robot, self.site), datetime(2030, 1, 1, tzinfo=UTC)
        with history_of(self.store, create=True) as history:
            for trial in trials:
                made = start + timedelta(seconds=next(self.clock))
                history.add(
                    record := Record(
                        key=key.of(kind_of(trial)),
                        trial=trial,
                        made=made,
                        failure=failure,
                        robot=values.signed(robot or self.robot),
                    )
                )
        return record

    def propose(self, site=None, names=("safety", "site"), resolves=()):
        with history_of(self.store, create=True) as history:
            return self.approve(change_sets.propose(history, site or self.site, "Because.", resolves), names)

    def approve(self, change_set, names=("safety", "site")):
        return change_set.model_copy(update={"signatures": self.sign(change_set.change, names)})

    def apply(self, change_set=None, site=None):
        change_set = change_set or self.propose()
        with history_of(self.store, create=True) as history:
            change_sets.apply(history, change_set, site or self.site)
        return change_set

    def history(self):
        with history_of(self.store) as history:
            return history

    def admitted(self, robot=None, site=None):
        return Holdings(self.history(), self.site.name).admitted_set(robot or self.robot, site or self.site)


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("keys"), {}
    for name in ("safety", "site", "stranger"):
        make_key(folder / name)
        made[name] = signer(folder / name)
    return made


@pytest.fixture
def depot(keys, tmp_path):
    controller = PORTER.controller.model_copy(update={"digest": "abc"})
    site = Site(
        name="depot",
        gravity_mps2=9.81,
        stopping_budget_m=0.8,
        stopping_time_s=1.5,
        zones=[{"name": "pit", "ground": "SAND", "polygon": [(-5, -5), (5, -5), (5, 5), (-5, 5)]}],
        trust={
            "required": 2,
            "signers": [{"name": name, "key": keys[name][0]} for name in ("safety", "site")],
        },
    )
    robot = PORTER.model_copy(update={"simulated": False, "controller": controller})
    return Depot(robot, site, keys, tmp_path / "evidence.sqlite", enough())


@pytest.fixture
def sign(surefoot):
    """A real robot with measured evidence for one floor, and a function that signs and admits again."""
    shutil.copy(RELEASED / "robot.yaml", ".")
    surefoot("site", "init", "lab", "--indoor", "--fall-protection", "TETHER", "--key", "a.key", "--out", ".")
    Path("tread.csv").write_text("tread_mm,replace_at_mm\n4,2\n")
    for step in ("slip-onset", "walk", "dummy"):
        measured = re.sub(r"simulated,\w+", "measured,", (RELEASED / f"{step}.csv").read_text())
        Path(f"{step}.csv").write_text(measured)
    for step in ("tread", "slip-onset", "walk", "dummy"):
        assert surefoot("trials", "judge", step, f"{step}.csv", *SUBJECT).code == 0

    def signed(*options):
        proposal = surefoot(
            "changeset", "propose", "lab.yaml", "--reason", "Because.", *options, "--json"
        ).json
        surefoot("changeset", "sign", proposal["file"], "--key", "a.key")
        assert surefoot("changeset", "apply", proposal["file"], "--site", "lab.yaml").code == 0
        surefoot("admit", *SUBJECT)
        return {each["subject"]: (each["before"], each["after"]) for each in proposal["differences"]}

    signed()
    return signed
