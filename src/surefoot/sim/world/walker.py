"""One simulated person, who follows a route and steps around the robot."""

import cmath

import numpy as np

from surefoot.sim.scenarios.people_script import Person

ACCELERATION_MPS2 = 2.5
PERSONAL_SPACE_M = 0.6
_ARRIVED_M = 0.03


class Pedestrian:
    """Places in the plane are complex numbers, x + iy."""

    def __init__(self, person: Person, random: np.random.Generator) -> None:
        def scattered(place: tuple[float, float]) -> complex:
            return complex(*place) + complex(*random.uniform(-person.scatter, person.scatter, 2))

        self._person = person
        self.position, self.velocity = scattered(person.start), 0j
        self._places = [scattered(point.to) if point.to else None for point in person.route]
        self._speed_mps = person.speed * (random.uniform(0.8, 1.0) if person.scatter else 1.0)
        self._track = np.array(sorted(person.track)).reshape(-1, 3)
        self._started = False
        self._leg = 0
        self._waited_s = 0.0

    @property
    def meeting(self) -> bool:
        """Standing in front of the robot."""
        return self._waited_s > 0.0 and self._places[self._leg] is None

    def move_on(self) -> None:
        self._leg, self._waited_s = self._leg + 1, 0.0

    def advance(self, t_s: float, step_s: float, robot: complex, heading_rad: float) -> None:
        person = self._person
        if person.track:
            recorded = complex(np.interp(t_s + step_s, self._track[:, 0], self._track[:, 1:] @ (1, 1j)))
            self.velocity = (recorded - self.position) / step_s
            self.position = recorded
            return
        is_near = person.within_m is None or abs(robot - self.position) <= person.within_m
        is_far_enough = person.after_m is None or robot.real >= person.after_m
        self._started |= t_s >= person.after_s and is_far_enough and is_near
        wanted = 0j
        if self._started and self._leg < len(person.route):
            point, place = person.route[self._leg], self._places[self._leg]
            if place is None:
                place = robot + cmath.rect(point.meet or 0.0, heading_rad)
            way = place - self.position
            # A place that the robot stands on is reached from beside it.
            blocked_m = max(PERSONAL_SPACE_M - abs(place - robot), 0.0) * 2.0
            if self._waited_s > 0.0 or abs(way) < _ARRIVED_M + blocked_m:
                self._waited_s += step_s
                if self._waited_s > point.wait:
                    self.move_on()
            else:
                wanted = self._around(way, robot - self.position)
        change = wanted - self.velocity
        self.velocity += change * min(ACCELERATION_MPS2 * step_s / (abs(change) or 1.0), 1.0)
        self.position += self.velocity * step_s

    def _around(self, way: complex, to_robot: complex) -> complex:
        """The velocity along the way, or along the tangent that clears the robot."""
        # Half the deceleration, so as not to overshoot.
        speed = min(self._speed_mps, (ACCELERATION_MPS2 * abs(way)) ** 0.5)
        heading, apart = way / abs(way), abs(to_robot)
        robot = to_robot / heading
        berth_m = 1.4 * PERSONAL_SPACE_M
        if 0.0 < robot.real < abs(way) and abs(robot.imag) < berth_m and apart < 3.0:
            turn = cmath.asin(min(berth_m / apart, 1.0)).real
            heading = to_robot / apart * cmath.rect(1.0, -turn if robot.imag > 0.0 else turn)
        return speed * heading
