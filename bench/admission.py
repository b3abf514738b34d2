"""The gates and the evidence store: missing records, changed bytes, kills and rival writers."""

import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bench._stores import kill_mid_write, write_together
from surefoot.commands.bring_up._changeset import changeset_keygen, changeset_propose, changeset_sign
from surefoot.core.errors import RefusedError
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.evidence.key import key_of
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.evidence.store.exchange import read_change_set
from surefoot.evidence.store.history import history_of
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.record import Record, now
from surefoot.guard.gates.scope import kind_of, scopes_of


def removals():
    """Each record of the built-in set is taken out in turn. Yields it, and whether its lack was refused by name."""
    robot, site, admitted = load_robot("porter"), load_site("yard"), load_admitted("yard")
    cases = [Case.tried(scope, outdoor=True) for walk in admitted.walks for scope in scopes_of(walk)]
    for record in admitted.records:
        rest = [each for each in admitted.records if each is not record]
        scope = replace(scopes_of(record)[0], speed_mps=0.0)
        if any(other.covers(scope) for each in rest for other in scopes_of(each)):
            continue  # Another record goes as far, if more slowly, so this one is not required.
        gates = Gates(robot, site, admitted.holding(rest))
        lacking = [need for case in cases for need in gates.missing(case)]
        lacking += gates.missing_for_release(max(each.mass_kg for each in admitted.checks if each.released))
        yield record, lacking


def _flips(data):
    for index in range(len(data)):
        yield data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


def _refuses(read):
    try:
        read()
    except RefusedError:
        return True
    return False


def changed_bytes(folder):
    """Every byte of a stored record, and of a signed change set, changed in turn. Yields whether each is refused."""
    store, site, admitted = folder / "evidence.sqlite", folder / "site.yaml", load_admitted("yard")
    key = changeset_keygen(folder / "signer.key")
    trust = f"trust: {{signers: [{{name: safety, key: '{key.public_key}'}}]}}"
    site.write_text(
        f"name: yard\ngravity_mps2: 9.81\nstopping_budget_m: 0.8\nstopping_time_s: 1.5\n{trust}\n"
    )
    trial, own = admitted.friction[0], key_of(load_robot("porter"), load_site(site))
    with history_of(store, create=True) as history:
        history.add(Record(key=own.of(kind_of(trial)), trial=trial, made=now()))
    file = changeset_sign(
        changeset_propose(site, reason="First.", store=store, out=folder).file, key=key.file
    ).file
    for damaged in _flips(file.read_bytes()):
        file.write_bytes(damaged)
        yield "change set", _refuses(lambda: read_change_set(file))

    def read_store():
        with history_of(store):
            pass

    with closing(sqlite3.connect(store)) as connection:
        entry = "".join(connection.execute("SELECT kind, body, hash FROM entries").fetchone()).encode()
    before, _, after = store.read_bytes().partition(entry)
    assert before and len(before) + len(entry) + len(after) == store.stat().st_size
    for damaged in _flips(entry):
        store.write_bytes(before + damaged + after)
        yield "record", _refuses(read_store)


def main():
    named = [any(scopes_of(record)[0].covers(need) for need in lacking) for record, lacking in removals()]
    print(f"One required record removed: refused and named in {sum(named)} of {len(named)} (target: all)")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        results = list(changed_bytes(folder))
        for kind in ("record", "change set"):
            found = [refused for what, refused in results if what == kind]
            print(f"One changed byte of a {kind}: refused in {sum(found)} of {len(found)} (target: all)")
        tally = kill_mid_write(folder / "killed.sqlite", 100, seed=1)
        print(
            "{mid_write} kills in the middle of a write ({kills} in all): the store opened each time, with {lost} of "
            "{acknowledged} acknowledged writes lost and {torn} torn (target 0 and 0)".format(**tally)
        )
        acknowledged, names = write_together(folder / "shared.sqlite", 2, 100)
        lost = len(set(acknowledged) - set(names))
        print(f"Two writers at once: {len(acknowledged)} of 200 writes acknowledged, {lost} lost (target 0)")
