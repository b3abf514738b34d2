"""Whether a course or a route is passable: whether the evidence admits what is truly there. No estimate is used."""

import math

import shapely

from surefoot.autonomy.navigation.way_finder import SpeedMap, find_way
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.kinds import Mode
from surefoot.core.map_geometry import shape_of
from surefoot.core.robot import Robot
from surefoot.guard.gates.gates import in_force
from surefoot.guard.gates.walk_trials import Load, pick_walk_trial
from surefoot.guard.payload.manifest import class_for
from surefoot.sim.campaign.releases import true_class
from surefoot.sim.loads.load_scenario import Payload
from surefoot.sim.scenarios.scenario import Staging
from surefoot.sim.world.terrain import TrueArea


def passable(staging: Staging) -> bool:
    """Slicks, people and wrong hints are no excuse: a course with any of them may still be passable."""
    scenario = staging.scenario
    if scenario.mode is not Mode.SERVICE:
        return True
    admitted = in_force(staging.robot, staging.site, staging.admitted)
    site = staging.site
    pieces = scenario.terrain(site).laid
    admits = {
        area: _admits(admitted, area, scenario.payload, staging.robot)
        for area in {piece.area for piece in pieces}
    }
    if scenario.course:
        return all(admits.values())
    ground = [(shapely.Polygon(piece.outline), float(admits[piece.area])) for piece in pieces]
    closed = [(shape_of(site.map.forbidden), 0.0)] if site.map else []
    return len(find_way(SpeedMap(ground, closed), site.start[:2], scenario.route)) == len(scenario.route)


def _admits(admitted: AdmittedSet, area: TrueArea, payload: Payload | None, robot: Robot) -> bool:
    ground = area.ground
    if not admitted.friction_for(ground.ground, ground.condition):
        return False
    if not area.indoor and admitted.outdoor_refusal(ground.ground, ground.condition):
        return False
    loads = {Load()}
    if payload:
        # How far out the load is held is the robot's choice.
        kind = class_for(robot, true_class(payload))
        loads = {Load(kind, payload.truth.total_kg, trial.offset_band_m[0]) for trial in admitted.walks}
    stiffness = ground.stiffness if ground.stiffness < math.inf else None
    shape = (area.slope_deg, area.step_m)
    trials = (
        pick_walk_trial(admitted, ground.ground, ground.condition, stiffness, load, *shape) for load in loads
    )
    return any(not isinstance(trial, str) for trial in trials)
