"""The navigator of a simulated robot on a site. It is given no truth."""

from typing import TYPE_CHECKING

from surefoot.core.kinds import Mode
from surefoot.guard.payload.manifest import labelled_classes, strictest
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import Staging

if TYPE_CHECKING:
    from surefoot.autonomy.navigation.navigator import Navigator


def navigator_for(staging: Staging, strategy: Strategy) -> "Navigator":
    """A robot that measures no ground is refused no zone. The manifest says what kind of load to plan for."""
    # A run on a course is spared importing SciPy's graphs.
    from surefoot.autonomy.navigation.navigator import Navigator

    scenario = staging.scenario
    manifest = scenario.payload.manifest if scenario.payload else None
    return Navigator(
        staging.robot,
        staging.site,
        scenario.policy,
        staging.admitted,
        Mode.SHADOW if strategy in (Strategy.NONE, Strategy.SLOW) else scenario.mode,
        route_m=scenario.route,
        speed_mps=scenario.speed,
        payload_class=strictest(labelled_classes(manifest.hint() if manifest else None)),
    )
