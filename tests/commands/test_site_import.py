"""Expected cells are worked out by hand from the rules of Nav2's map server and filters."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image

from surefoot.commands import site_import
from surefoot.core.map_geometry import shape_of
from surefoot.core.site import load_site

SETTINGS = {
    "resolution": 1.0,
    "origin": [0, 0, 0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.196,
}
ROOM = np.full((6, 8), 254)
SCALE = {"mode": "scale", "occupied_thresh": 1.0, "free_thresh": 0.0}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, pixels=ROOM, suffix="png", dtype=np.uint8, **settings):
    Image.fromarray(np.array(pixels, dtype=dtype)).save(f"{name}.{suffix}")
    Path(f"{name}.yaml").write_text(json.dumps({"image": f"{name}.{suffix}", **SETTINGS, **settings}))
    return f"{name}.yaml"


def imported(*given, **options):
    return load_site(site_import(*given, **options).description)


def columns(regions, count):
    """Which cells of the first row the regions cover."""
    return [column for column in range(count) if shapely.contains_xy(shape_of(regions), column + 0.5, 0.5)]


def geojson(*features):
    listed = [
        {"type": "Feature", "properties": properties, "geometry": shapely.geometry.mapping(shape)}
        for shape, properties in features
    ]
    Path("zones.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": listed}), "utf-8-sig"
    )
    return "zones.geojson"


@pytest.mark.parametrize(
    ("row", "how", "walls", "unmapped"),
    [
        ([0, 89, 90, 205, 206, 255], {}, [0, 1], [2, 3]),
        ([0, 89, 90, 205, 206, 255], {"suffix": "pgm", "mode": "Trinary", "comment": "x"}, [0, 1], [2, 3]),
        ([0, 89, 90, 205, 206, 255], {"free_thresh": 0.25}, [0, 1], [2]),
        ([255, 166, 165, 50, 49, 0], {"negate": True}, [0, 1], [2, 3]),
        ([0, 89, 90, 205, 206, 255], {"mode": "scale"}, [0, 1], []),
        ([100, 99, 101, 255, 1, 0], {"mode": "raw", "negate": 1}, [0], [2, 3]),
        ([0, 89 * 257, 90 * 257, 205 * 257, 206 * 257, 65535], {"dtype": np.uint16}, [0, 1], [2, 3]),
        ([(0, 255), (0, 254), (255, 0), (255, 255)], {}, [0], [1, 2]),
        ([(255, 0, 0), (0, 255, 0), (255, 255, 255)], {}, [0], [1]),
    ],
)
def test_each_pixel_means_what_it_does_to_nav2(row, how, walls, unmapped):
    mapped = imported(saved("map", [row], **how)).map
    assert columns(mapped.walls, len(row)) == walls
    assert columns(mapped.keep_out, len(row)) == unmapped


def test_the_top_left_pixel_of_a_turned_map_and_a_mask_with_its_own_grid():
    pixels = ROOM.copy()
    pixels[0, 0] = 0
    mask = saved("mask", [[0, 254], [254, 254]], resolution=0.5, origin=[7, 21, 0])
    site = imported(saved("map", pixels, origin=[10, 20, math.pi / 2]), keepout=mask)
    assert shape_of(site.map.walls).bounds == pytest.approx((4, 20, 5, 21))
    assert shape_of(site.map.keep_out).bounds == pytest.approx((7, 21.5, 7.5, 22))
    assert shapely.Polygon(site.zones[0].polygon).bounds == pytest.approx((4, 20, 10, 28))
    assert shape_of(site.map.forbidden).distance(shapely.Point(site.start[:2])) > 2


def test_an_unknown_speck_in_open_floor_is_floor_and_one_at_a_wall_is_not():
    pixels = np.full((40, 40), 254)
    pixels[20, 20] = pixels[1, 0] = 205
    pixels[0, 0] = 0
    assert shape_of(imported(saved("map", pixels, resolution=0.05)).map.keep_out).area == pytest.approx(
        0.05**2
    )


@pytest.mark.parametrize(
    ("options", "speeds"),
    [
        ({"full_speed": 2.0}, {1.5: [1], 1.0: [2]}),
        (
            {"speed_type": "absolute", "speed_base": 0.1, "speed_multiplier": 0.01},
            {0.35: [1], 0.6: [2], 1.1: [3]},
        ),
    ],
)
def test_a_speed_mask_follows_nav2s_filter(options, speeds):
    mask = saved("speed", [[254, 191, 127, 0]], **SCALE)
    limits = imported(saved("map"), speed=mask, **options).map.speed_limits
    assert {limit.speed_mps: columns([limit], 4) for limit in limits} == speeds


def test_zones_as_a_gis_exports_them():
    ring = shapely.box(0, 0, 5, 6).difference(shapely.box(1, 1, 2, 2))
    zones = geojson(
        (shapely.MultiPolygon([ring]), {"Name": "yard", "ground": None, "fid": 1, "conditions": "dry, wet"}),
        (
            shapely.force_3d(shapely.box(5, 0, 8, 6, ccw=False)),
            {"name": "drive", "ground": "gravel", "indoor": 0},
        ),
        (shapely.box(6, 0, 9, 1), {"name": "hedge", "subzone_of": "drive"}),
    )
    warnings = []
    *yard, drive = imported(saved("map"), zones=zones, indoor=True, warn=warnings.append).zones
    assert shapely.union_all([shapely.Polygon(zone.polygon) for zone in yard]).equals(ring)
    assert {(zone.ground, zone.conditions, zone.indoor) for zone in yard} == {("PAVED", ("DRY", "WET"), True)}
    assert (drive.ground, drive.indoor, drive.subzones[0].shaded) == ("GRAVEL", False, True)
    assert shapely.Polygon(drive.subzones[0].polygon).equals(shapely.box(6, 0, 8, 1))
    assert "ignored: fid" in warnings[0]


def without_picture(path):
    Path(path).with_suffix(".png").unlink()
    return path


def cut_short(path):
    picture = Path(path).with_suffix(".pgm")
    picture.write_bytes(picture.read_bytes()[:-9])
    return path


def with_zone(shape, **properties):
    return [saved("map"), "--zones", geojson((shape, properties))]


BOW_TIE = shapely.Polygon([(0, 0), (4, 4), (4, 0), (0, 4)])
BAD = {
    "map.png does not exist": lambda: [without_picture(saved("map"))],
    "not a whole picture": lambda: [cut_short(saved("map", suffix="pgm"))],
    "Give the YAML file": lambda: [saved("map").replace("yaml", "png")],
    "resolution of 0 ": lambda: [saved("map", resolution=0)],
    "resolution of 5 ": lambda: [saved("map", resolution=5)],
    "resolution: 'fine'": lambda: [saved("map", resolution="fine")],
    "in radians": lambda: [saved("map", origin=[0, 0, 90])],
    "not under occupied_thresh": lambda: [saved("map", free_thresh=0.7)],
    "no free cell": lambda: [saved("map", negate=1)],
    "wholly outside": lambda: [saved("map"), "--keepout", saved("mask", origin=[50, 0, 0])],
    "leave no floor": lambda: [saved("map"), "--keepout", saved("mask", negate=1)],
    "limit of -50%": lambda: [saved("map"), "--speed", saved("s", [[127]], **SCALE), "--speed-base", 0],
    "no usual scale": lambda: [saved("map"), "--speed-type", "absolute"],
    "in no zone": lambda: [saved("map"), "--start", 9, 1, 0],
    "(dock): the polygon crosses itself": lambda: with_zone(BOW_TIE, name="dock"),
    "longitude and latitude": lambda: with_zone(shapely.box(4.8901, 52.37, 4.8907, 52.3704)),
    "lies outside the map": lambda: with_zone(shapely.box(628000, 5803000, 628030, 5803020)),
    "is a LineString": lambda: with_zone(shapely.LineString([(0, 0), (1, 1)])),
    "'TARMAC' does not fit": lambda: with_zone(shapely.box(0, 0, 4, 4), ground="tarmac"),
    "there is no zone 'dock'": lambda: with_zone(shapely.box(0, 0, 4, 4), subzone_of="dock"),
    "not valid JSON": lambda: [saved("map"), "--zones", "map.png"],
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_input_is_named_and_nothing_is_written(surefoot, cause):
    call = surefoot("site", "import", *BAD[cause](), "--key", "new.key")
    assert (call.code, cause in call.err) == (2, True), call.err
    assert not Path("surefoot-out").exists()
    assert not Path("new.key").exists()


def test_nothing_is_overwritten(surefoot):
    source = Path(saved("map"))
    before = source.read_text()
    assert surefoot("site", "import", source, "--out", ".", "--force").code == 2
    assert source.read_text() == before
    draft = Path(surefoot("site", "import", source, "--json").json["description"])
    draft.write_text("# my edits")
    assert surefoot("site", "import", source).code == 2
    assert draft.read_text() == "# my edits"


@pytest.mark.parametrize(
    ("name", "wall_m2", "forbidden", "open", "slow", "slow_mps"),
    [
        ("depot", 5947 * 0.05**2, (17.2, 9.0), (5.0, 8.0), (16.8, 4.3), 0.5),
        ("warehouse", 30951 * 0.03**2, (0.0, 0.0), (0.0, 6.0), (-2.9, 0.0), 0.8),
    ],
)
def test_nav2s_own_maps_import_and_are_signed(surefoot, data, name, wall_m2, forbidden, open, slow, slow_mps):
    files = [data / "nav2-maps" / f"{name}{part}.yaml" for part in ("", "_keepout", "_speed")]
    words = (files[0], "--keepout", files[1], "--speed", files[2], "--key", "me.key", "--json")
    draft = surefoot("site", "import", *words).json
    assert draft["walls_m2"] == pytest.approx(wall_m2)
    assert Image.open(draft["picture"]).width > 1000
    proposed = surefoot("changeset", "propose", draft["description"], "--reason", "new", "--json").json
    assert max(len(each["after"]) for each in proposed["differences"]) < 200
    assert surefoot("changeset", "sign", proposed["file"], "--key", "me.key").code == 0
    applied = surefoot("changeset", "apply", proposed["file"], "--site", draft["description"], "--json").json
    site = load_site(applied["site_file"])
    assert site.sha256 == load_site(draft["description"]).sha256
    assert shapely.contains_xy(shape_of(site.map.keep_out), *forbidden)
    assert not shapely.contains_xy(shape_of(site.map.forbidden), *open)
    speeds = [
        each.speed_mps for each in site.map.speed_limits if shapely.contains_xy(shape_of([each]), *slow)
    ]
    assert speeds == [slow_mps]
