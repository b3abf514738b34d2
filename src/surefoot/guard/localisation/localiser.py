"""Places the robot on its site, and decides when its localisation is to be trusted.

Two alignments are kept. `_followed` goes wherever the fix goes. While the fix is not trusted, `_held` stays with
dead reckoning from the last trusted place, and is the one published. Nothing here reaches the base filter, so no
fix ever judges a foot.
"""

import cmath
import math
from dataclasses import replace
from typing import Any

from surefoot.core.frame import Frame, OperatorAction, OperatorSample
from surefoot.core.policy.localisation import LocalisationPolicy
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.robot.sensors import Localisation
from surefoot.core.units import NS_PER_S, SIGMAS, Vec3, to_ns
from surefoot.guard.localisation.alignment import Alignment
from surefoot.guard.localisation.drift_watch import DriftWatch
from surefoot.guard.localisation.fixes import TRAIL_PERIOD_NS, Fix, FixReader, Pose, world_pose
from surefoot.guard.state.doubt import Doubt

PUBLISH_NS = to_ns(0.1)
FILE_NS = to_ns(0.5)
"""The position goes into the log this often, and whenever its status changes."""
SPREAD_SIGMAS = 2.5
"""A trusted position's distance from recent dead reckoning counts as this many σ, so that 3σ covers both."""
ACQUITTAL_WINDOWS = 1.5
"""A fix that failed for drift is trusted again once it has kept to dead reckoning for this many windows."""
HEADING_LEVER_M = 3.0
"""Weighs an error of heading against one of place: about as far as the guard looks ahead."""

RECKONED, FIXED, LOST, JUMPED, DRIFTED, UNCONFIRMED = PositionStatus


