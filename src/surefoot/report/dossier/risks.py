"""The middle of a dossier: the hazards, their size, what reduces each, and what is left."""

from collections.abc import Iterable, Sequence

from surefoot.core.body_regions import REGIONS
from surefoot.core.evidence.admitted import AnyTrial
from surefoot.core.evidence.key import TrialKind
from surefoot.core.quantity import Origin
from surefoot.evidence.dossier.contents import DossierContents
from surefoot.evidence.dossier.hazards import Hazard, Hazards, audit_claims
from surefoot.evidence.dossier.uses import GroundUses
from surefoot.evidence.store.unknown_weather import stand_ins_relied_on
from surefoot.guard.assumptions import assumptions
from surefoot.guard.gates.scope import kind_of
from surefoot.guard.rules.collaboration.envelope import Envelope
from surefoot.guard.rules.collaboration.force_limiting import contact_limit, peak_force_n
from surefoot.guard.rules.registry import registered_bounds
from surefoot.report.blocks import Table, counted, number, tally
from surefoot.report.dossier.parts import Block, Bullets, Form, Part

_SIMULATOR_ONLY = "Simulated comparisons"
"""The subject of the bounds that no real robot meets."""


def hazards_part(numbered: dict[str, Hazard], hazards: Hazards) -> Part:
    rows = [(label, hazard.name, hazard.situation) for label, hazard in numbered.items()]
    lead = "These arise as the robot walks and carries, and are described as if there were no guard."
    others: list[Block] = [
        "The guard does nothing about these. They need an assessment of their own.",
        Bullets(hazards.not_addressed),
    ]
    return Part(
        "Hazards",
        parts=[
            Part("That the guard acts on", [lead, Table(("No.", "Hazard", "Situation and harm"), rows)]),
            Part("That it does not address", others),
        ],
    )


def estimation_part(contents: DossierContents, grounds: list[GroundUses]) -> Part:
    body = contents.body
    chest = REGIONS["chest"]
    uses = [use for ground in grounds for use in ground.uses]
    top_mps = max((use.speed_mps for use in uses), default=0.0)
    load_kg = max((use.trial.mass_band_kg[1] for use in uses), default=0.0)
    loaded_kg = body.mass_kg + load_kg
    envelope = Envelope.of(contents.robot, contents.site, contents.policy)
    chest_limit = f"The chest's limit for a free, brief contact is {chest.transient_n:g} N."
    walking_n = peak_force_n(top_mps, loaded_kg, chest)
    toppling_n = peak_force_n(body.head_speed_mps, body.effective_mass_kg, chest)
    rows = [
        ("Highest admitted speed", number(top_mps, 2, "m/s"), "From part 1."),
        ("Heaviest admitted load", number(load_kg, 1, "kg"), "From part 1."),
        (
            "Peak force, walking into someone who stands",
            number(walking_n, 0, "N"),
            f"On the chest, at that speed and with that load: F = v·√(k·m_reduced). {chest_limit}",
        ),
        (
            "Topple reach",
            number(body.reach_m, 2, "m"),
            "The height of the crown. A moving robot lands farther away.",
        ),
        ("Energy of a topple", number(body.energy_j, 0, "J"), "m·g·z, of the empty robot."),
        (
            "Peak force of a topple",
            number(toppling_n, 0, "N"),
            f"On the chest, from the head of the empty robot at {body.head_speed_mps:.1f} m/s. {chest_limit}",
        ),
    ]
    if contents.robot.sensors.people:
        approach = (
            f"From the robot's axis to the centre of someone who approaches at {envelope.approach_mps:g} m/s."
        )
        rows += [
            ("Separation for full speed", number(envelope.owed_m(), 2, "m"), approach),
            ("Separation to walk at all", number(envelope.owed_m(0.0), 2, "m"), approach),
        ]
    if contents.robot.sensors.people and any(
        z.trained_staff_only or z.closed_to_people for z in contents.site.zones
    ):
        creep = contact_limit(body.mass_kg, contents.policy.people.contact)
        how = f"Of the empty robot, nearer than that, among trained staff only. The {creep.region.name} sets it."
        rows.append(("Force-limited closing speed", number(creep.closing_mps, 3, "m/s"), how))
    lead = (
        "These figures bear on how severe a harm can be. They are computed from the descriptions, and none is "
        "measured. Nothing here gives how often people are exposed, or how likely a harm is."
    )
    return Part("Risk estimation", [lead, Table(("Quantity", "Value", "How it is found"), rows)])


