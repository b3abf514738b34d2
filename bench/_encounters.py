"""Seeded encounters: people who walk up, stop, cross, overtake and step out from behind things."""

import numpy as np

from surefoot.sim.scenarios.scenario import Scenario, Staging, stage

GROUNDS = {
    "paving": ({"ground": "PAVED"}, 0.9),
    "sand": ({"ground": "SAND"}, 0.35),
    "ice": ({"ground": "PAVED", "condition": "FROZEN"}, 0.08),
}
"""With roughly the speed that the robot reaches there, so that the person's way meets it."""
KINDS = ("head-on", "stops", "crosses", "overtakes", "steps out")
ENVELOPE_M = 5.5
LENGTH_S = 11.0


def encounter(seed: int) -> tuple[str, str, Staging]:
    """The ground, the kind, and the scenario. Half of them walk at 1.6 m/s."""
    random = np.random.default_rng([seed, 2])
    name, kind = list(GROUNDS)[seed % 3], KINDS[seed % 5]
    ground, robot_mps = GROUNDS[name]
    speed, side = min(random.uniform(0.8, 2.4), 1.6), random.choice((-1.0, 1.0))
    # They reach the envelope once the robot is under way.
    meets_s = random.uniform(2.5, 4.0)
    there, away = robot_mps * (meets_s - 1.5), ENVELOPE_M + speed * meets_s
    aside = side * random.uniform(0.0, 1.5)
    occluders = []
    if kind == "head-on":
        person = {"start": (there + away, aside), "route": [{"to": (-8.0, aside)}]}
    elif kind == "stops":
        stop = {"to": (there + random.uniform(1.0, 3.5), aside), "wait": random.uniform(0.3, 3.0)}
        person = {"start": (there + away, 2.0 * side), "route": [stop, {"to": (-8.0, -aside)}]}
    elif kind == "crosses":
        x = there + random.uniform(1.0, 3.0)
        person = {"start": (x, side * away), "route": [{"to": (x, -8.0 * side)}]}
    elif kind == "overtakes":
        person = {"start": (there - away, aside), "route": [{"to": (20.0, aside)}]}
    else:
        x, y = there + random.uniform(1.0, 2.2), side * random.uniform(0.9, 1.6)
        occluders = [{"centre": (x, y + side), "size": (0.8, 2.0)}]
        person = {"start": (x + 0.8, y + side), "route": [{"to": (x + 0.8, -y)}, {"to": (-8.0, -y)}]}
        person["after_s"] = meets_s
    scenario = {
        "robot": "porter",
        "speed": 1.0,
        "course": [{"length": 12.0, "trained_staff_only": True, **ground}],
        "people": [{**person, "speed": speed}],
        "occluders": occluders,
        "time_limit": LENGTH_S,
    }
    return name, kind, stage(Scenario.model_validate(scenario))