class Localiser:
    """`doubt` is always the state estimator's, as it stands with the state that is given."""

    def __init__(
        self, sensor: Localisation | None, policy: LocalisationPolicy, start: Vec3, attended: bool = True
    ) -> None:
        """Unless `attended`, nothing waits for the operator, and the first fix is trusted wherever it is."""
        self._policy = policy
        self._attended = attended
        self._start = Pose(complex(start[0], start[1]), math.nan, start[2])
        self._reader = FixReader(sensor, policy) if sensor else None
        self._patience_s = policy.lost_after_s + (1.0 / sensor.rate_hz if sensor else 0.0)
        self._watch = DriftWatch(policy)
        self._followed: Alignment | None = None
        self._held: Alignment | None = Alignment()
        self._distrust = RECKONED
        """Why `_held` is published."""
        self._drifted_m = 0.0
        """The farthest that a fix which failed for drift has been from `_held`."""
        self._acquit_after_s = math.inf
        """The watch's time at which that fix is trusted again. Infinite once the fix has drifted a second time."""
        self._silent_s = math.inf
        self._steady_s = 0.0
        """How long the fix has come with no jump and no loss."""
        self._may_have_been_moved = False
        self._confirmed = False
        """The operator has vouched for `_followed`."""
        self._asking_since_ns = 0
        """A confirmation from before this answers an earlier question."""
        self._world = self._start
        self._doubt = Doubt()
        self._scatter_m2 = 0.0
        self._t_ns: int | None = None
        self._trail_ns = 0
        self._filed: SitePosition | None = None
        self.position = SitePosition()

    def update(self, frame: Frame, state: BodyState, doubt: Doubt, findings: list[object]) -> bool:
        """Return whether `position` is new: a fix has come, the operator has acted, or `PUBLISH_NS` has passed."""
        t_ns = frame.t_ns
        reader = self._reader
        if reader and not 0 <= t_ns - self._trail_ns < TRAIL_PERIOD_NS:
            self._trail_ns = t_ns
            reader.remember(state)
        no_news = frame.pose is None and frame.operator is None and doubt is self._doubt
        if no_news and self._t_ns is not None and 0 <= t_ns - self._t_ns <= PUBLISH_NS:
            return False
        self._reckon(t_ns, state, doubt)
        if self._silent_s > self._patience_s and (self._held is None or self._acquit_after_s < math.inf):
            self._hold(LOST)
        if reader and frame.pose is not None and (fix := reader.read(frame.pose, state)):
            self._take(t_ns, fix)
        if frame.operator is not None:
            self._obey(frame.operator, state)
        self.position = position = self._publish(t_ns)
        filed = self._filed
        if filed is None or filed.status is not position.status or not 0 <= t_ns - filed.t_ns < FILE_NS:
            self._filed = position
            findings.append(position)
        return True

    def _reckon(self, t_ns: int, state: BodyState, doubt: Doubt) -> None:
        """Carry every belief along the dead reckoning since the last call."""
        if self._t_ns is None or t_ns < self._t_ns:
            self._t_ns = t_ns
            self._asking_since_ns = t_ns
        elapsed_s = (t_ns - self._t_ns) / NS_PER_S
        self._t_ns = t_ns
        self._silent_s += elapsed_s
        self._steady_s = self._steady_s + elapsed_s if self._silent_s <= self._patience_s else 0.0
        world = world_pose(state)
        if not math.isfinite(abs(world.place_m) + world.heading_rad + state.sigma_position_m):
            return
        moved_m = world.place_m - self._world.place_m
        # The state's σ includes what the filter has not yet handed over to `doubt`.
        scatter_m2 = doubt.scatter_m2 + state.sigma_position_m**2 - doubt.variance_m2
        added_m2 = max(scatter_m2 - self._scatter_m2, 0.0)
        added_m = doubt.bias_m - self._doubt.bias_m
        added_rad = doubt.heading_rad - self._doubt.heading_rad
        self._world = world
        self._doubt = doubt
        self._scatter_m2 += added_m2
        for alignment in (self._followed, self._held):
            if alignment:
                alignment.doubt = alignment.doubt.grown(moved_m, added_m2, added_m, added_rad)
        totals = self._watch.totals
        totals.elapsed_s += elapsed_s
        totals.moved_m += cmath.rect(1.0, self.position.turn_rad) * moved_m
        totals.scatter_m2 += added_m2
        totals.bias_m += added_m
        totals.heading_rad += added_rad

    def _hold(self, why: PositionStatus) -> None:
        """Stop trusting the fix. A jump or a loss does not hide a graver reason."""
        self._acquit_after_s = math.inf
        if self._held is None:
            assert self._followed is not None
            self._held = replace(self._followed)
        if self._distrust not in (DRIFTED, UNCONFIRMED):
            self._distrust = why

    def _take(self, t_ns: int, fix: Fix) -> None:
        self._silent_s = 0.0
        followed = self._followed
        if followed is None or not followed.expects(fix):
            self._begin_anew(t_ns, fix)
        else:
            reckoned = followed.doubt
            self._watch.count(*followed.follow(fix), reckoned, fix.sigma_m)
            if self._held is None:
                self._watch_drift(t_ns, followed)
            elif self._acquit_after_s < math.inf:
                self._watch.mark(followed.doubt)
                if self._watch.departure(followed.doubt):
                    self._acquit_after_s = math.inf
        if self._held is not None:
            self._reconsider()

    def _begin_anew(self, t_ns: int, fix: Fix) -> None:
        """The first fix, or one that has jumped."""
        if self._followed is not None:
            self._watch.totals.jumped_m += self._followed.miss(fix)[0]
        is_first = self._distrust is RECKONED
        agrees_with_start = (
            self._held is not None and self._held.expects(fix) and not self._may_have_been_moved
        )
        if is_first and (agrees_with_start or not self._attended):
            self._trust()
        else:
            self._hold(JUMPED)
        doubt = Doubt(fix.sigma_m**2, 0.0, fix.sigma_rad)
        self._followed = Alignment.joining(fix.site, fix.world, doubt, lift_m=self.position.offset_m[2])
        self._steady_s = 0.0
        self._confirmed = False
        self._asking_since_ns = t_ns

    def _watch_drift(self, t_ns: int, followed: Alignment) -> None:
        """Fail a fix that has drifted, and take back what it did to the position."""
        watch = self._watch
        watch.mark(followed.doubt)
        if departure := watch.departure(followed.doubt):
            self._held = replace(followed, doubt=departure.doubt)
            self._held.shift(self._world.place_m, -departure.by_m, -departure.by_rad)
            self._distrust = DRIFTED
            self._drifted_m = 0.0
            # Over a shift, a sound fix passes 3σ now and then by chance. One that drifts passes it again.
            self._acquit_after_s = watch.totals.elapsed_s + ACQUITTAL_WINDOWS * self._policy.drift_window_s
            self._steady_s = 0.0
            self._asking_since_ns = t_ns
            watch.forget()

    def _reconsider(self) -> None:
        """Trust the fix again once it has held for long enough, unless that is for the operator to say."""
        assert self._held is not None and self._followed is not None
        apart_m, apart_rad = self._apart()
        if self._distrust is DRIFTED and not self._confirmed:
            # σ soon grows to cover a failed fix, so agreement is not enough: the fix must have come back.
            away_m = abs(apart_m) + HEADING_LEVER_M * abs(apart_rad)
            self._drifted_m = max(self._drifted_m, away_m)
            came_back = away_m <= self._drifted_m / 2 and self._held.doubt.sigma_m < self._drifted_m
            is_acquitted = self._watch.totals.elapsed_s >= self._acquit_after_s
            if not (came_back or is_acquitted) or self._is_far(apart_m, apart_rad):
                self._steady_s = 0.0
        if self._steady_s < self._policy.hold_s:
            return
        if self._confirmed:
            self._watch.forget()
        elif self._distrust is UNCONFIRMED or self._is_far(apart_m, apart_rad):
            self._distrust = UNCONFIRMED
            return
        elif self._distrust is DRIFTED:
            # σ goes on covering the place by dead reckoning, as after a jump.
            self._watch.mark(self._followed.doubt)
            self._watch.totals.jumped_m += apart_m
        self._trust()

    def _trust(self) -> None:
        self._held = None
        self._distrust = FIXED
        self._acquit_after_s = math.inf
        self._may_have_been_moved = False
        self._confirmed = False

    def _apart(self) -> tuple[complex, float]:
        """The place and heading by the fix, less those held."""
        if self._held is None or self._followed is None:
            return 0j, 0.0
        here_m = self._world.place_m
        apart_rad = math.remainder(self._followed.turn_rad - self._held.turn_rad, math.tau)
        return self._followed.place(here_m) - self._held.place(here_m), apart_rad

    def _is_far(self, apart_m: complex, apart_rad: float) -> bool:
        """Whether the fix is farther off than may pass without the operator, and than dead reckoning's 3σ."""
        assert self._held is not None
        held = self._held.doubt
        moved_far = abs(apart_m) > max(self._policy.operator_jump_m, SIGMAS * held.sigma_m)
        turned_far = abs(apart_rad) > max(
            math.radians(self._policy.operator_jump_deg), SIGMAS * held.heading_rad
        )
        return self._attended and (moved_far or turned_far)

    def _obey(self, act: OperatorSample, state: BodyState) -> None:
        if act.action is OperatorAction.AT_START:
            x_m, y_m, _ = state.sole_positions_m.mean(axis=0).tolist()
            between_feet = Pose(complex(x_m, y_m), math.nan, state.heading_rad)
            ground_m = float(state.sole_positions_m[:, 2].min())
            self._held = Alignment.joining(self._start, between_feet, Doubt(), lift_m=-ground_m)
            self._rely_on_reckoning()
        elif act.action is OperatorAction.CONFIRM_POSITION and act.t_ns >= self._asking_since_ns:
            if self._silent_s <= self._patience_s:
                self._confirmed = self._held is not None
            elif self._distrust is DRIFTED:
                self._may_have_been_moved = False
            elif self.position.status is UNCONFIRMED:
                self._rely_on_reckoning()

    def _rely_on_reckoning(self) -> None:
        """The operator vouches for `_held`. The next fix is judged against it, as a first one."""
        self._followed = None
        self._distrust = RECKONED
        self._acquit_after_s = math.inf
        self._may_have_been_moved = False
        self._confirmed = False
        self._watch.forget()

    def _publish(self, t_ns: int) -> SitePosition:
        held = self._held
        followed = self._followed
        published = held or followed
        assert published is not None
        status = self._distrust
        spread = self._watch.spread()
        sigma_m = math.hypot(published.doubt.sigma_m, spread.farthest_m / SPREAD_SIGMAS)
        across_m = None if held else math.hypot(published.doubt.sigma_m, spread.across_m / SPREAD_SIGMAS)
        sigma_rad = published.doubt.heading_rad
        apart_m, apart_rad = self._apart()
        if held and followed:
            sigma_m = max(sigma_m, followed.doubt.sigma_m + abs(apart_m) / SIGMAS)
            sigma_rad = max(sigma_rad, followed.doubt.heading_rad + abs(apart_rad) / SIGMAS)
            if status is not DRIFTED and self._is_far(apart_m, apart_rad):
                status = UNCONFIRMED
        if self._may_have_been_moved and self._attended:
            status = UNCONFIRMED
        return SitePosition(
            t_ns,
            status,
            (published.offset_m.real, published.offset_m.imag, published.lift_m),
            published.turn_rad,
            sigma_m,
            sigma_rad,
            abs(apart_m),
            spread.travel_rad,
            across_m,
        )

    def snapshot(self, ground_m: float) -> dict[str, Any]:
        """`ground_m` is the height in the world of the ground under the robot."""
        return {
            "followed": self._followed and self._followed.snapshot(ground_m),
            "held": self._held and self._held.snapshot(ground_m),
            "distrust": self._distrust.value,
            "drifted_m": self._drifted_m,
            "may_have_been_moved": self._may_have_been_moved,
            "watch": self._watch.snapshot(),
        }

    def ask_for_confirmation(self) -> None:
        """The robot may have been carried. It stands until a fix that agrees has held, or the operator answers."""
        self._may_have_been_moved = True

    def restore(self, saved: dict[str, Any], place: Vec3, doubt: Doubt) -> None:
        """`place` and `doubt` are the state estimator's when the snapshot was taken. The fix counts as lost."""
        self._followed = saved["followed"] and Alignment.restored(saved["followed"])
        self._held = saved["held"] and Alignment.restored(saved["held"])
        self._distrust = PositionStatus(saved["distrust"])
        if not (self._held or (self._followed and self._distrust is FIXED)):
            raise ValueError("held")
        self._drifted_m = float(saved["drifted_m"])
        self._may_have_been_moved = bool(saved["may_have_been_moved"])
        self._watch.restore(saved["watch"])
        self._world = Pose(complex(place[0], place[1]), math.nan, place[2])
        self._doubt = doubt
        self._scatter_m2 = doubt.scatter_m2
        if self._held is None:
            self._hold(LOST)
        self.position = self._publish(0)
