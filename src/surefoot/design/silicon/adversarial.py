"""Vectors made to break a histogram. Each case starts clear and ends by reading every counter."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from surefoot.design.silicon.design import Design
from surefoot.design.silicon.golden import readout
from surefoot.design.silicon.protocol import address_bits
from surefoot.design.silicon.reference import Action, Vector

_IDLE, _CLEAR = Vector(Action.IDLE), Vector(Action.CLEAR)
_PIPELINE_TICKS = 6


def adversarial_vectors(design: Design, random: np.random.Generator) -> dict[str, list[Vector]]:
    cases = {
        "every counter": _every_counter(design, random),
        "back to back": _back_to_back(design),
        "saturation": _saturation(design),
        "outside the histogram": _outside(design),
        "clear and reset": _clear_and_reset(design),
        "random commands": _random_commands(design, random),
    }
    return {name: [*case, *readout(design.receiver), _CLEAR] for name, case in cases.items()}


def _at(design: Design, action: Action, counter: int) -> Vector:
    return Vector(action, *divmod(counter % design.counters, design.receiver.bins))


def _word(design: Design, word: int) -> range:
    """The counters that share it."""
    return range(word % design.words, design.counters, design.words)


def _every_counter(design: Design, random: np.random.Generator) -> Iterator[Vector]:
    """Uneven counts, so that two counters that were swapped or merged would show."""
    counters = np.repeat(np.arange(design.counters), random.integers(1, 6, design.counters))
    return (_at(design, Action.STAMP, counter) for counter in random.permutation(counters).tolist())


def _back_to_back(design: Design) -> Iterator[Vector]:
    """Every run of four out of: stamps to two lanes of a word and to another word, a read, and a gap."""
    for run, choices in enumerate(product(range(5), repeat=4)):
        lanes = _word(design, run)
        first, second = lanes[run % len(lanes)], lanes[(run + 1) % len(lanes)]
        stamps = [_at(design, Action.STAMP, counter) for counter in (first, second, first + 1)]
        options = (*stamps, _at(design, Action.READ, first), _IDLE)
        yield from (options[choice] for choice in choices)


def _saturation(design: Design) -> Iterator[Vector]:
    """Lanes of one word are filled in turn, with reads as each reaches the top. None may carry over."""
    lanes = _word(design, -1)
    for counter in dict.fromkeys((lanes[0], lanes[-1], lanes[len(lanes) // 2])):
        stamp = _at(design, Action.STAMP, counter)
        yield from [stamp] * (design.receiver.ceiling - 2)
        for _ in range(5):
            yield stamp
            yield from (_at(design, Action.READ, lane) for lane in lanes)
        yield from [stamp] * 4


def _outside(design: Design) -> Iterator[Vector]:
    """Every address that the ports can carry and the histogram does not have."""
    yield from (_at(design, Action.STAMP, counter) for counter in range(design.counters))
    channel_bits, bin_bits = address_bits(design)
    for channel, bin_ in product(range(2**channel_bits), range(2**bin_bits)):
        if channel >= design.receiver.beams or bin_ >= design.receiver.bins:
            yield from (Vector(Action.STAMP, channel, bin_), Vector(Action.READ, channel, bin_))


def _clear_and_reset(design: Design) -> Iterator[Vector]:
    """With stamps still in the pipeline, stamps offered meanwhile, and a stamp on the first ready tick."""
    ends = [*_word(design, 0), *_word(design, -1)]
    wipes = ([_CLEAR], [Vector(Action.RESET)], [_CLEAR, _CLEAR], [_CLEAR, Vector(Action.RESET)])
    for wipe in wipes:
        yield from [_IDLE] * _PIPELINE_TICKS
        yield from (_at(design, Action.STAMP, counter) for counter in [*range(design.counters), *ends])
        yield from wipe
        yield from [_at(design, Action.STAMP_WHILE_BUSY, 0)] * design.clear_ticks
        yield from (_at(design, Action.STAMP, counter) for counter in reversed(ends))
        yield from readout(design.receiver)


def _random_commands(design: Design, random: np.random.Generator) -> Iterator[Vector]:
    crowd = [counter for word in (0, 1, -1) for counter in _word(design, word)]
    actions = random.choice(4, size=4000, p=(0.1, 0.648, 0.25, 0.002)).tolist()
    counters = random.choice(crowd, size=len(actions)).tolist()
    return (_at(design, Action(action), counter) for action, counter in zip(actions, counters, strict=True))
