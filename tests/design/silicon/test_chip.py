"""The chip's files, on a floor plan small enough to work out by hand. `make bench PART=silicon` builds the real one."""

import pytest

from surefoot.design.silicon.chip import floorplan
from surefoot.design.silicon.chip.stubs import with_stubs
from surefoot.design.silicon.design import Design

PLACED = """DESIGN logic ;
DIEAREA ( 0 0 ) ( 10000 5000 ) ;
TRACKS X 0.0 DO 63 STEP 160 LAYER metal2 ;
COMPONENTS 1 ;
- gate INVX1 + PLACED ( 100 100 ) N ;
END COMPONENTS
PINS 2 ;
- clk + NET clk ;
- csb0 + NET csb0 ;
END PINS
NETS 2 ;
- clk
  ( PIN clk )
  ( gate A ) ;
- csb0
  ( PIN csb0 )
  ( gate Y )
+ ROUTED metal1 ( 0 0 ) ( 30000 * ) ( * 20000 ) ;
END NETS
"""


def pin(name, left_um):
    return f"PIN {name}\n DIRECTION INPUT ;\n PORT\n LAYER metal4 ;\n RECT  {left_um} 0.0 {left_um + 1.2} 1.2 ;\n"


def test_the_macro_stands_beside_the_logic_and_takes_its_nets():
    chip = floorplan.with_macro(PLACED, "SIZE 500.0 BY 300.0", Design())
    # 100 µm of logic rounds up to two channels of 96, and one more lies on each side of the macro.
    assert floorplan.die_area_m2(chip) == pytest.approx((4 * 96 + 500) * (2 * 96 + 300) * 1e-12)
    assert "PINS 1 ;" in chip and "COMPONENTS 2 ;" in chip
    verilog, loads_pf = floorplan.netlist(chip, Design())
    assert all(word in verilog for word in (".clk0(clk)", ".clk1(clk)", ".csb0(net_1)", ".Y(net_1)"))
    assert loads_pf == {"net_1": pytest.approx((300 + 200) * 2e-4)}


def test_crowded_pins_get_stubs_of_different_lengths():
    lef, stubs = with_stubs(pin("a", 10.0) + pin("b", 13.0) + pin("c", 40.0))
    assert [stub.box_um[1] for stub in stubs] == [-8.0, -16.0, -8.0]
    assert "RECT  13.0 -16.0 14.2 1.2" in lef


def test_without_openram_it_says_how_to_get_it_before_any_work(surefoot, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    call = surefoot("silicon", "--gds")
    assert (call.code, "pip install openram" in call.err) == (2, True)
    assert not (tmp_path / "surefoot-out").exists()
