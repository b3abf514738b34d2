import gzip

import numpy as np
import pytest

from bench import _recordings as made
from surefoot.core.errors import InputError
from surefoot.logs.mapping.log import open_log

PLAIN = "t,left_fz,left_z\n0.00,1200.5,-0.01\n0.01,-3.25,0.02\n0.02,7.0,0.5\n"
HEADER, BODY = PLAIN.split("\n", 1)
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")
SAVED = {
    "windows": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": PLAIN.replace("\n", "\r").encode(),
    "utf-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": PLAIN.encode("utf-16-le"),
    "cp1252 title": f"Messung bei 20 °C\n\n{EUROPEAN}".encode("cp1252"),
    "thousands": EUROPEAN.replace("1200", "1.200").encode(),
    "spaces and decimal commas": EUROPEAN.replace(";", "   ").encode(),
    "quoted decimal commas": "\n".join(
        '"' + row.replace(";", '","') + '"' for row in EUROPEAN.split()
    ).encode(),
    "declared separator": f"sep=|\n{PLAIN.replace(',', '|')}".encode(),
    "numpy header": f"# {PLAIN}".replace(",", " ").encode(),
    "title with a number": f"Rate,100,Hz\n,,\n{PLAIN},,\n".encode(),
    "unit row": b"T,Left_Fz,LEFT_Z\nms,kN,mm\n0,1.2005,-10\n10,-0.00325,20\n20,0.007,500",
    "units in the header": b"t (ms),Left Fz [kN],left_z / mm\n0,1.2005,-10\n10,-0.00325,20\n20,0.007,500\n",
    "a column of notes": PLAIN.replace("\n", ',"a, b"\n').encode(),
    "trailing separators": f"{HEADER}\n{BODY.replace(chr(10), ',' + chr(10))}".encode(),
    "header again": PLAIN.replace("0.02,7", f"{HEADER}\n# paused\n0.02,7").encode(),
    "descending": "\n".join([HEADER, *BODY.split()[::-1]]).encode(),
    "dates": PLAIN.replace("\n0.", "\n1970-01-01T00:00:00.").encode(),
    "gzip": gzip.compress(PLAIN.encode()),
}


def read(tmp_path, content):
    (tmp_path / "log.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    log = open_log(tmp_path / "log.csv")
    return log, log.read(sorted(log.columns))


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, way):
    _, rows = read(tmp_path, SAVED[way])
    assert rows.t_ns.tolist() == [0, 10_000_000, 20_000_000]
    assert rows["left_fz"] == pytest.approx([1200.5, -3.25, 7])
    assert rows["left_z"] == pytest.approx([-0.01, 0.02, 0.5])


