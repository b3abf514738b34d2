"""What `site init` and `site import` share: the settings, the keys, and the commented file."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from surefoot.commands.bring_up._subject import Name
from surefoot.core.errors import InputError
from surefoot.core.evidence.bring_up_results import SiteDraft
from surefoot.core.files.description import MAX_BYTES
from surefoot.core.files.outputs import write_text
from surefoot.core.files.yaml_text import commented_yaml
from surefoot.core.kinds import Condition, FallProtection, GroundClass
from surefoot.core.site import Signer, Trust, load_site
from surefoot.guard.gates.signing import PREFIX, make_key, signer

_HEADING = (
    "Check each entry, then sign it with `surefoot changeset`. After that, an edit needs a new change set."
)
_COMMENTS = {
    "stopping_budget_m": "The longest that a stop may take, in distance and in time. Speed is lowered to fit.",
    "start": "Where the robot stands when the guard starts: x, y and heading.",
    "enclosed": "A statement that stands in for a position that does not drift.",
    "zones": "The robot does not leave these. Each polygon is in metres.",
    "zones.0.conditions": "Those in which it may be walked. Each needs trials of its own.",
    "zones.0.indoor": "A statement that stands in for weather sensors and their trials.",
    "zones.0.closed_to_people": "A statement that stands in for sensing people.",
    "zones.0.trained_staff_only": "Without this statement the robot does not creep toward a corner or after someone.",
    "zones.0.fall_protection": "A statement that stands in for fall trials, and restricts every mode here.",
    "trust": "Whose signatures a change set needs.",
    "inspectors": "Whose inspection of the ground stands in for a surface sensor that a robot lacks.",
    "map": "Add a region as `{name, polygon}`, with `speed_mps` for a speed limit. Do not edit `cells`.",
}


def check_positive(numbers: Mapping[str, float]) -> None:
    """`numbers` go by the name of their option."""
    for option, value in numbers.items():
        if not 0.0 < value < math.inf:
            raise InputError(f"{value} cannot be right", "Give a number above 0.", place=option)


def refuse_to_replace(target: Path, force: bool) -> None:
    if target.exists() and not force:
        remedy = "Give --force to replace it, or another --out."
        raise InputError("already exists, and may hold your edits", remedy, target)


def site_settings(name: str, gravity: float | None, budget_m: float, time_s: float) -> dict[str, Any]:
    if not name.strip():
        raise InputError("the site has no name", "Give one, such as lab.")
    gravity = load_site("yard").gravity_mps2 if gravity is None else gravity
    check_positive({"--gravity": gravity, "--stopping-budget": budget_m, "--stopping-time": time_s})
    return {
        "version": 1,
        "name": name,
        "map_version": 1,
        "gravity_mps2": gravity,
        "stopping_budget_m": budget_m,
        "stopping_time_s": time_s,
    }


def only_zone(
    polygon: Sequence[Sequence[float]],
    ground: GroundClass,
    indoor: bool,
    closed_to_people: bool,
    trained_staff_only: bool,
    fall_protection: FallProtection | None,
) -> dict[str, Any]:
    usual = Condition.FROZEN if ground is GroundClass.SNOW else Condition.DRY
    return {
        "name": "floor" if indoor else "ground",
        "polygon": [list(corner) for corner in polygon],
        "ground": str(ground),
        "condition": str(usual),
        "conditions": [str(usual)],
        "indoor": indoor,
        "closed_to_people": closed_to_people or fall_protection is FallProtection.EXCLUSION_ZONE,
        "trained_staff_only": trained_staff_only,
        "fall_protection": fall_protection and str(fall_protection),
    }


def write_draft(
    target: Path, document: Mapping[str, Any], keys: Sequence[Name], inspectors: Sequence[Name]
) -> SiteDraft:
    """Each key is a public key, or a key file, which is made if it is not there."""
    roles = {
        "--key": list(dict.fromkeys(map(str, keys))),
        "--inspector": list(dict.fromkeys(map(str, inspectors))),
    }
    files = dict.fromkeys(
        Path(key) for given in roles.values() for key in given if not key.startswith(PREFIX)
    )
    new = tuple(path for path in files if not path.exists())
    # Whatever can be wrong with the map or the other keys is found before a new one is made.
    if len(commented_yaml(document, _HEADING, _COMMENTS).encode()) > 0.99 * MAX_BYTES:
        remedy = "Crop the map, clean up its speckle, or save it with coarser cells."
        raise InputError(f"the site would be over {MAX_BYTES >> 20} MiB", remedy, target)
    for option, given in roles.items():
        _signers([key for key in given if Path(key) not in new], option)
    for path in new:
        make_key(path)
    signers = _signers(roles["--key"], "--key")
    whole = {key: value for key, value in document.items() if key != "map"}
    if signers:
        whole["trust"] = {"required": len(signers), "signers": signers}
    if inspectors:
        whole["inspectors"] = _signers(roles["--inspector"], "--inspector")
    if "map" in document:
        # It is long, and nobody reads it, so it comes last.
        whole["map"] = document["map"]
    return SiteDraft(
        description=write_text(target, commented_yaml(whole, _HEADING, _COMMENTS)),
        name=document["name"],
        gravity_mps2=document["gravity_mps2"],
        signers=tuple(each["name"] for each in signers),
        new_keys=new,
    )


def _signers(keys: Sequence[str], option: str) -> list[dict[str, str]]:
    signers = [
        {"name": f"signer-{number}", "key": key}
        if key.startswith(PREFIX)
        else {"name": Path(key).stem, "key": signer(Path(key))[0]}
        for number, key in enumerate(keys, 1)
    ]
    try:
        if signers:
            Trust(signers=tuple(Signer(**each) for each in signers))
    except ValidationError:
        remedy = f"Give each key once, as a file or as {PREFIX} and 64 hexadecimal digits."
        raise InputError("a key is malformed or repeated", remedy, place=option) from None
    return signers
