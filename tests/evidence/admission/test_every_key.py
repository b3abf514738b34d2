"""Changing any key of the robot, site, policy or admitted file without a signature loosens no limit.

The keys come from the models, so a new one is covered at once. A change must either be refused, or give limits that
are no looser over the start of a recorded walk, with someone approaching, and in a set of stated cases.
"""

import enum
import json
import typing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from pydantic import BaseModel

from surefoot import Guard, RunLog
from surefoot.analysis.audit.rules.record import loosenings
from surefoot.commands import limits
from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import GROUPS, AdmittedSet
from surefoot.core.files.values import NOT_SIGNED, in_full
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.stated_case import StatedCase
from surefoot.guard.gates.approval import unapproved
from surefoot.guard.gates.gates import in_force
from surefoot.guard.gates.tightening import FREE, TIGHTER_WHEN_HIGHER, TIGHTER_WHEN_LOWER
from tests.released.defaults import sections_in

RUN = Path(__file__).parents[2] / "released" / "version-1-run" / "run.mcap"
TICKS = 620
CASES = (
    {"temperature": 3.5},
    {"wet": True, "slope": 3.0},
    {"ground": "SAND", "stiffness": 12e3, "sigma_stiffness": 1e3, "mass": 10.0},
)
NOT_IN_A_FILE = {"simulated", "described_sensors", "described_suite", "read_at"}
"""A file that gives one of these is refused, or the value is replaced as the file is read."""
UNSIGNED = {
    "Robot": {"electronics", "battery", "dock", "design", "site", *NOT_IN_A_FILE - {"read_at"}},
    "Model": {"file"},
    "ControllerTraits": {"files", "policy"},
    "Site": {"start", "change_set"},
}
"""No bound reads these, but for two paths whose contents are hashed, and the start, which is signed apart."""
PLAIN = {bool: True, int: 1, float: 0.5, str: "x", Path: Path("x"), dict: {"x": "y"}}


def example(hint):
    """Some value of a type. A section has every key filled in."""
    origin = typing.get_origin(hint)
    inner = [each for each in typing.get_args(hint) if each not in (type(None), ...)]
    if origin is typing.Literal:
        return inner[0]
    if origin in (tuple, frozenset):
        return origin(map(example, inner))
    if (origin or hint) in PLAIN:
        return PLAIN[origin or hint]
    if origin:
        return example(inner[0])
    if issubclass(hint, BaseModel):
        return hint.model_construct(
            **{key: example(field.annotation) for key, field in hint.model_fields.items()}
        )
    return next(iter(hint)) if issubclass(hint, enum.Enum) else datetime(2030, 1, 1, tzinfo=UTC)


def changes(value, hint, path):
    """Each (path, value) that differs from `value` in one place. Numbers go both ways."""
    if isinstance(value, BaseModel):
        for key, field in type(value).model_fields.items():
            if key not in NOT_IN_A_FILE:
                for where, changed in changes(getattr(value, key), field.annotation, f"{path}.{key}"):
                    yield where, value.model_copy(update={key: changed})
    elif value is None or value in ((), frozenset()):
        yield path, example(hint)
    elif isinstance(value, tuple):
        yield from ((where, (changed, *value[1:])) for where, changed in changes(value[0], None, path))
    elif isinstance(value, dict):
        for key in islice(value, 3):
            for where, changed in changes(value[key], dict, path):
                yield where, {**value, key: changed}
        yield path, {**value, "x": 1}
    else:
        yield from ((path, changed) for changed in others(value))
    if isinstance(value, tuple) and ... in typing.get_args(hint):
        yield from ((path, value[:index] + value[index + 1 :]) for index in range(len(value)))
    if value is not None and type(None) in typing.get_args(hint):
        yield path, None


def others(value):
    match value:
        case bool():
            return [not value]
        case enum.Enum():
            return [each for each in type(value) if each is not value][:2]
        case int():
            return [value + 1, value - 1]
        case float():
            return [value * 1.2 + 0.001, value * 0.8 - 0.001]
        case datetime():
            return [value + timedelta(days=1000)]
        case frozenset():
            return [value - {min(value)}]
        case list():
            return [value[1:]]
        case _:
            return [type(value)(f"{value}0")]


@cache
def recorded():
    log = RunLog(RUN)
    frames = [frame for frame, _ in islice(log.ticks(), TICKS)]
    for index, frame in enumerate(frames):
        if frame.people and frame.t_ns > 0.7e9:
            person = np.array([[4.5 - frame.t_ns / 1e9, 0.0]])
            frames[index] = replace(frame, people=replace(frame.people, positions_m=person))
    return log.header, frames


