import sys
import urllib.request

import numpy as np
import psutil
import pytest

from surefoot.commands import simulate
from surefoot.core.records.position import SitePosition
from surefoot.logs.run.reader import RunLog
from surefoot.report.view import player
from surefoot.report.view.playback import LogPlayback

pytestmark = pytest.mark.xdist_group("view")

SCENARIO = """
robot: porter
speed: 0.5
time_limit: 1.2
course: [{length: 1, ground: PAVED}, {length: 1, ground: SAND, steps: {rise: 0.1}}]
payload: {truth: {mass: 4}}
people: [{start: [3, 1], route: [{to: [3, -4]}]}]
"""


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("view")
    (folder / "short.yaml").write_text(SCENARIO)
    return simulate(folder / "short.yaml", out=folder).log


def nodes(server, shown, title):
    prefix = f"{shown.nodes[title].name}/"
    handles = server.scene._handle_from_node_name
    return {name.removeprefix(prefix): node for name, node in handles.items() if name.startswith(prefix)}


def test_the_scene_shows_what_the_log_holds_and_is_served_to_this_machine_alone(log):
    run = RunLog(log)
    playback = LogPlayback(run)
    with player.serving() as server:
        shown = player.Player(server, playback)
        shown.show(playback.end_ns)
        robot, limits = nodes(server, shown, "Robot"), run.limits()[-1]
        assert robot["1"].position == pytest.approx(run.true_base()[-1].position_m, abs=1e-3)
        assert robot["left_sole"].position[2] == pytest.approx(0.0, abs=0.005)
        assert robot["left_sole"].points[:, 0, :2] == pytest.approx(np.array(limits.cop_left), abs=1e-3)
        regions = nodes(server, shown, "Footholds")["regions"].points
        assert len(regions) == sum(len(foothold.polygon) for foothold in limits.footholds)
        assert nodes(server, shown, "Load")["box"].position == pytest.approx(
            run.truth("LoadState")[-1][1]["position_m"], abs=1e-3
        )
        assert max(
            node.vertices[:, 2].max() for node in nodes(server, shown, "Ground").values()
        ) == pytest.approx(0.1)
        person = nodes(server, shown, "People")["0"]
        assert person.position[1] < 0.5
        shown.show(playback.start_ns)
        assert person.position[:2].tolist() == [3.0, 1.0]

        port = server.get_port()
        own = psutil.Process().net_connections()
        assert {each.laddr.ip for each in own if each.status == "LISTEN" and each.laddr.port == port} == {
            "127.0.0.1"
        }
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert direct.open(f"http://127.0.0.1:{port}").status == 200


def test_a_log_without_truth_plays_the_estimate_on_its_zones(log, monkeypatch):
    run = RunLog(log)
    for name in ("true_base", "true_joints", "truth"):
        monkeypatch.setattr(run, name, lambda *_: [])
    run.header.metadata.clear()
    playback = LogPlayback(run)
    with player.serving() as server:
        shown = player.Player(server, playback)
        shown.show(playback.end_ns)
        state, (_, position) = run.states()[-1], run.findings(SitePosition)[-1]
        on_site = (*position.locate(state)[:2], state.position_m[2] + position.offset_m[2])
        assert nodes(server, shown, "Robot")["1"].position == pytest.approx(on_site, abs=1e-3)
        assert set(nodes(server, shown, "Ground")) == {"0", "1", "grid"}
        assert nodes(server, shown, "People")["tracks"].visible


def test_the_command_writes_one_page(log, surefoot):
    call = surefoot("view", log, "--start", 0.5, "--end", 99, "--json")
    assert (call.code, call.json["start_s"], call.json["end_s"]) == (0, 0.5, pytest.approx(1.2, abs=0.05))
    with open(call.json["page"], encoding="utf-8") as page:
        assert "__VISER_EMBED_DATA__" in page.read()


def test_what_cannot_be_played_exits_2(log, surefoot, monkeypatch):
    assert "between 0 and" in surefoot("view", log, "--start", 50).err
    assert surefoot("view", log.with_name("short.yaml")).code == 2
    monkeypatch.setitem(sys.modules, "viser", None)
    call = surefoot("view", log)
    assert call.code == 2 and "surefoot[view]" in call.err
