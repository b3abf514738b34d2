import math

import pytest
from pytest import approx

from surefoot.commands._limits import limits
from surefoot.core.errors import InputError
from surefoot.core.stated_case import StatedCase


@pytest.fixture
def ask(surefoot):
    def call(words, code=0):
        result = surefoot("limits", "--json", *words.split())
        assert result.code == code, result.err
        found = result.json
        assert found["speed_mps"] == min(found["bounds"].values()) == found["bounds"][found["binding"]]
        return found

    return call


def test_with_nothing_stated_it_is_porter_on_dry_paving(ask):
    found = ask("")
    assert (found["version"], found["admitted"], found["gravity_mps2"]) == (1, True, 9.81)
    assert {"trial", "friction", "torque", "gait", "capture", "horizon"} <= found["bounds"].keys()
    assert 0 < found["stopping_distance_m"] <= found["stopping_budget_m"] == 0.8


def test_a_range_of_1_2_m(ask):
    found = ask("--r-max 1.2 --step-length 0.3 --braking 1.5 --budget 0.3")
    assert found["depth_multiplier"] == approx(2.50694, rel=1e-4)
    assert (found["bounds"]["horizon"], found["bounds"]["torque"]) == approx((1.56988, 0.876643), rel=1e-4)
    assert not found["admitted"] and "stated" in found["evidence"]


def test_sand_of_30_plus_or_minus_5(ask):
    found = ask("--ground SAND --stiffness 30000 --sigma-stiffness 5000")
    assert found["tilt_stiffness_nm_per_rad"] == approx(100.833, rel=1e-4)
    assert found["cop_authority_m"][0] == approx(0.00828922, rel=1e-4)


def test_a_slip_on_a_wet_paver(ask):
    assert ask("--condition WET --mu 0.30")["mu_admitted"] == approx(0.2)
    found = ask("--condition WET --mu 0.30 --slip 0.14")
    assert (found["mu_admitted"], found["step_length_m"]) == approx((0.0933333, 0.171733), rel=1e-4)


def test_a_cold_path_under_a_sunny_forecast(ask):
    cold = "--temperature 1.5 --wet --forecast DRY"
    assert ask(cold)["condition"] == "FROZEN_POSSIBLE"
    refused = ask(f"--ground PAVED --step-height 0.13 {cold}", code=1)
    assert refused["binding"] == "admission" and "FROZEN_POSSIBLE PAVED" in refused["reason"]


def test_packed_snow_on_a_slope_of_1_in_20(ask):
    slope = math.degrees(math.atan(0.05))
    found = ask(f"--ground SNOW --condition FROZEN --mu 0.2 --braking 2 --budget 0.3 --slope {slope}")
    assert (found["bounds"]["friction"], found["step_length_m"]) == approx((0.660286, 0.152318), rel=1e-4)
    assert found["binding"] == "gait"


def test_on_wet_ice_the_gait_binds_before_the_stop(ask):
    found = ask("--condition FROZEN --mu 0.06 --braking 2 --budget 0.3")
    assert found["bounds"]["friction"] == approx(0.465998, rel=1e-4)
    assert found["binding"] == "gait" and found["speed_mps"] <= 0.1472
    mars = ask("--condition FROZEN --mu 0.06 --braking 2 --budget 0.3 --gravity 3.71")
    assert mars["gravity_mps2"] == 3.71 and mars["braking_mps2"] == approx(0.04 * 3.71)
    assert mars["speed_mps"] < found["speed_mps"]
    moon = ask("--condition FROZEN --mu 0.06 --braking 2 --budget 0.3 --gravity 1.62", code=1)
    assert (moon["binding"], moon["speed_mps"]) == ("gait", 0.0)


def test_a_load_lowers_the_speed_and_not_the_budget(ask):
    found = ask("--braking 2 --budget 0.3 --mass 10")
    assert (found["speed_mps"], found["stopping_distance_m"]) == approx((0.93406, 0.3), rel=1e-4)
    assert ask("--mass 5 --payload-class LIQUID")["mu_admitted"] < ask("--mass 5")["mu_admitted"]
    assert "30.0 kg" in ask("--mass 30", code=1)["reason"]


def test_evidence_from_earth_admits_nothing_on_mars(ask):
    assert "gravity" in ask("--gravity 3.71", code=1)["reason"]


def test_a_forecast_only_tightens(ask):
    assert ask("--forecast WET")["speed_mps"] < ask("")["speed_mps"]
    assert ask("--condition WET --forecast DRY")["speed_mps"] == ask("--condition WET")["speed_mps"]


def test_ground_with_no_stated_stiffness_is_the_softest_admitted(ask):
    assert ask("--ground sand")["cop_authority_m"] < ask("--ground sand --stiffness 20000")["cop_authority_m"]


@pytest.mark.parametrize(
    "words",
    [
        "--ground lava",
        "--mass -1",
        "--slope nan",
        "--stiffness 20",
        "--depth-multiplier 0.5",
        "--gravity 0",
        "--r-max 1 --depth-multiplier 2",
        "--sigma-stiffness 5",
        "--site nowhere.yaml",
    ],
)
def test_bad_input_names_its_place(surefoot, words):
    result = surefoot("limits", *words.split())
    assert result.code == 2 and "Traceback" not in result.err
    assert any(word in result.err for word in words.split()[:2])


def test_the_terminal_summary(surefoot):
    assert "set by the gait bound" in surefoot("limits", "--slip", "0.2").out
    assert "REFUSED" in surefoot("limits", "--slope", "40").out


def test_from_python():
    assert limits(StatedCase(ground="sand")).ground_class == "SAND"
    with pytest.raises(InputError, match="SAND"):
        StatedCase(ground="snad")
