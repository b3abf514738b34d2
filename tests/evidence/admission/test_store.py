import sqlite3
from contextlib import closing

import pytest

from bench._stores import kill_mid_write, write_together
from bench.admission import changed_bytes
from surefoot.core.errors import InputError, RefusedError
from surefoot.evidence.store.history import history_of
from surefoot.evidence.store.store import opened

forks = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def tamper(path, *statements):
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in statements:
            connection.execute(statement)


def test_a_record_comes_back_as_it_went_in_and_is_kept_once(depot):
    depot.record(*depot.trials.values())
    depot.record(depot.trials["walk"])
    assert [record.trial for record in depot.history().records.values()] == list(depot.trials.values())


@pytest.mark.parametrize("statement", ["UPDATE entries SET kind = 'x'", "DELETE FROM entries"])
def test_the_database_itself_refuses_to_change(depot, statement):
    depot.record(depot.trials["walk"])
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        tamper(depot.store, statement)


def test_an_entry_taken_from_the_middle_is_found(depot):
    depot.record(*depot.trials.values())
    tamper(depot.store, "DROP TRIGGER no_delete", "DELETE FROM entries WHERE number = 3")
    with pytest.raises(RefusedError, match="entry 3"):
        depot.history()


def test_every_changed_byte_of_a_record_or_a_change_set_is_refused(tmp_path):
    results = list(changed_bytes(tmp_path))
    assert len(results) > 1000 and set(results) == {("record", True), ("change set", True)}


def test_a_failed_block_keeps_nothing(depot):
    depot.record(depot.trials["walk"])
    with pytest.raises(KeyError), opened(depot.store, write=True) as store:
        store.append("record", {})
        raise KeyError
    assert len(depot.history().items) == 1


@forks
def test_kills_in_the_middle_of_a_write_lose_nothing_acknowledged(tmp_path):
    tally = kill_mid_write(tmp_path / "store", 10, seed=0)
    assert tally["acknowledged"] >= 10 and tally["lost"] == tally["torn"] == 0


@forks
def test_two_writers_at_once_lose_nothing(tmp_path):
    acknowledged, stored = write_together(tmp_path / "store", 2, 15)
    assert len(acknowledged) == 30 and sorted(stored) == sorted(2 * acknowledged)


def test_what_is_not_a_store_of_this_version_is_left_alone(depot, tmp_path):
    depot.record(depot.trials["walk"])
    tamper(depot.store, "PRAGMA user_version = 2")
    tamper(tmp_path / "bag.db3", "CREATE TABLE topics (name)")
    (tmp_path / "notes").write_text("Not a database at all. " * 20)
    for name, words in (
        (depot.store.name, "version 2"),
        ("bag.db3", "another program"),
        ("notes", "not a database"),
    ):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=words), history_of(tmp_path / name, create=True):
            pass
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(InputError, match="no evidence store"), history_of(tmp_path / "missing"):
        pass
    assert not (tmp_path / "missing").exists()
