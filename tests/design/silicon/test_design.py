import pytest

from surefoot.core.errors import InputError
from surefoot.core.robot.lidar import Receiver
from surefoot.design.silicon.design import Design, load_design
from surefoot.design.silicon.protocol import ChipCommand
from surefoot.design.silicon.reference import Action, Vector, expected_counts
from surefoot.design.silicon.synthesis import saving


def test_worked_values():
    design = Design()
    assert (design.counters, design.lanes, design.words, design.memory.bits) == (1050, 3, 350, 16384)
    assert Design(receiver=Receiver(counter_bits=16)).words == 525
    assert saving(0.555, 0.304) == pytest.approx(0.452252, abs=4.5e-5)
    assert saving(38142, 1753) == pytest.approx(0.95404, abs=9.5e-5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("receiver: {counter_bits: 16}", "need 525 words, and the memory has 512.*counter_bits to 10"),
        ("receiver: {counter_bits: 12}", "need 525 words"),
        ("receiver: {beams: 22}", "need 514 words"),
        ("memory: {words: 349}", "need 350 words"),
        ("memory: {width_bits: 8}", "need 1050 words of 10 bits"),
    ],
)
def test_a_design_that_does_not_fit_is_refused_with_the_words_it_needs(text, words, tmp_path):
    (tmp_path / "design.yaml").write_text(text)
    with pytest.raises(InputError, match=words):
        load_design(tmp_path / "design.yaml")


def test_a_design_that_just_fits_is_taken_and_has_no_borrowed_area(tmp_path):
    (tmp_path / "design.yaml").write_text("memory: {words: 350}\nreceiver: {aperture_m: 0.02}")
    design = load_design(tmp_path / "design.yaml")
    assert design.memory.stated_area_m2 is None
    assert "receiver.transmission" in design.assumed
    assert not {"receiver.aperture_m", "receiver.cells"} & set(design.assumed)


def test_the_reference_counts_saturates_drops_and_clears():
    stamp, read = Vector(Action.STAMP, 1, 2), Vector(Action.READ, 1, 2)
    outside = [Vector(Action.STAMP, 0, 72), Vector(Action.READ, 0, 72)]
    vectors = [stamp, *outside, read, *[stamp] * 9, read, Vector(Action.CLEAR), read]
    assert expected_counts(Receiver(counter_bits=3), vectors) == [0, 1, 7, 0]


def test_the_testbench_and_the_block_number_their_commands_alike():
    assert all(Action[command.name] == command for command in ChipCommand)
