import pytest

from surefoot.core.errors import InputError, RefusedError
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.records.terrain import Agreement, SurfaceCondition
from surefoot.evidence.store import change_sets
from surefoot.evidence.store.difference import differences
from surefoot.evidence.store.entries import Revocation
from surefoot.evidence.store.exchange import export, import_into, read_change_set, write_change_set
from surefoot.evidence.store.history import history_of
from surefoot.evidence.store.holdings import Holdings
from surefoot.evidence.store.issues import disagreements, open_issues
from surefoot.evidence.store.set_file import admitted_text
from surefoot.evidence.store.verification import verify
from surefoot.guard.gates.gates import in_force
from surefoot.guard.gates.record import now
from surefoot.guard.gates.signing import PASSPHRASE, make_key, signer


@pytest.fixture
def live(depot):
    depot.record(*depot.trials.values())
    depot.apply()
    return depot


def friction(depot, mu, **more):
    return depot.trials["slip-onset"].model_validate(
        {**depot.trials["slip-onset"].model_dump(), "mu_p05": mu, **more}
    )


def mu(depot, site=None):
    return [
        each.mu_p05 for each in in_force(depot.robot, site or depot.site, depot.admitted(site=site)).friction
    ]


def revoke(depot, record):
    with history_of(depot.store, write=True) as history:
        history.add(Revocation(record=record.id, reason="Mistaken.", made=now()))


def rezoned(depot, **changes):
    return depot.site_with(map_version=2, zones=[{**depot.site.zones[0].model_dump(), **changes}])


def test_nothing_is_in_force_until_it_is_signed_and_applied(depot, tmp_path):
    depot.record(*depot.trials.values())
    assert not depot.admitted().records
    depot.apply()
    (tmp_path / "set.yaml").write_text(admitted_text(depot.admitted(), "A heading."))
    assert len(in_force(depot.robot, depot.site, load_admitted(tmp_path / "set.yaml")).records) == len(
        depot.trials
    )


def test_only_a_change_set_raises_friction(live):
    live.record(friction(live, 0.6))
    assert mu(live) == [0.4]
    proposal = live.propose()
    (change,) = differences(live.history(), proposal)
    assert change.subject.startswith("slip-onset (DRY SAND)") and change.before != change.after
    live.apply(proposal)
    assert mu(live) == [0.6]


def test_less_friction_withdraws_the_old_value_at_once(live):
    live.record(friction(live, 0.1, origin="simulated"))
    assert mu(live) == [0.4]
    lower = live.record(friction(live, 0.3))
    assert mu(live) == []
    revoke(live, lower)
    assert mu(live) == []
    live.apply()
    assert mu(live) == [0.4]


def test_a_failure_withdraws_what_claimed_as_much(live):
    walk = live.trials["walk"]
    live.record(walk.model_copy(update={"speed_mps": 0.8}), failure="it fell")
    assert walk in live.admitted().walks
    failed = live.record(walk.model_copy(update={"speed_mps": 0.3}), failure="it fell")
    assert walk not in live.admitted().walks and failed.id not in live.propose().change.records


def test_a_revoked_record_goes_out_of_force_and_stays_in_the_store(live):
    record = next(each for each in live.history().records.values() if each.kind == "frost")
    revoke(live, record)
    assert not in_force(live.robot, live.site, live.admitted()).walks
    assert Holdings(live.history(), "depot").status(record) == ("REVOKED", "was revoked: Mistaken.")


def test_a_worn_sole_voids_friction_until_a_new_one_is_signed_for(live):
    live.record(live.check("tread", note="3 mm"))
    assert mu(live) == [0.4]
    live.record(live.check("tread"), failure="tread 1 mm, replaced at 2 mm")
    assert mu(live) == [] and "plate" in {each.kind for each in live.admitted().checks}
    live.record(live.check("tread", note="5 mm"))
    assert mu(live) == []
    live.apply()
    assert mu(live) == [0.4]


def test_a_new_controller_keeps_the_signed_friction(live):
    robot = live.robot.model_copy(
        update={"controller": live.robot.controller.model_copy(update={"digest": "new"})}
    )
    kept = in_force(robot, live.site, live.admitted(robot))
    assert kept.friction and not kept.walks


@pytest.mark.parametrize("names", [(), ("site",), ("site", "site"), ("site", "stranger")])
def test_too_few_trusted_signatures_are_refused(depot, names):
    with pytest.raises(RefusedError, match="of the 2 trusted"):
        depot.apply(depot.propose(names=names))
    assert not depot.history().change_sets


def test_a_change_set_cannot_vouch_for_itself(live):
    theirs = live.site_with(trust={"signers": [{"name": "new", "key": live.keys["stranger"][0]}]})
    with pytest.raises(RefusedError, match="0 of the 2"):
        live.apply(live.propose(theirs, ["stranger"]), theirs)
    with pytest.raises(RefusedError, match="new signers"):
        live.apply(live.propose(theirs))
    live.apply(live.propose(theirs, ["safety", "site", "stranger"]))
    assert mu(live, theirs) == [0.4] and mu(live) == []


