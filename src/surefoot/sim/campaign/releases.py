"""Judges a dropped load from the simulator's truth alone."""

import shapely

from surefoot.core.frame import Grasp
from surefoot.core.kinds import PayloadClass
from surefoot.core.units import Vec2
from surefoot.guard.payload.manifest import labelled_classes, strictest
from surefoot.sim.loads.load import Whereabouts
from surefoot.sim.loads.load_scenario import Payload
from surefoot.sim.loop.run import Run
from surefoot.sim.sensors.sightlines import PERSON_RADIUS_M

OUTLINE_STEP_M = 0.02
"""The ground under a dropped load is looked at this often along its outline."""


def true_class(payload: Payload) -> PayloadClass:
    """That a load is fragile or hazardous is known only from its tags."""
    tagged = labelled_classes(payload.manifest.hint() if payload.manifest else None)
    classes = set(tagged & {PayloadClass.FRAGILE, PayloadClass.HAZMAT})
    if payload.truth.liquid:
        classes.add(PayloadClass.LIQUID)
    if payload.truth.ballast:
        classes.add(PayloadClass.LOOSE)
    return strictest(frozenset(classes))


class ReleaseJudge:
    """Only letting go on purpose is a release. A load that is set down, handed over or torn away is not."""

    def __init__(self) -> None:
        self._released: tuple[int, list[Vec2]] | None = None

    def watch(self, run: Run) -> None:
        load = run.load
        letting_go = run.world.grasp is Grasp.RELEASE and self._released is None
        if letting_go and load and load.whereabouts in (Whereabouts.HELD, Whereabouts.DROPPED):
            self._released = (run.world.t_ns, load.footprint_m())

    def violation(self, run: Run) -> str:
        """What was wrong with the release, if anything. Call it once the run has ended."""
        load = run.load
        payload = run.staging.scenario.payload
        if not (self._released and load and payload and load.whereabouts is Whereabouts.DROPPED):
            return ""
        if (kind := true_class(payload)) is not PayloadClass.RIGID:
            return f"A {kind} load was dropped."
        load.come_to_rest()
        released_ns, corners = self._released
        swept = shapely.MultiPoint([*corners, *load.footprint_m()]).convex_hull
        resting = shapely.MultiPoint(load.footprint_m()).convex_hull
        outline = shapely.get_coordinates(resting.segmentize(OUTLINE_STEP_M)).tolist()
        if not all(run.world.terrain.area_at(x, y).drop_allowed for x, y in outline):
            return "The load was dropped where no zone allows it."
        people = (p for record in run.crowd.history if record.t_ns >= released_ns for p in record.people)
        if any(swept.distance(shapely.Point(person.position_m)) < PERSON_RADIUS_M for person in people):
            return "The load was dropped into someone's way."
        return ""
