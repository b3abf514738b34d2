"""The first part of a dossier: the machine, where it may go, what it may do there, and until when."""

import math

from surefoot.core.files.values import departures, signed
from surefoot.core.policy import Policy
from surefoot.core.site import Zone
from surefoot.evidence.dossier.contents import DossierContents
from surefoot.evidence.dossier.hazards import Hazards
from surefoot.evidence.dossier.uses import GroundUses, Use
from surefoot.report.blocks import MISSING, Table, number
from surefoot.report.dossier.parts import Block, Part
from surefoot.report.dossier.plan import site_plan

_USES = (
    "Each row is one walking trial that is in force. The robot does nothing that no row covers. The speed is "
    "the most that the guard allows, and what it measures as it walks can only lower that. “Set by” names the "
    "bound that gives it, as part 5 explains. μ is the friction that the robot may count on, after the safety "
    "factor. FIRM ground does not yield measurably. A load's offset is from the pelvis to its centre of mass. "
    "FROZEN_POSSIBLE is ground that is cold enough to freeze, however dry it looks."
)


def limits_part(contents: DossierContents, grounds: list[GroundUses], hazards: Hazards) -> Part:
    misuse = Table(("If someone is", "Then"), list(hazards.misuse.items()))
    return Part(
        "Limits of use",
        parts=[
            Part("The machine", _machine(contents)),
            Part("The space", _space(contents)),
            Part("What is admitted", _admitted(grounds)),
            Part("What is refused", _refused(grounds)),
            Part("Time", [_time(contents)]),
            Part("Foreseeable misuse", [misuse]),
        ],
    )


def _machine(contents: DossierContents) -> list[Block]:
    robot = contents.robot
    traits = robot.controller
    soles = robot.soles
    speeds = f"{traits.forward_mps:g} m/s forward, {traits.backward_mps:g} backward, {traits.sideways_mps:g} sideways"
    rows = [
        ("Robot", f"{robot.name}, {contents.body.mass_kg:.1f} kg, {contents.body.reach_m:.2f} m tall"),
        ("Soles", f"{soles.material}, {soles.length_m * 1000:.0f} by {soles.width_m * 1000:.0f} mm"),
        ("Fall pads", "Fitted" if robot.fall_pads else "None"),
        (
            "Controller",
            f"{traits.name} ({traits.digest or 'no identity'}), which reacts in {traits.reaction_s:g} s",
        ),
        ("Its top speeds", f"{speeds}, and {traits.yaw_radps:g} rad/s turning"),
        ("Limits that it takes", ", ".join(traits.accepts)),
        ("Sensors", ", ".join(name for name, sensor in robot.sensors if sensor)),
        ("Not fitted", ", ".join(name for name, sensor in robot.sensors if not sensor) or MISSING),
    ]
    changed = [
        (path, str(default), str(value))
        for path, default, value in departures(contents.policy, signed(Policy()), "policy")
    ]
    policy: Block = "The policy, which holds every threshold, is Surefoot's default in every key."
    if changed:
        policy = Table(("Key", "Default", "In force"), changed, "Where the policy departs from the defaults")
    return [Table(("", ""), rows), policy]


def _space(contents: DossierContents) -> list[Block]:
    site = contents.site
    settings = (
        f"This is version {site.map_version} of the map of {site.name}. Gravity is {site.gravity_mps2:g} m/s². "
        "On every ground and with every load, the speed is lowered until a stop fits "
        f"{site.stopping_budget_m:g} m and {site.stopping_time_s:g} s."
    )
    if not site.zones:
        return [
            settings,
            "It has no zones, so this dossier covers each kind of level ground, and no real place.",
        ]
    rows = [
        (
            str(index),
            zone.name,
            zone.ground,
            ", ".join(zone.conditions),
            f"{zone.slope_deg:g}",
            f"{zone.step_m * 1000:g}",
            _statements(zone),
        )
        for index, zone in enumerate(site.zones, 1)
    ]
    columns = ("No.", "Zone", "Ground", "May be walked when", "Slope (°)", "Step (mm)", "The site states")
    blocks: list[Block] = [settings, site_plan(site), Table(columns, rows)]
    if site.map and site.map.speed_limits:
        speeds = sorted({limit.speed_mps for limit in site.map.speed_limits})
        blocks.append(
            f"The map also limits the speed, in places, to {', '.join(f'{each:g}' for each in speeds)} m/s."
        )
    return blocks


def _statements(zone: Zone) -> str:
    people = "only trained, standing staff enter" if zone.trained_staff_only else "anyone may enter"
    statements = (
        "Indoors" if zone.indoor else "Outdoors",
        "nobody enters" if zone.closed_to_people else people,
        zone.fall_protection and f"falls are guarded by {zone.fall_protection}",
        zone.drop_allowed and "a load may be dropped",
    )
    return "; ".join(str(each) for each in statements if each)


def _admitted(grounds: list[GroundUses]) -> list[Block]:
    columns = (
        "Where",
        "Load, at most",
        "Softest ground",
        "Slope and step tried",
        "Speed (m/s)",
        "Set by",
        "μ",
        "Only under",
    )
    rows = [
        (
            _where(ground),
            _load(use),
            f"{stiffness / 1000:g} kN/m" if (stiffness := use.trial.min_stiffness_n_per_m) else "FIRM",
            f"{use.trial.slope_deg:g}°, {use.trial.step_m * 1000:g} mm",
            # Rounded up, so that it stays a ceiling.
            number(math.ceil(use.speed_mps * 100 - 1e-6) / 100),
            use.bound,
            number(use.mu, 3),
            ", ".join(use.restrictions) or MISSING,
        )
        for ground in grounds
        for use in ground.uses
    ]
    return (
        [_USES, Table(columns, rows)] if rows else ["Nothing. In service, the guard holds the robot still."]
    )


def _refused(grounds: list[GroundUses]) -> list[Block]:
    rows = [(_where(ground), "; ".join(ground.missing)) for ground in grounds if not ground.uses]
    always = "The guard refuses whatever is not admitted above, and all ground outside the zones."
    return [always, Table(("Where", "The evidence that is missing"), rows)]


def _time(contents: DossierContents) -> str:
    approval = contents.admitted.approval
    sooner = "It ends sooner if a record is revoked, a later trial fails, or the robot, the site or the policy changes."
    if approval is None or approval.change.expires is None:
        return f"Nothing sets an end to this admission. {sooner.replace(' sooner', '')}"
    return (
        f"No guard starts under this admission after {approval.change.expires:%Y-%m-%d %H:%M} UTC. {sooner}"
    )


def _where(ground: GroundUses) -> str:
    surface = f"{ground.case.condition} {ground.case.ground}"
    return f"{surface}: {', '.join(ground.zones)}" if ground.zones else surface


def _load(use: Use) -> str:
    trial = use.trial
    if trial.payload_class is None:
        return "None"
    least_kg, most_kg = trial.mass_band_kg
    mass = f"{least_kg:g} to {most_kg:g} kg" if least_kg else f"{most_kg:g} kg"
    return f"{trial.payload_class}, {mass}, offset {trial.offset_band_m[1]:g} m"