def evaluation_part(numbered: dict[str, Hazard]) -> Part:
    rows = [(f"{label} {hazard.name}", "", "", "") for label, hazard in numbered.items()]
    lead = "This is the reviewer's judgement, which rests on who works at the site and how. Surefoot leaves it blank."
    return Part(
        "Risk evaluation",
        [lead, Form(Table(("Hazard", "Severity", "Likelihood", "Must it be reduced?"), rows))],
    )


def reduction_part(
    contents: DossierContents, numbered: dict[str, Hazard], hazards: Hazards, in_force: Sequence[AnyTrial]
) -> Part:
    claims = audit_claims(contents)
    bounds = {
        name: entry.meaning for name, entry in registered_bounds().items() if entry.subject != _SIMULATOR_ONLY
    }
    parts = []
    for label, hazard in numbered.items():
        rows = [
            *(("Bound", name, bounds[name]) for name in hazard.bounds),
            *_evidence_rows(hazard.trials, in_force),
            *(("Audit rule", name, claims[name]) for name in hazard.rules),
        ]
        rows += (
            []
            if hazard.rules
            else [("Audit rule", "none", "Only the replay shows that these bounds were applied.")]
        )
        parts.append(
            Part(
                f"{label} {hazard.name}", [Table(("Measure", "Name", "What it does, or what is held"), rows)]
            )
        )
    named_bounds = {name for hazard in hazards.hazards for name in hazard.bounds}
    named_rules = {name for hazard in hazards.hazards for name in hazard.rules}
    others = [
        *(("Bound", name, meaning) for name, meaning in bounds.items() if name not in named_bounds),
        *(("Audit rule", name, claim) for name, claim in claims.items() if name not in named_rules),
    ]
    if others:
        parts.append(Part("Other measures", [Table(("Measure", "Name", "What it does"), others)]))
    lead = (
        "A bound is a limit that the guard works out as the robot moves, and the tightest one holds. One that "
        "needs a sensor which is not fitted never acts. Evidence is a trial record that is in force, and the "
        "annex holds each. Only the trials that an admitted use needs must be made. An audit rule is what the "
        "audit of a run's log requires afterwards. This dossier audits no run."
    )
    return Part("Risk reduction", [lead], parts)


def _evidence_rows(kinds: Iterable[TrialKind], in_force: Sequence[AnyTrial]) -> list[tuple[str, str, str]]:
    rows = []
    for kind in kinds:
        trials = [trial for trial in in_force if kind_of(trial) is kind]
        repeats = counted(sum(trial.trials for trial in trials), "repeat")
        held = (
            f"{counted(len(trials), 'record')} ({tally(trial.origin for trial in trials)}), from {repeats}."
        )
        rows.append(("Evidence", str(kind), held if trials else "No record is in force."))
    return rows or [("Evidence", "none", "No trial tests this.")]


def assumptions_part(contents: DossierContents) -> Part:
    taken = assumptions(contents.robot, contents.site)
    stand_ins = stand_ins_relied_on(contents.robot, contents.site)
    unmeasured = [trial.origin for trial in contents.admitted.records if trial.origin is not Origin.MEASURED]
    always = (
        "The robot is as its description says: its masses, its drives, and the noise and latency of each sensor.",
        "The zones' ground, slopes and steps are as the site says.",
        "The controller keeps to the limits, and brakes as it did in its trials.",
        "The human body's force limits, a person's speed and their reach come from secondary sources, and not from the "
        "text of a standard.",
        "What fall pads take on each ground is the policy's figure.",
    )
    simulated = "Every record was measured, as those who judged its table stated."
    if unmeasured or not contents.admitted.records:
        simulated = f"Records that were not measured: {tally(unmeasured) or 'there is no record at all'}."
    if contents.robot.simulated:
        simulated += " The robot itself is simulated, so nothing in this dossier admits a real one."
    trusted: list[Block] = [
        "Nothing measures these. The limits hold only while they are true.",
        Table(("In place of", "It is assumed that"), [(each.lacking, each.statement) for each in taken]),
        Bullets([*stand_ins, *always]),
    ]
    return Part(
        "What is assumed or simulated", parts=[Part("Assumed", trusted), Part("Simulated", [simulated])]
    )


def residual_part(numbered: dict[str, Hazard]) -> Part:
    rows = [
        (f"{label} {hazard.name}", "\n".join(f"• {each}" for each in hazard.residual), "")
        for label, hazard in numbered.items()
    ]
    lead = (
        "These remain with the guard working as designed. So do the hazards that it does not address, and the "
        "risk that an assumption is false. Tell those who work near the robot of each one that is accepted."
    )
    columns = ("Hazard", "What remains", "Accepted, or further measure")
    return Part("Residual risks", [lead, Form(Table(columns, rows))])
