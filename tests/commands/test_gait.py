from pathlib import Path

import pytest


def test_a_run_is_measured_and_reported(surefoot):
    call = surefoot("gait", "greeter", "--only", "run", "--starts", "1", "--gravity", "9.81", "--json")
    assert (call.code, call.json["verdict"], call.json["gravity_mps2"]) == (0, "PASS", 9.81)
    (start,) = call.json["travels"][0]["starts"]
    assert start["speed_mps"] > 0.59
    assert 0.26 < start["flight_share"] < 0.5
    assert "height of the centre of mass" in Path(call.json["report"]).read_text(encoding="utf-8")


def test_a_gait_that_cannot_be_kept_fails(surefoot):
    words = "gait --only map --speeds 0.3 --step-times 0.15 --starts 1 --gravity 9.81"
    call = surefoot(*words.split())
    assert call.code == 1
    assert "0 of 1 cells" in call.out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--only rnu", "Did you mean 'run'?"),
        ("--gravity nan", "--gravity"),
        ("--speed 0", "--speed"),
        ("--starts 0", "--starts"),
        ("--speeds 0.3", "--only map"),
        ("greter", "greeter"),
        ("--out file/under", "cannot be written"),
    ],
)
def test_bad_input_is_named(surefoot, words, said):
    Path("file").touch()
    call = surefoot("gait", *words.split())
    assert call.code == 2
    assert said in call.err
