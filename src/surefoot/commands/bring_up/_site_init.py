"""`site init`: a site of one zone, ready to be signed."""

from collections.abc import Sequence
from pathlib import Path

from surefoot.commands.bring_up._site_draft import (
    check_positive,
    only_zone,
    refuse_to_replace,
    site_settings,
    write_draft,
)
from surefoot.commands.bring_up._subject import Name, safe_name
from surefoot.core.evidence.bring_up_results import SiteDraft
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import FallProtection, GroundClass

START_INSET_M = 1.5


def site_init(
    name: str,
    *,
    ground: GroundClass = GroundClass.PAVED,
    size: tuple[float, float] = (10.0, 6.0),
    indoor: bool = False,
    closed_to_people: bool = False,
    trained_staff_only: bool = False,
    enclosed: bool = False,
    fall_protection: FallProtection | None = None,
    keys: Sequence[Name] = (),
    inspectors: Sequence[Name] = (),
    stopping_budget: float = 0.8,
    stopping_time: float = 1.5,
    gravity: float | None = None,
    out: Name = DEFAULT_OUT,
    force: bool = False,
) -> SiteDraft:
    """Write `out`/NAME.yaml.

    Each of `keys` and `inspectors` is a public key, or a key file, which is made if it is not there.
    """
    document = site_settings(name, gravity, stopping_budget, stopping_time)
    for side_m in size:
        check_positive({"--size": side_m})
    target = Path(out) / f"{safe_name(name)}.yaml"
    refuse_to_replace(target, force)
    length_m, width_m = size
    corners = [(0.0, 0.0), (length_m, 0.0), (length_m, width_m), (0.0, width_m)]
    document["start"] = [min(START_INSET_M, length_m / 2), width_m / 2, 0.0]
    document["enclosed"] = enclosed
    document["zones"] = [
        only_zone(corners, ground, indoor, closed_to_people, trained_staff_only, fall_protection)
    ]
    return write_draft(target, document, keys, inspectors)
