"""What the block must do, with no words, lanes, banks or ticks in it."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from surefoot.core.robot.lidar import Receiver


class Action(IntEnum):
    """What the testbench can do. The first four are the block's commands, given once it is ready."""

    IDLE = 0
    STAMP = 1
    READ = 2
    CLEAR = 3
    RESET = 4
    STAMP_WHILE_BUSY = 5


class Vector(NamedTuple):
    action: Action
    channel: int = 0
    bin: int = 0


def expected_counts(receiver: Receiver, vectors: Iterable[Vector]) -> list[int]:
    """The answer to each READ."""
    stamps: Counter[tuple[int, int]] = Counter()
    answers = []
    for action, channel, bin_ in vectors:
        if action is Action.STAMP and channel < receiver.beams and bin_ < receiver.bins:
            stamps[channel, bin_] += 1
        elif action is Action.READ:
            answers.append(min(stamps[channel, bin_], 2**receiver.counter_bits - 1))
        elif action in (Action.CLEAR, Action.RESET):
            stamps.clear()
    return answers
