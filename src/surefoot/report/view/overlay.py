"""What a recorded view has over its scene: the run's own clock, and the key to its colours."""

from surefoot.report.blocks import Tone
from surefoot.report.chart import TONE_COLOURS
from surefoot.report.pages.page import templates_of
from surefoot.report.pages.sections.course import PERSON_COLOUR
from surefoot.report.pages.sections.ground import PATCH_COLOURS
from surefoot.report.view.layers.people import OWED
from surefoot.report.view.layers.robot import POLYGON
from surefoot.report.view.layers.steps import FOOTHOLD

KEY = {
    **{f"A step on {kind} ground": colour for kind, colour in PATCH_COLOURS.items()},
    "A step that slipped": TONE_COLOURS[Tone.BAD],
    "Where a foot may land": f"rgb{FOOTHOLD}",
    "Where a sole may press": f"rgb{POLYGON}",
    "A person": PERSON_COLOUR,
    "The distance owed to people": f"rgb{OWED}",
}


def with_overlay(page: str, start_s: float, has_key: bool) -> str:
    """`start_s` is the run's time at the first frame. `#t=12.5` after the page's address goes to that moment."""
    template = templates_of("surefoot.report.pages").get_template("overlay.html")
    before, end, after = page.rpartition("</body>")
    return before + template.render(start_s=f"{start_s:.3f}", key=KEY if has_key else {}) + end + after
