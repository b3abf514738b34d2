"""What the feet find, against the simulator's truth. Every run is closed-loop, on random ground."""

import math
import statistics
from collections.abc import Callable, Sequence

from bench._foot_trials import GROUNDS, HELD_M, SLID_M, Trial, finish, paired, walk
from surefoot.core.records.feet import Grip, PatchClass, SinkageTag

FIRST_SEED = 3000
"""Those below it were used in development."""
WALKS = (13, 60)
"""On each ground, and onto a slick."""


def _share(name: str, trials: Sequence[Trial], test: Callable[[Trial], bool], target: str = "") -> None:
    count = sum(map(test, trials))
    share = f"{count / len(trials):.2%}" if trials else "none"
    print(f"  {name:<52}{share:>9}  {count:>5} of {len(trials):<5} {target}")


def _median(name: str, values: Sequence[float], unit: str, target: str) -> None:
    middle = statistics.median(values) if values else math.nan
    print(f"  {name:<52}{middle:>6.1f} {unit:<3} {'':>5}of {len(values):<5} {target}")


def _stiffness(trials: Sequence[Trial]) -> None:
    """A patch of the wrong class counts as a miss."""

    def k_error(trial: Trial) -> float:
        patch = trial.step.patch
        return abs(patch.k_n_per_m - trial.truth.ground.stiffness) if patch.sigma_k > 0 else math.inf

    def canopy_error(trial: Trial) -> float:
        patch = trial.step.patch
        return (
            abs(patch.canopy_m - trial.truth.ground.canopy)
            if patch.class_ is PatchClass.LAYERED
            else math.inf
        )

    def k_covered(trial: Trial) -> bool:
        patch = trial.step.patch
        if patch.sigma_k > 0:
            return k_error(trial) <= 3 * patch.sigma_k
        return patch.k_n_per_m <= trial.truth.ground.stiffness

    soft = [trial for trial in trials if 10e3 <= trial.truth.ground.stiffness <= 45e3 and trial.fresh]
    grassy = [trial for trial in trials if trial.truth.ground.canopy]
    _median(
        "k, 10-45 kN/m: median error", [100 * k_error(t) / t.truth.ground.stiffness for t in soft], "%", "20%"
    )
    _share("  UNKNOWN", soft, lambda t: t.step.patch.class_ is PatchClass.UNKNOWN)
    _share(
        "  of the rest, 3σ covers the truth",
        [t for t in soft if t.step.patch.k_n_per_m > 0],
        k_covered,
        "99%",
    )
    _median("canopy, 20-80 mm: median error", [1e3 * canopy_error(t) for t in grassy], "mm", "10 mm")
    for name, some in (
        ("", grassy),
        (" in LAYERED steps", [t for t in grassy if canopy_error(t) < math.inf]),
    ):
        _share(
            f"  3σ covers the truth{name}",
            some,
            lambda t: canopy_error(t) <= 3 * t.step.patch.sigma_canopy,
            "99%",
        )


def _sinkage(trials: Sequence[Trial]) -> None:
    def tagged(tag: SinkageTag) -> Callable[[Trial], bool]:
        return lambda trial: tag in trial.step.sinkage.tags

    firm = [trial for trial in trials if trial.truth.ground.stiffness > 100e3]
    mud = [trial for trial in trials if trial.truth.ground.creep >= 0.02]
    sucked = [t for t in trials if t.truth.suction_n >= 60]
    _share("mud of 20 mm/s or more: YIELDING", mud, tagged(SinkageTag.YIELDING), "90%")
    _share("suction of 60 N or more: ADHESIVE", sucked, tagged(SinkageTag.ADHESIVE), "90%")
    _share("firm ground: either tag", firm, lambda t: bool(t.step.sinkage.tags), "under 2%")


def _slip(trials: Sequence[Trial]) -> None:
    def called(grip: Grip) -> Callable[[Trial], bool]:
        return lambda trial: trial.step.slip.verdict is grip

    slid = [trial for trial in trials if trial.truth.slide_after_landing_m >= SLID_M]
    held = [trial for trial in trials if trial.truth.slide_after_landing_m <= HELD_M]
    between = [trial for trial in trials if HELD_M < trial.truth.slide_after_landing_m < SLID_M]

    def delays(since: Callable[[Trial], int]) -> list[float]:
        return [max(t.slip_ns - since(t), 0) / 1e6 if t.slip_ns else math.inf for t in slid]

    _share("slid 20 mm or more: STICK", slid, called(Grip.STICK), "never")
    _share("  SLIP", slid, called(Grip.SLIP), "90%")
    _median("  median delay from onset", delays(lambda t: t.truth.onset_ns), "ms", "100 ms")
    _median("  and from the stance's first 1 mm", delays(lambda t: t.truth.stirred_ns), "ms", "")
    _share("slid 2-20 mm: SLIP", between, called(Grip.SLIP))
    _share("held (2 mm or less): SLIP", held, called(Grip.SLIP), "0.1%")
    _share("  CREEP", held, called(Grip.CREEP))
    for ground in GROUNDS:
        _share(f"  UNKNOWN on {ground}", [t for t in held if t.ground == ground], called(Grip.UNKNOWN), "10%")


def score(trials: Sequence[Trial]) -> None:
    _stiffness(trials)
    _sinkage(trials)
    _slip(trials)


def main() -> None:
    for odometry in (True, False):
        trials: list[Trial] = []
        for ground in GROUNDS:
            for seed in range(FIRST_SEED, FIRST_SEED + WALKS[ground == "slick"]):
                run = walk(ground, seed, odometry)
                trials += paired(ground, finish(run), run.findings)
        print(f"{len(trials)} simulated steps, {'with' if odometry else 'without'} odometry", flush=True)
        score(trials)


if __name__ == "__main__":
    main()
