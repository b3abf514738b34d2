"""`site inspect`: sign what the ground was just found to be like, to stand in for a surface sensor."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from surefoot.commands.bring_up._subject import Name, safe_name
from surefoot.core.errors import InputError, RefusedError, suggest
from surefoot.core.evidence.bring_up_results import SignedInspection
from surefoot.core.files.digest import SHORT
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.core.files.yaml_text import commented_yaml
from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.site import load_site
from surefoot.guard.gates.inspector import signed_inspection
from surefoot.guard.gates.signing import signer
from surefoot.guard.terrain.inspections import findings_of

FINDINGS = (Condition.DRY, Condition.WET, Condition.FROZEN)
TEMPERATURE_RANGE_C = (-80.0, 80.0)
_HEADING = "A signed inspection. Any edit voids it."


def site_inspect(
    site: Name,
    *,
    found: str,
    temperature: float,
    key: Name,
    zones: Sequence[str] = (),
    everywhere: bool = False,
    note: str = "",
    out: Name = DEFAULT_OUT,
) -> SignedInspection:
    """Write a new file in `out`/inspections, dated now. `temperature` is the coldest surface's, in °C."""
    described = load_site(site)
    names = described.area_names
    if found.upper() not in FINDINGS:
        raise InputError(f"{found!r} is not a finding", suggest(found, FINDINGS), place="--found")
    if not TEMPERATURE_RANGE_C[0] <= temperature <= TEMPERATURE_RANGE_C[1]:
        raise InputError(f"{temperature:g} cannot be right", "Give it in °C.", place="--temperature")
    if bool(zones) == everywhere:
        raise InputError(
            "it must say what was inspected", "Give either --zone, once for each, or --everywhere."
        )
    for zone in zones:
        if zone not in names:
            raise InputError(f"{described.name} has no zone '{zone}'", suggest(zone, names), place="--zone")
    if not names:
        raise InputError("has no zones", "Add the zones to the site first.", site)
    inspector = signer(Path(key))
    if inspector[0] not in {each.key for each in described.inspectors}:
        raise RefusedError(
            f"The key in {key} is not among the inspectors of {described.name}. "
            f"Add {inspector[0]} under the site's 'inspectors', through `surefoot changeset propose`."
        )
    inspection = signed_inspection(
        inspector,
        datetime.now(UTC),
        site=described.name,
        zones=tuple(dict.fromkeys(zones or names)),
        found=found.upper(),
        temperature_c=temperature,
        note=note,
    )
    stem = f"{safe_name(described.name)}-{inspection.made:%Y%m%dT%H%M%SZ}-{inspection.signature[:SHORT]}"
    text = commented_yaml(inspection.model_dump(mode="json"), _HEADING, {})
    policy = ConditionPolicy()
    condition, cause = findings_of(inspection.sample(0, 0.0), policy).worst
    return SignedInspection(
        file=write_text(Path(out) / "inspections" / f"{stem}.yaml", text),
        site=described.name,
        zones=inspection.zones,
        condition=condition,
        cause=cause,
        expires=(inspection.made + timedelta(seconds=policy.inspection_lifetime_s)).isoformat(),
    )