@pytest.mark.parametrize(
    ("content", "place", "cause"),
    [
        ("", None, "empty"),
        (HEADER, "line 1", "no rows"),
        (PLAIN.replace("-3.25", "oops"), "line 3, column 'left_fz'", "'oops' is not a number"),
        (PLAIN.replace("1200.5", "1_200"), "line 2, column 'left_fz'", "not a number"),
        (PLAIN.replace("0.00,1200.5,-0.01", "one,two,three"), "line 2, column 't'", "not a number"),
        (PLAIN.replace("-3.25", "-3,25"), "line 3", "4 cells"),
        ('t,left_fz\n0,"1,234"\n1,999\n', "line 2, column 'left_fz'", "not a number"),
        (PLAIN[:-5], "line 4", "2 cells"),
        (EUROPEAN.replace("7,0", "7.000"), "line 4, column 'left_fz'", "not a number"),
        (PLAIN.replace("left_z", "Left_Fz"), "line 1", "both called"),
        (PLAIN.replace("left_z", "left_z [V]"), "column 'left_z'", "not a unit of length"),
        (PLAIN + "1" * 2**21, "line 5", "limit of 1 MiB"),
        (b"\x00\x01\x02\x03\xff" * 50, None, "not in a format"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_table_is_refused_with_its_place(tmp_path, content, place, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path, content)
    assert (refusal.value.file, refusal.value.place) == (str(tmp_path / "log.csv"), place)


@pytest.fixture(scope="module")
def long_walk(tmp_path_factory):
    walk = made.walk(80)
    return walk, made.write_table(tmp_path_factory.mktemp("long") / "walk.csv", walk).read_text()


@pytest.mark.parametrize("separator", [",", ";", " "])
def test_a_long_table_comes_in_pieces_and_loses_nothing(tmp_path, long_walk, separator):
    walk, text = long_walk
    text = text.replace(",", separator)
    log, rows = read(tmp_path, text.replace(".", ",") if separator == ";" else text)
    assert len(list(log.chunks(["left_fz"]))) > 1
    assert np.array_equal(rows["right_z"], walk["right_z"])
    assert not log.problems


def test_text_deep_in_a_long_table_is_found(tmp_path, long_walk):
    lines = long_walk[1].split("\n")
    lines[15_000] = "late" + lines[15_000]
    with pytest.raises(InputError, match="line 15001, column 't'"):
        read(tmp_path, "\n".join(lines))


def test_a_long_table_that_is_cut_reads_to_its_last_whole_row(tmp_path, long_walk):
    log, rows = read(tmp_path, long_walk[1][:-100])
    assert len(rows) == 15_999
    assert [problem.kind for problem in log.problems] == ["truncated"]


def test_nanoseconds_keep_every_digit(tmp_path):
    _, rows = read(tmp_path, "t_ns,left_fz\n1700000000000000001,1\n1700000000000000003,2\n")
    assert rows.t_ns.tolist() == [1700000000000000001, 1700000000000000003]


def test_a_packed_file_may_not_unpack_without_bound(tmp_path, monkeypatch):
    monkeypatch.setattr("surefoot.logs.mapping.ceilings.UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacked size is over the limit of 1 MiB"):
        read(tmp_path, gzip.compress(b"1,2\n" * 2**19))


@pytest.mark.parametrize(
    ("head", "second_row"),
    [
        ("t,left_fz,left_z,left_tx\nmsec,lbs,inches,in-lb", (0.01, 2 * 4.44822, 3 * 0.0254, 4 * 0.112985)),
        ("Time,left_fz,left_z,left_tx\nms,kilonewtons,centimetres,N-m", (0.01, 2000, 0.03, 4)),
        ("t,left_fz,left_z,left_tx\nTime,Force,Height,Moment\nms,kg,mm,Nmm", (0.01, 19.6133, 0.003, 0.004)),
        ("t,left_fz,left_z,left_tx\nUnits,kN,n/a,-", (10, 2000, 3, 4)),
        ("t,left_fz,left_z,left_tx,a,b,c,d,e\nms,kN,mm,Nm,degC,V,%,A,kPa", (0.01, 2000, 0.003, 4)),
        (
            "LabVIEW Measurement,\nWriter_Version,2\n***End_of_Header***,\n\nChannels,3,,,\nSamples,9,9,9,\n"
            "Y_Unit_Label,kN,mm,Newton Meters,\nX_Dimension,Time,Time,Time,\nX0,0.0E+0,0.0E+0,0.0E+0,\n"
            "Delta_X,10,10,10,\n***End_of_Header***,,,,\nX_Value,left_fz,left_z,left_tx,Comment",
            (10, 2000, 0.003, 4),
        ),
    ],
    ids=["imperial", "in words", "under descriptions", "labelled", "among other units", "lvm"],
)
@pytest.mark.parametrize("separator", ",\t")
def test_a_row_of_units_is_used(tmp_path, head, second_row, separator):
    rest = ",5,6,7,8,9" * ("kPa" in head)
    text = head + "".join(f"\n{10 * row},2,3,4{rest}" for row in range(9))
    (tmp_path / "log.txt").write_text(text.replace(",", separator) + "\n")
    rows = open_log(tmp_path / "log.txt").read(names := ["left_fz", "left_z", "left_tx"])
    assert len(rows) == 9 and (rows.t_ns[1] / 1e9, *rows.stack(names)[1]) == pytest.approx(
        second_row, rel=1e-5
    )