@pytest.fixture
def files(depot):
    """A real robot, with signed evidence for the recorded walk and for a carry."""
    header, _ = recorded()
    robot = header.robot.model_copy(update={"simulated": False, "fall_pads": True})
    floor = header.site.zones[0].model_copy(update={"closed_to_people": False})
    site = header.site.model_copy(update={"trust": depot.site.trust, "zones": (floor,), "change_set": 1})
    walked = [
        trial.model_copy(update={"origin": depot.trials["walk"].origin}) for trial in header.admitted.records
    ]
    admitted = depot.signed([*walked, *depot.trials.values()], robot, site)
    return {"robot": robot, "site": site, "policy": Policy(), "admitted": admitted}


def walk(files):
    guard = Guard(**files)
    return [guard.step(frame) for frame in recorded()[1]][::10]


def refused(files):
    try:
        return unapproved(**files)
    except InputError:
        return True


def accepted(files, name):
    """The changes to one file after which the guard still counts the set as signed."""
    tried = set()
    for path, changed in changes(files[name], None, name):
        tried.add(path)
        edited = files | {name: changed}
        if changed != files[name] and not refused(edited):
            yield path, edited
    assert {path.split(".")[1] for path in tried} == set(type(files[name]).model_fields) - NOT_IN_A_FILE


def stated_limits(policy, folder):
    (folder / "policy.yaml").write_text(json.dumps(in_full(policy)))
    return [limits(StatedCase(**case), policy=folder / "policy.yaml").speed_mps for case in CASES]


def test_the_walk_meets_the_probe_and_the_person(files):
    assert {"probe", "separation"} <= {each.binding["forward_mps"] for each in walk(files)}


def test_only_these_keys_are_outside_the_signature():
    """This covers the keys of sections that the files below leave out."""
    sections = {each for root in (Robot, Site, Policy, AdmittedSet) for each in sections_in(root)}
    marked = {
        section.__name__: keys
        for section in sections
        if (keys := {key for key, field in section.model_fields.items() if NOT_SIGNED in field.metadata})
    }
    assert marked == UNSIGNED


def test_no_change_to_the_policy_loosens_a_limit(files, tmp_path):
    signed_walk = walk(files)
    signed_speeds = stated_limits(Policy(), tmp_path)
    paths = set()
    for path, edited in accepted(files, "policy"):
        paths.add(path)
        for limits_now, signed_limits in zip(walk(edited), signed_walk, strict=True):
            assert not list(loosenings(limits_now, signed_limits)), path
            assert limits_now.valid_until_ns <= signed_limits.valid_until_ns, path
        if path.startswith(("policy.terrain", "policy.feet", "policy.carry.bounds")):
            assert np.all(np.less_equal(stated_limits(edited["policy"], tmp_path), signed_speeds)), path
    listed = TIGHTER_WHEN_HIGHER | TIGHTER_WHEN_LOWER | FREE
    assert paths == {path for path in listed if path.startswith("policy")}


@pytest.mark.parametrize("name", ["robot", "site"])
def test_no_change_to_the_robot_or_the_site_loosens_a_limit(files, name):
    signed_walk = walk(files)
    unread = {}
    for path, edited in accepted(files, name):
        key = path.split(".")[1]
        if key in UNSIGNED["Robot"]:
            unread[key] = getattr(edited[name], key)
        elif path not in ("robot.model.file", "robot.controller.files"):
            assert not [
                each for pair in zip(walk(edited), signed_walk, strict=True) for each in loosenings(*pair)
            ], path
    if unread:
        without = files[name].model_copy(update=dict.fromkeys(unread))
        assert [each.speed_bounds for each in walk(files | {name: without})] == [
            each.speed_bounds for each in signed_walk
        ]


def test_no_change_to_the_admitted_set_adds_to_what_is_in_force(files):
    signed_set = in_force(files["robot"], files["site"], files["admitted"])
    assert all(getattr(signed_set, group) for group in GROUPS if group != "attestations")
    for path, edited in accepted(files, "admitted"):
        kept = in_force(files["robot"], files["site"], edited["admitted"])
        assert all(record in signed_set.records for record in kept.records), path
        assert kept.policy_with(Policy()) == Policy() and kept.protected_only in (
            (),
            signed_set.protected_only,
        ), path
