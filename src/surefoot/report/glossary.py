"""The words that a page explains, in the first section that uses each."""

import re
from collections.abc import Iterable

WORDS = {
    "FIRM": "The foot sank too little to measure, so only a lower bound on stiffness is known.",
    "COMPLIANT": "The foot sank, and the stiffness is measured.",
    "LAYERED": "A soft layer, such as grass or snow, lies on firmer ground.",
    "YIELDING": "The foot went on sinking while it stood.",
    "ADHESIVE": "The ground held the foot as it lifted.",
    "STICK": "The foot did not move on the ground.",
    "CREEP": "The foot moved a little, as a sole does when it rolls and flexes. It is no slip, and lowers no limit.",
    "SLIP": "The foot slid. The friction that it was using becomes a ceiling for that ground.",
    "FROZEN_POSSIBLE": "The surface is cold enough for ice, or a forecast says so.",
    "DISAGREES": "The robot finds another condition than the site last attested for the zone.",
    "IDENTIFIED": "The load's mass and centre are measured well enough to walk with.",
    "INCONSISTENT": "The readings fit no single load, so it must be weighed again.",
    "RIGID": "The load was measured not to move in itself.",
    "SLOSHING": "The load holds a liquid that swings.",
    "SHIFTED": "The load's centre has moved since it was weighed.",
    "WORST_CASE": "The load has not been shown to be rigid, so it counts as one that moves.",
    "RUNAWAY": "The robot was told to stand, and went on.",
    "INCOMPLETE": "Part of the evidence is missing, so it can neither pass nor fail.",
}
_WORD = re.compile(rf"\b({'|'.join(WORDS)})\b")


def words_in(texts: Iterable[str]) -> dict[str, str]:
    return {word: WORDS[word] for word in _WORD.findall("\n".join(texts))}
