import numpy as np
import pytest

from bench import _recordings as made
from surefoot.logs.mapping.alignment import aligned
from surefoot.logs.mapping.clock import in_order
from surefoot.logs.mapping.log import open_log
from surefoot.logs.mapping.problems import Problems
from surefoot.logs.mapping.samples import MappedSamples, joined

MS = 1_000_000


def pieces(t_ms, size, name="a"):
    t = np.asarray(t_ms)
    whole = MappedSamples(t * MS, {name: t.astype(float)}, np.zeros(len(t), bool))
    return [whole.rows(slice(start, start + size)) for start in range(0, len(t), size)]


STEADY = np.arange(1000)
CASES = {
    "steady": (STEADY, STEADY, [], []),
    "gap": (np.r_[0:400, 600:1000], np.r_[0:400, 600:1000], [400], ["gap"]),
    "swapped across pieces": (np.r_[0:299, 300, 299, 301:1000], STEADY, [], ["out_of_order"]),
    "one row late": (np.r_[0:280, 281:320, 280, 320:1000], STEADY, [], ["out_of_order"]),
    "repeated": (np.r_[0:300, 299:1000], STEADY, [], ["repeated_time"]),
    "restarted": (np.r_[0:500, 0:500], np.r_[0:500, 0:500], [500], ["time_jump"]),
    "restarted between pieces": (np.r_[0:300, 0:700], np.r_[0:300, 0:700], [300], ["time_jump"]),
}


@pytest.mark.parametrize("size", [100, 300, 5000])
@pytest.mark.parametrize("case", CASES)
def test_order_does_not_depend_on_how_the_rows_were_cut(case, size):
    given, expected, breaks, kinds = CASES[case]
    problems = Problems()
    rows = joined(list(in_order(pieces(given, size), "s", problems)))
    assert rows["a"].tolist() == expected.tolist()
    assert np.flatnonzero(rows.breaks).tolist() == breaks
    assert [problem.kind for problem in problems] == kinds


def test_a_slower_stream_is_interpolated_but_never_across_its_gap():
    slow = np.r_[100:4000:10, 4500:9001:10]
    rows = joined(
        list(aligned(pieces(np.arange(10_000), 700), "a", [(["b"], iter(pieces(slow, 90, "b")))], True))
    )
    known = np.r_[100:3991, 4500:9001]
    assert np.flatnonzero(~np.isnan(rows["b"])).tolist() == known.tolist()
    assert rows["b"][known] == pytest.approx(known)


def test_a_quaternion_that_changes_sign_is_not_interpolated_through_zero(tmp_path):
    lines = [f"{i / 100},1," + (f"{(-1) ** (i // 2)},0,0,0" if i % 2 == 0 else ",,,") for i in range(21)]
    (tmp_path / "a.csv").write_text("\n".join(["t,fz,qw,qx,qy,qz", *lines]))
    assert np.abs(open_log(tmp_path / "a.csv").read(["fz", *made.QUATERNION])["qw"]).tolist() == [1] * 21


def feet(tmp_path, left_ns, right_ns):
    walk = made.walk(1, 100)
    rows = [*made.wrench_messages(walk, "/l_foot/ft", "left_", left_ns)]
    rows += made.wrench_messages(walk, "/RightFootWrench", "right_", right_ns)
    log = open_log(made.write_bag(tmp_path / "bag", rows))
    rows = log.read(["left_fz", "right_fz"])
    assert rows["right_fz"] == pytest.approx(walk["right_fz"])
    return int(rows.t_ns[0]), [problem.kind for problem in log.problems]


def test_simulated_time_is_kept_where_all_headers_share_it(tmp_path):
    assert feet(tmp_path, 10**9, 10**9) == (10**9, [])


def test_a_clock_that_is_hours_away_gives_way_to_the_recorder(tmp_path):
    assert feet(tmp_path, made.START_NS, made.START_NS - 5 * 3600 * 10**9) == (
        made.START_NS,
        ["clock_offset"],
    )


def test_zero_stamps_give_way_to_the_recorder(tmp_path):
    assert feet(tmp_path, made.START_NS, 0) == (made.START_NS, ["no_stamps"])
