import re
from pathlib import Path

from surefoot.core.site import load_site
from tests.guard.glide import Glide

DOCS = Path(__file__).parents[3] / "docs"
PAGE = (DOCS / "ground.md").read_text(encoding="utf-8")


def test_the_commands_run(surefoot):
    commands = re.findall(r"^surefoot (limits .*)$", PAGE, re.MULTILINE)
    assert len(commands) == 5 and all(surefoot(*command.split()).code == 0 for command in commands)


def test_the_lawn_is_walked_up_to_its_cold_shade():
    example = DOCS / "examples" / "lawn-site.yaml"
    assert example.read_text(encoding="utf-8") in PAGE
    course = [{"length": 3, "ground": "TURF"}, {"length": 2, "ground": "TURF", "truth": {"temperature": 2}}]
    glide = Glide(course, zones=load_site(example).zones).run(12)
    assert 2.3 < glide.x < 2.9 and glide.speed == 0
    assert "lawn/trees" in glide.limits["reason"] and "FROZEN_POSSIBLE" in glide.limits["reason"]