def test_no_replay_on_an_older_state_or_twice(live):
    stale, fresh = live.propose(rezoned(live, step_m=0.1)), live.propose(rezoned(live, slope_deg=2))
    live.apply(fresh)
    for change_set in (stale, fresh):
        with pytest.raises(RefusedError, match="another state"):
            live.apply(change_set)


def test_no_replay_on_another_site(depot):
    proposal = depot.propose()
    with pytest.raises(RefusedError, match="not wharf"):
        depot.apply(proposal, depot.site_with(name="wharf"))
    with pytest.raises(RefusedError, match="as its file does"):
        depot.apply(proposal, rezoned(depot, ground="SOIL"))


def test_a_site_swapped_under_its_signatures_is_refused(depot, tmp_path):
    swapped = depot.propose().model_copy(update={"site": rezoned(depot, drop_allowed=True)})
    with pytest.raises(RefusedError, match="signatures cover"):
        read_change_set(write_change_set(tmp_path / "swapped.json", swapped))


def test_a_zone_changes_for_every_robot_or_for_none(live):
    twin, site = live.robot.model_copy(update={"name": "twin"}), rezoned(live, drop_allowed=True)
    live.record(*live.trials.values(), robot=twin)
    live.apply()

    def walks(site):
        return [bool(in_force(robot, site, live.admitted(robot)).walks) for robot in (live.robot, twin)]

    assert (walks(live.site), walks(site)) == ([True, True], [False, False])
    with pytest.raises(InputError, match="map_version"):
        live.propose(site.model_copy(update={"map_version": 1}))
    live.apply(live.propose(site))
    assert (walks(live.site), walks(site)) == ([False, False], [True, True])


def test_a_rollback_is_a_new_signed_change_set(live):
    with pytest.raises(InputError, match="no earlier"):
        change_sets.roll_back(live.history(), "depot", "Undo.")
    live.record(friction(live, 0.6))
    live.apply(live.propose(rezoned(live, slope_deg=2)))
    back = change_sets.roll_back(live.history(), "depot", "Undo.")
    assert ("site.zones.pit.slope_deg", "2.0", "0.0") in [
        (d.subject, d.before, d.after) for d in differences(live.history(), back)
    ]
    with pytest.raises(RefusedError):
        live.apply(back)
    live.apply(live.approve(back))
    assert mu(live) == [0.4] and live.history().current("depot").change.number == 3
    assert not verify(live.history()).problems


def test_an_import_is_checked_as_if_it_were_applied(live, tmp_path):
    file = export(live.history(), tmp_path / "export.json")
    theirs = live.site_with(trust={"signers": [{"name": "new", "key": live.keys["stranger"][0]}]})
    live.store, count = tmp_path / "other.sqlite", len(live.trials)

    def bring(site):
        with history_of(live.store, create=True) as history:
            done = import_into(history, file, site)
        return done.added, done.known, done.skipped

    with pytest.raises(RefusedError):
        bring(theirs)
    assert bring(None) == (count, 0, 1) and mu(live) == []
    assert bring(live.site) == (1, count, 0) and mu(live) == [0.4]


def test_disagreements_add_up_to_an_issue_that_only_a_change_set_closes(live):
    def run(log, count):
        seen = ("pit", None, 1, "SAND", "WET", "WET", ("dew",), Agreement.DISAGREES)
        findings = [SurfaceCondition(0, *seen, number, False, 0) for number in range(1, count + 1)]
        with history_of(live.store, write=True) as history:
            for each in disagreements(live.site, findings, log * 64, 3):
                history.add(each)
        return [(issue.zone, issue.disagreements, issue.runs) for issue in open_issues(history)]

    assert run("a", 2) == run("a", 2) == []
    assert run("b", 1) == [("pit", 3, 2)]
    live.apply(live.propose(resolves=["pit"]))
    assert run("c", 2) == [] and run("d", 1) == [("pit", 3, 2)]
    live.apply(live.propose(rezoned(live, condition="WET")))
    assert open_issues(live.history()) == []


def test_a_key_is_private_never_replaced_and_may_be_encrypted(tmp_path, monkeypatch):
    monkeypatch.setenv(PASSPHRASE, "a phrase")
    public = make_key(tmp_path / "key")
    assert (tmp_path / "key").stat().st_mode & 0o077 == 0 and signer(tmp_path / "key")[0] == public
    with pytest.raises(InputError, match="already exists"):
        make_key(tmp_path / "key")
    monkeypatch.delenv(PASSPHRASE)
    with pytest.raises(InputError, match=PASSPHRASE):
        signer(tmp_path / "key")
