"""`site init`: a site of one zone, ready to be signed."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from surefoot.commands.bring_up._subject import Name, safe_name
from surefoot.core.errors import InputError
from surefoot.core.evidence.bring_up_results import SiteDraft
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.core.files.yaml_text import commented_yaml
from surefoot.core.kinds import Condition, FallProtection, GroundClass
from surefoot.core.site import Site, load_site
from surefoot.guard.gates.signing import PREFIX, make_key, signer

START_INSET_M = 1.5
_HEADING = (
    "Check each entry, then sign it with `surefoot changeset`. After that, an edit needs a new change set."
)
_COMMENTS = {
    "stopping_budget_m": "The longest that a stop may take, in distance and in time. Speed is lowered to fit.",
    "start": "Where the robot stands when the guard starts: x, y and heading. This alone is not signed.",
    "enclosed": "A statement that stands in for a position that does not drift.",
    "zones": "The robot does not leave these. Each polygon is in metres.",
    "zones.0.conditions": "Those in which it may be walked. Each needs trials of its own.",
    "zones.0.indoor": "A statement that stands in for weather sensors and their trials.",
    "zones.0.closed_to_people": "A statement that stands in for sensing people.",
    "zones.0.fall_protection": "A statement that stands in for fall trials, and restricts every mode here.",
    "trust": "Whose signatures a change set needs.",
}


def site_init(
    name: str,
    *,
    ground: GroundClass = GroundClass.PAVED,
    size: tuple[float, float] = (10.0, 6.0),
    indoor: bool = False,
    closed_to_people: bool = False,
    enclosed: bool = False,
    fall_protection: FallProtection | None = None,
    keys: Sequence[Name] = (),
    stopping_budget: float = 0.8,
    stopping_time: float = 1.5,
    gravity: float | None = None,
    out: Name = DEFAULT_OUT,
    force: bool = False,
) -> SiteDraft:
    """Write `out`/NAME.yaml. Each of `keys` is a public key, or a key file, which is made if it is not there."""
    if not name.strip():
        raise InputError("the site has no name", "Give one, such as lab.")
    gravity = load_site("yard").gravity_mps2 if gravity is None else gravity
    numbers = {"--gravity": gravity, "--stopping-budget": stopping_budget, "--stopping-time": stopping_time}
    for option, value in (*numbers.items(), *(("--size", side) for side in size)):
        if not 0.0 < value < math.inf:
            raise InputError(f"{value} cannot be right", "Give a number above 0.", place=option)
    target = Path(out) / f"{safe_name(name)}.yaml"
    (length_m, width_m) = size
    if target.exists() and not force:
        remedy = "Give --force to replace it, or another --out."
        raise InputError("already exists, and may hold your edits", remedy, target)
    usual = Condition.FROZEN if ground is GroundClass.SNOW else Condition.DRY
    zone = {
        "name": "floor" if indoor else "ground",
        "polygon": [[0.0, 0.0], [length_m, 0.0], [length_m, width_m], [0.0, width_m]],
        "ground": str(ground),
        "condition": str(usual),
        "conditions": [str(usual)],
        "indoor": indoor,
        "closed_to_people": closed_to_people or fall_protection is FallProtection.EXCLUSION_ZONE,
        "fall_protection": fall_protection and str(fall_protection),
    }
    document: dict[str, Any] = {
        "version": 1,
        "name": name,
        "map_version": 1,
        "gravity_mps2": gravity,
        "stopping_budget_m": stopping_budget,
        "stopping_time_s": stopping_time,
        "start": [min(START_INSET_M, length_m / 2), width_m / 2, 0.0],
        "enclosed": enclosed,
        "zones": [zone],
    }
    given = list(dict.fromkeys(map(str, keys)))
    new = tuple(Path(key) for key in given if not key.startswith(PREFIX) and not Path(key).exists())
    # Whatever can be wrong with the other keys is found before a new one is made.
    signers = [_signer(key, number) for number, key in enumerate(given, 1) if Path(key) not in new]
    _check({**document, "trust": {"signers": signers} if signers else None})
    signers += [{"name": path.stem, "key": make_key(path)} for path in new]
    if signers:
        document["trust"] = {"required": len(signers), "signers": signers}
    return SiteDraft(
        description=write_text(target, commented_yaml(document, _HEADING, _COMMENTS)),
        name=name,
        gravity_mps2=gravity,
        signers=tuple(each["name"] for each in signers),
        new_keys=new,
    )


def _signer(key: str, number: int) -> dict[str, str]:
    if key.startswith(PREFIX):
        return {"name": f"signer-{number}", "key": key}
    return {"name": Path(key).stem, "key": signer(Path(key))[0]}


def _check(document: dict[str, Any]) -> None:
    try:
        Site.model_validate(document)
    except ValidationError:
        remedy = f"Give each key once, as a file or as {PREFIX} and 64 hexadecimal digits."
        raise InputError("a key is malformed or repeated", remedy, place="--key") from None
