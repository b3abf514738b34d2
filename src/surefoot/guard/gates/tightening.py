"""The changes that need no signature, because they can only tighten the limits.

Any other key must hold its signed value. So a key that is not listed here is safe, whatever it does.
"""

from typing import Any

from pydantic import BaseModel

from surefoot.core.files.values import departures

TIGHTER_WHEN_HIGHER = frozenset(
    {
        "policy.carry.heat.air_c",
        "policy.carry.heat.assumed_start_c",
        "policy.carry.heat.reserve_s",
        "policy.carry.release.margin_s",
        "policy.carry.release.neither_dropped_nor_crushed_m",
        "policy.feet.authority.k_sigmas",
        "policy.feet.slip.reaction_s",
        "policy.feet.traction.safety_factor",
        "policy.people.contact.head_exposed",
        "policy.people.contact.stance_dwell_s",
        "policy.people.separation.approach_mps",
        "policy.people.separation.intrusion_m",
        "policy.people.separation.robot_radius_m",
        "policy.people.separation.settling_s",
        "policy.terrain.condition.drying_dwell_s",
        "policy.terrain.condition.frost_margin_c",
        "policy.terrain.condition.thaw_above_c",
        "policy.terrain.condition.thaw_dwell_s",
        "policy.terrain.footholds.clearance_margin_m",
        "policy.terrain.speed.soft_latency_s",
    }
)
TIGHTER_WHEN_LOWER = frozenset(
    {
        "policy.carry.bounds.worst_case_mps",
        "policy.carry.grasp.persists_s",
        "policy.carry.grasp.slow_mps",
        "policy.carry.grasp.strained_mps",
        "policy.carry.heat.unread_mps",
        "policy.carry.posture.turn_share",
        "policy.feet.authority.edge_share",
        "policy.feet.by_torques.sudden_bands",
        "policy.feet.sinkage.liftoff_mps",
        "policy.feet.sinkage.peeling_speed_mps",
        "policy.feet.slip.reaction_share",
        "policy.guard.commissioning_braking_mps2",
        "policy.guard.commissioning_frozen_mu",
        "policy.guard.commissioning_mu",
        "policy.guard.drift_m",
        "policy.guard.limits_lifetime_s",
        "policy.localisation.operator_jump_deg",
        "policy.localisation.operator_jump_m",
        "policy.localisation.resume_within_s",
        "policy.payload.identify.max_sigma_mass_kg",
        "policy.terrain.condition.issue_after_disagreements",
        "policy.terrain.condition.wet_moisture",
        "policy.terrain.footholds.max_sinkage_m",
        "policy.terrain.footholds.max_yield_m",
        "policy.terrain.probe.felt_for_s",
        "policy.terrain.probe.speed_mps",
        "policy.terrain.probe.stride_share",
        "policy.terrain.probe.step_length_m",
        "robot.controller.backward_mps",
        "robot.controller.sideways_mps",
        "robot.controller.yaw_radps",
    }
)
FREE = frozenset(
    {
        # No limit in service reads this. The other commissioning keys shape a stop on untried ground.
        "policy.guard.commissioning_speed_mps",
        # Another controller has no walking evidence in force, and keeps the rest.
        "robot.controller.digest",
        "robot.controller.name",
    }
)
_SHOWN_LETTERS = 60


def loosening(name: str, section: BaseModel, signed_values: dict[str, Any]) -> str:
    """The first value of a description that may loosen a limit against the signed one. Empty if none may."""
    for path, was, now in departures(section, signed_values, name):
        raised = path in TIGHTER_WHEN_HIGHER and now >= was
        lowered = path in TIGHTER_WHEN_LOWER and now <= was
        if not (raised or lowered or path in FREE):
            return f"{path} is {_shown(now)}, not {_shown(was)}"
    return ""


def _shown(value: Any) -> str:
    if value is None:
        return "absent"
    text = "given" if isinstance(value, dict) else str(value)
    return text if len(text) <= _SHOWN_LETTERS else f"{text[:_SHOWN_LETTERS]}…"
