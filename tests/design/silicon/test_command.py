from dataclasses import replace

import pytest

from surefoot.commands import _silicon
from surefoot.design.silicon import layout, tools
from surefoot.design.silicon.simulation import Simulator

SLOW = ("--skip", "verilator", "synthesis", "layout")


@pytest.fixture(autouse=True)
def few_frames(monkeypatch):
    monkeypatch.setattr(_silicon, "_FRAMES", 10)


def steps(call):
    return {step["name"]: step for step in call.json["steps"]}


def test_the_example_is_simulated_and_synthesised_and_fails_at_too_fast_a_clock(
    surefoot, needs, example, tmp_path
):
    needs("iverilog", "vvp", "yosys", "sta", technology="osu018")
    out = tmp_path / "a folder with spaces"
    hurried = tmp_path / "hurried.yaml"
    hurried.write_text(example.read_text().replace("125.0e+6", "200.0e+6"))
    call = surefoot("silicon", hurried, "--out", out, "--skip", "verilator", "layout", "--json")
    assert (call.code, call.json["verdict"], call.json["same_ticks"]) == (1, "FAIL", True)
    flops, sram = call.json["synthesis"]
    assert 1800 < flops["flip_flops"] < 2000
    assert sram["flip_flops"] < 0.1 * flops["flip_flops"]
    assert sram["cells"] < 0.1 * flops["cells"]
    assert sram["cells"] == (out / "netlist_sram.v").read_text().count(".Y(") + sram["flip_flops"]
    assert 96e-12 * flops["flip_flops"] < flops["cell_area_m2"] < 400e-12 * flops["flip_flops"]
    assert (flops["widest_read_mux"], sram["widest_read_mux"]) == (36, 3)
    # A macro that takes 6 ns cannot keep a 5 ns clock.
    assert -2e-9 < sram["slack_s"] < -1e-9
    assert 0.0 < flops["slack_s"] < 5e-9
    page = (out / "silicon.html").read_text()
    assert "The sram version misses its clock" in page and "RMS error against range" in page
    assert "RMS error against pulse energy" in page

    # The gates that were counted are a working histogram, from an unknown power-up.
    cells = tools.library_of("osu018").with_suffix(".v")
    gates = ["histogram_sram.v", "histogram_macro.v", "netlist_sram.v", str(cells)]
    tools.run(["iverilog", "-DBLOCK=histogram_sram", "testbench.v", *gates], out, "gates.log")
    assert "PASS tick=" in tools.run(["vvp", "-n", "a.out"], out, "gates.log")


def test_without_tools_the_files_are_written_and_each_tool_is_named(surefoot, needs, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(tools, "LIBRARIES", tmp_path)
    call = surefoot("silicon", "--json")
    assert (call.code, call.json["verdict"], call.json["simulations"]) == (3, "UNVERIFIED", [])
    assert {step["status"] for step in call.json["steps"]} == {"NOT_RUN"}
    assert steps(call)["icarus"]["install"] == "sudo apt-get install iverilog"
    assert steps(call)["synthesis"]["install"] == "sudo apt-get install yosys qflow-tech-osu018"
    assert steps(call)["timing"]["install"] == "sudo apt-get install opensta"
    written = {path.name for path in (tmp_path / "surefoot-out" / "silicon").iterdir()}
    assert {"histogram_flops.v", "histogram_sram.v", "testbench.v", "vectors.txt", "silicon.html"} <= written


def test_a_mismatch_exits_1(surefoot, needs, example, monkeypatch):
    needs(*Simulator.ICARUS.programs)
    make_sources = _silicon.make_sources

    def with_a_deaf_macro(design, seed):
        sources = make_sources(design, seed)
        macro = sources.files["histogram_macro.v"].replace("if (write_enable)", "if (0)")
        return replace(sources, files=sources.files | {"histogram_macro.v": macro})

    monkeypatch.setattr(_silicon, "make_sources", with_a_deaf_macro)
    call = surefoot("silicon", example, *SLOW)
    assert call.code == 1
    assert "FAIL  The sram version is wrong on icarus: read 1 gave x" in call.out


def test_a_simulator_that_breaks_down_proves_nothing(surefoot, needs, example, tmp_path, monkeypatch):
    for program in Simulator.ICARUS.programs:
        (tmp_path / program).write_text("#!/bin/sh\necho out of memory; exit 3\n")
        (tmp_path / program).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    call = surefoot("silicon", example, "--out", "out", "--json")
    assert (call.json["verdict"], steps(call)["icarus"]["status"]) == ("UNVERIFIED", "FAILED")
    assert "out of memory" in (tmp_path / "out" / "icarus_flops.log").read_text()


def test_a_tool_that_hangs_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(tools, "TIME_LIMIT_S", 0.1)
    with pytest.raises(tools.ToolError, match="was stopped"):
        tools.run(["sh", "-c", "sleep 60; true"], tmp_path, "sleep.log")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["wide.yaml"], "need 525 words"),
        (["absent.yaml"], "cannot be read"),
        (["--skip", "verilater"], "Did you mean 'verilator'"),
        (["--seed=-1"], "negative"),
    ],
)
def test_a_bad_call_exits_2_and_writes_nothing(words, message, surefoot, tmp_path):
    (tmp_path / "wide.yaml").write_text("receiver: {counter_bits: 16}")
    call = surefoot("silicon", *words)
    assert call.code == 2
    assert message in call.err
    assert not (tmp_path / "surefoot-out").exists()


def test_qflow_routes_the_logic_of_a_small_design(surefoot, needs, tmp_path):
    needs(*layout.PROGRAMS, technology="osu018")
    receiver = "receiver: {beams: 1, bins: 16, counter_bits: 4, max_range_m: 4}"
    (tmp_path / "tiny.yaml").write_text(f"{receiver}\nmemory: {{words: 8, width_bits: 8}}")
    call = surefoot(
        "silicon", "tiny.yaml", "--out", "out", "--json", "--skip", "icarus", "verilator", "synthesis"
    )
    found = call.json["layout"]
    assert (found["reached"], found["failed_routes"]) == ("layout against netlist", 0)
    assert 1e-9 < found["die_area_m2"] < 1e-7
    assert "+ ROUTED" in (tmp_path / "out" / layout.ROUTED).read_text()
