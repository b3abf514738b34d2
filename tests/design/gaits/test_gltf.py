import json
import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from surefoot.autonomy.walking.baked import load_gaits
from surefoot.core.robot import load_robot
from surefoot.design.gaits.gltf import glb
from surefoot.guard.physics.model.body import Body


@pytest.fixture(scope="module")
def asset():
    raw = glb(Body(load_robot("greeter"), 3.71), load_gaits("greeter"))
    magic, version, length, size = struct.unpack("<4sIII", raw[:16])
    assert (magic, version, length) == (b"glTF", 2, len(raw))
    document = json.loads(raw[20 : 20 + size])

    def read(index):
        accessor = document["accessors"][index]
        view = document["bufferViews"][accessor["bufferView"]]
        values = np.frombuffer(raw, "<f4", view["byteLength"] // 4, 28 + size + view["byteOffset"])
        return values.reshape(accessor["count"], -1).astype(float)

    return document, read


def vertices(asset, animation, key):
    """By link, in glTF's world."""
    document, read = asset
    nodes, found = [dict(node) for node in document["nodes"]], {}
    for channel in animation["channels"]:
        target = channel["target"]
        nodes[target["node"]][target["path"]] = read(animation["samplers"][channel["sampler"]]["output"])[key]

    def visit(node, place, turn):
        place = place + turn.apply(node.get("translation", (0, 0, 0)))
        turn = turn * Rotation.from_quat(node["rotation"])
        if "mesh" in node:
            corners = document["meshes"][node["mesh"]]["primitives"][0]["attributes"]["POSITION"]
            found[node["name"]] = place + turn.apply(read(corners))
        for child in node.get("children", ()):
            visit(nodes[child], place, turn)

    visit(nodes[0], np.zeros(3), Rotation.identity())
    return found


def test_the_robot_walks_on_the_floor_with_y_up_and_z_forward(asset):
    walk = next(each for each in asset[0]["animations"] if each["name"] == "walk")
    for key in range(0, 64, 8):
        links = vertices(asset, walk, key)
        assert np.vstack(list(links.values()))[:, 1].min() == pytest.approx(0.0, abs=0.003)
        assert 1.5 < links["head"][:, 1].max() < 1.65
    landing = vertices(asset, walk, 0)
    ahead = landing["left_foot"].mean(axis=0) - landing["right_foot"].mean(axis=0)
    assert ahead[2] == pytest.approx(walk["extras"]["speed_mps"] * 0.7, abs=0.03)
    assert ahead[0] > 0.1


def test_every_animation_ends_where_it_begins(asset):
    document, read = asset
    assert [each["name"] for each in document["animations"]] == ["idle", "walk", "turn_left", "turn_right"]
    for sampler in (sampler for each in document["animations"] for sampler in each["samplers"]):
        assert read(sampler["output"])[-1] == pytest.approx(read(sampler["output"])[0])
