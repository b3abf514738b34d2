"""What a change set changes, for those who are asked to sign it."""

import json
from collections.abc import Iterator
from typing import Any

from surefoot.core.evidence.bring_up_results import Difference
from surefoot.core.files.description import validate
from surefoot.core.files.digest import SHORT, digest
from surefoot.core.files.values import in_full, over_signed
from surefoot.core.policy import Policy
from surefoot.core.site_map import Cells
from surefoot.evidence.store.entries import ChangeSet
from surefoot.evidence.store.history import History

EXPIRES = "expires"


def differences(history: History, change_set: ChangeSet) -> list[Difference]:
    """Against the state that it was proposed on, or else the one in force."""
    change = change_set.change
    applied = history.change_sets.get(change.site, [])
    before = next((each for each in applied if each.change.id == change.parent), None)
    before = before or (history.current(change.site) if change.parent else None)
    old = _policy(before) | (_flat(history, before) if before else {})
    new = _policy(change_set) | _flat(history, change_set)
    found = [
        Difference(name, old.get(name), new.get(name)) for name in new | old if old.get(name) != new.get(name)
    ]
    return found + [Difference(f"attestation issue of {zone}", "open", "closed") for zone in change.resolves]


def _policy(change_set: ChangeSet | None) -> dict[str, str]:
    """In full. The defaults stand where none is signed, so a first change set shows how it departs from them."""
    values = change_set.change.policy if change_set else None
    policy = (
        Policy() if values is None else validate(Policy, over_signed(Policy(), values), "the signed policy")
    )
    return dict(_leaves(in_full(policy), "policy"))


def _flat(history: History, change_set: ChangeSet) -> dict[str, str]:
    change = change_set.change
    site = change_set.site.model_dump(mode="json", exclude={"version", "start", "change_set"})
    flat = dict(_leaves({**site, "start": change.start}, "site"))
    flat |= dict(_leaves(change.robots, "robot"))
    if change.expires:
        flat[EXPIRES] = f"{change.expires:%Y-%m-%d %H:%M} UTC"
    for name in change_set.change.records:
        if record := history.records.get(name):
            key = ", ".join(str(value) for field, value in record.key if field in _SHOWN and value)
            subject = f"{record.scope} for {key}, {record.trial.origin}"
            subject += f", {name[:SHORT]}" if subject in flat else ""
            flat[subject] = f"{record.result} [{name[:SHORT]}]"
        else:
            flat[f"record {name[:SHORT]}"] = "not in this store"
    return flat


_SHOWN = ("robot", "sole_material", "controller")


def _leaves(node: Any, path: str) -> Iterator[tuple[str, str]]:
    """Items of a list go by their names where those differ. Order matters too, so it is listed."""
    names = [item.get("name") for item in node if isinstance(item, dict)] if isinstance(node, list) else []
    if names and all(names) and len(set(names)) == len(node):
        yield path, ", ".join(map(str, names))
        for item in node:
            yield from _leaves({key: item[key] for key in item if key != "name"}, f"{path}.{item['name']}")
    elif isinstance(node, dict) and "bits" in node:
        cells = Cells.model_validate(node)
        area_m2 = cells.marked().sum() * cells.resolution_m**2
        yield (
            path,
            f"{area_m2:.2f} m² of {cells.resolution_m:g} m cells from {cells.origin} [{digest(node)[:SHORT]}]",
        )
    elif isinstance(node, dict) and node:
        for key, item in node.items():
            yield from _leaves(item, f"{path}.{key}")
    elif node not in (None, []):
        yield path, node if isinstance(node, str) else json.dumps(node)
