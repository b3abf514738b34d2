import subprocess

import numpy as np
import pytest

from surefoot.design.silicon.design import Design, load_design
from surefoot.design.silicon.golden import arrivals, readout, scene
from surefoot.design.silicon.protocol import Architecture
from surefoot.design.silicon.reference import Action, Vector
from surefoot.design.silicon.simulation import Simulator, same_ticks, simulate
from surefoot.design.silicon.sources import make_sources, vector_text
from surefoot.sim.devices.lidar.photons import expose
from surefoot.sim.devices.lidar.ranging import range_histograms


@pytest.fixture(scope="module")
def reference(needs):
    return make_sources(Design(), seed=1)


def written(sources, folder):
    for name, text in sources.files.items():
        (folder / name).write_text(text)
    return folder


def test_both_architectures_equal_the_reference_on_both_simulators(reference, needs, tmp_path):
    needs(*Simulator.ICARUS.programs, *Simulator.VERILATOR.programs)
    folder = written(reference, tmp_path)
    runs = [simulate(folder, tool, block, reference.expected) for tool in Simulator for block in Architecture]
    assert [run.mismatches for run in runs] == [0] * 4
    assert same_ticks(runs)
    assert all("PASS tick=" in log.read_text() for log in folder.glob("*.log"))
    assert reference.cases[0].stamps >= 4809
    assert max(reference.expected) == 1023


@pytest.mark.parametrize(
    ("receiver", "memory"),
    [
        ({"beams": 1, "bins": 16, "counter_bits": 3}, {"words": 2, "width_bits": 64}),
        ({"beams": 2, "bins": 32, "counter_bits": 8}, {"words": 64, "width_bits": 8}),
        ({"beams": 3, "bins": 17, "counter_bits": 5}, {"words": 11, "width_bits": 27}),
    ],
    ids=["one word", "one lane and a full memory", "a ragged last lane"],
)
def test_other_geometries(receiver, memory, needs, tmp_path):
    needs(*Simulator.ICARUS.programs)
    design = Design(receiver={**receiver, "max_range_m": 4.0}, memory=memory)
    sources = make_sources(design, seed=2)
    folder = written(sources, tmp_path)
    runs = [simulate(folder, Simulator.ICARUS, block, sources.expected) for block in Architecture]
    assert [run.mismatches for run in runs] == [0, 0]
    assert same_ticks(runs)


@pytest.fixture(scope="module")
def small(needs, example):
    return make_sources(load_design(example), seed=3)


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        ("was_one_ahead ?", "1'b0 ?"),
        ("was_two_ahead ?", "1'b0 ?"),
        ("= &lane_count;", "= 1'b0;"),
        ("update_zero ? 0", "1'b0 ? 0"),
        ("found[2] ?", "1'b1 ?"),
    ],
    ids=["no forwarding", "no second forwarding", "counters wrap", "no clear", "reads outside alias"],
)
def test_the_vectors_catch_a_planted_fault(sound, broken, small, needs, tmp_path):
    needs(*Simulator.ICARUS.programs)
    logic = written(small, tmp_path) / "histogram_sram_logic.v"
    assert sound in logic.read_text()
    logic.write_text(logic.read_text().replace(sound, broken))
    assert simulate(tmp_path, Simulator.ICARUS, Architecture.SRAM, small.expected).mismatches > 0
    assert "FAIL tick=" in (tmp_path / "icarus_sram.log").read_text()


def test_a_read_is_answered_five_ticks_later_and_a_clear_takes_350(reference, needs, tmp_path):
    needs(*Simulator.ICARUS.programs)
    vectors = [Vector(Action.READ), Vector(Action.CLEAR), Vector(Action.READ)]
    (written(reference, tmp_path) / "vectors.txt").write_text(vector_text(vectors, [0, 0]))
    run = simulate(tmp_path, Simulator.ICARUS, Architecture.SRAM, [0, 0])
    assert run.answer_ticks == (1 + 350 + 5, 1 + 350 + 2 + 350 + 5)


def test_photons_through_the_block_give_the_ranges_of_the_scene(reference, needs, tmp_path):
    needs(*Simulator.ICARUS.programs)
    receiver, random = Design().receiver, np.random.default_rng(4)
    exposures = [expose(receiver, [surface], 1000.0, random) for surface in scene(receiver)]
    histogram = np.concatenate([exposure.histogram(receiver) for exposure in exposures]).tolist()
    vectors = [*arrivals(exposures), *readout(receiver)]
    (written(reference, tmp_path) / "vectors.txt").write_text(vector_text(vectors, histogram))
    assert simulate(tmp_path, Simulator.ICARUS, Architecture.SRAM, histogram).mismatches == 0

    counts = np.loadtxt(tmp_path / "counts.txt")[:, 1].reshape(15, 70)
    scan = range_histograms(receiver, counts, [exposure.pulses for exposure in exposures]).scan
    truth_m = [surface.range_m if surface.range_m > 2.5 else np.nan for surface in scene(receiver)]
    assert scan.range_m == pytest.approx(truth_m, abs=0.025, nan_ok=True)


def test_the_testbench_alone_fails_with_an_error_code_on_any_line_that_it_cannot_play(small, needs, tmp_path):
    needs(*Simulator.ICARUS.programs)
    written(small, tmp_path)
    subprocess.run(
        ["iverilog", "-DBLOCK=histogram_flops", "testbench.v", "histogram_flops.v"], cwd=tmp_path, check=True
    )

    def played(middle):
        (tmp_path / "vectors.txt").write_text(f"# heading\n1 0 0 0\n2 0 0 1\n{middle}\n2 0 0 1")
        done = subprocess.run(["vvp", "-n", "a.out"], cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, "PASS" in done.stdout, "line 4" in done.stdout

    for sound in ("", "# a note", "2\t0  0 1\r", "2 0 0 1 # read again"):
        assert played(sound) == (0, True, False)
    for unreadable in (
        "oops",
        "2 0 0",
        "2,0,0,1",
        "2 0 0 1 1",
        "2 x 0 1",
        "9 0 0 0",
        "2 0 0 1025",
        "2 8 0 1",
    ):
        assert played(unreadable) == (1, False, True)
    assert played("2 0 0 7") == (1, False, False)
