import json
from pathlib import Path

from surefoot import Guard
from surefoot.live.memory import Memory, usual_file


def test_the_usual_file_is_the_same_from_any_folder_and_apart_for_each_robot_site_and_clock(
    tmp_path, monkeypatch, state_home
):
    first = usual_file("porter", "yard", False)
    monkeypatch.chdir(tmp_path)
    assert usual_file("porter", "yard", False) == first
    keys = [("porter", "yard", True), ("a@b", "c", False), ("a", "b@c", False), ("../../x", "/y", False)]
    others = {usual_file(*each) for each in keys}
    assert len(others | {first}) == 5 and {each.parent for each in others} == {state_home / "surefoot"}


def test_a_walk_that_the_first_release_kept_under_out_is_taken_over_once(tmp_path):
    earlier = Path(tmp_path / "live-state.json")
    snapshots = [Guard("porter", "yard").snapshot() | {"pose": [x, 0, 0]} for x in (1, 2)]
    for snapshot in snapshots:
        earlier.write_text(json.dumps({"version": 1, "robot": "porter", "site": "yard", "guard": snapshot}))
        with Memory(usual_file("porter", "yard", False), "porter", "yard") as memory:
            memory.adopt(earlier)
            assert memory.recall()["pose"] == [1, 0, 0]
