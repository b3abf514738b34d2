"""The digests of many stretches, as tables. Times are those that each log's pages show."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec
import polars as pl

from surefoot.analysis.shift.reading import Stretch
from surefoot.core.units import NS_PER_S
from surefoot.logs.segments.digest import Footfall

GRAVEST_FIRST = (
    "fall",
    "runaway",
    "collision",
    "too_close",
    "load_lost",
    "slip",
    "unguarded",
    "cut",
    "sensor",
    "weighing",
)
_WHERE = {"day": str, "robot": str, "site": str, "log": str}
_FOOTFALL = dict(
    zip(
        Footfall.__struct_fields__[1:],
        (int, str, str, str, float, float, str, float, str, float, float),
        strict=True,
    )
)


def tables_of(stretches: Sequence[Stretch]) -> dict[str, pl.DataFrame]:
    def table(columns: dict[str, type], rows: Callable[[Stretch], Iterable[Sequence[Any]]]) -> pl.DataFrame:
        parts = (
            pl.DataFrame(
                [(each.day, each.digest.robot, each.digest.site, each.name, *row) for row in rows(each)],
                schema=_WHERE | columns,
                orient="row",
            )
            for each in stretches
        )
        return pl.concat(parts, rechunk=True)

    held = {"bound": str, "zone": str, "trial": str, "bound_s": float, "lost_s": float, "stops": int}
    return {
        "logs": table({"from_s": float, "to_s": float, "distance_m": float, "whole": bool}, _span),
        "bounds": table(held, lambda each: map(msgspec.structs.astuple, each.digest.held)),
        "incidents": table({"t_s": float, "kind": str, "zone": str, "detail": str}, _incidents),
        "loads": table(
            {"t_s": float, "mass_kg": float, "sigma_mass": float},
            lambda each: ((_seconds(each, t_ns), *weighed) for t_ns, *weighed in each.digest.loads),
        ),
        "sensors": table({"sensor": str, "failed_s": float}, lambda each: each.digest.failed_s.items()),
        "heat": table(
            {"joint": str, "hottest_c": float, "derates_from_c": float},
            lambda each: ((joint, *heat_c) for joint, heat_c in each.digest.hottest_c.items()),
        ),
        "steps": table({"t_s": float} | _FOOTFALL | {"signed_ground": str, "signed_condition": str}, _steps),
    }


def _steps(stretch: Stretch) -> Iterable[Sequence[Any]]:
    for step in stretch.digest.footfalls:
        signed = stretch.digest.signed.get(step.zone, ("", ""))
        yield (_seconds(stretch, step.t_ns), *msgspec.structs.astuple(step)[1:], *signed)


def _seconds(stretch: Stretch, t_ns: int) -> float:
    return (t_ns - stretch.zero_ns) / NS_PER_S


def _span(stretch: Stretch) -> list[tuple[float, float, float, bool]]:
    digest = stretch.digest
    if digest.start_ns == digest.end_ns:
        return [(0.0, 0.0, 0.0, stretch.is_whole)]
    return [
        (
            _seconds(stretch, digest.start_ns),
            _seconds(stretch, digest.end_ns),
            digest.distance_m,
            stretch.is_whole,
        )
    ]


def _incidents(stretch: Stretch) -> list[tuple[float, str, str, str]]:
    rows = [
        (_seconds(stretch, each.t_ns), each.kind, each.zone, each.detail) for each in stretch.digest.incidents
    ]
    if not stretch.is_whole:
        rows.append(
            (_span(stretch)[0][1], "cut", "", "The log ends here unclosed. What came after it is lost.")
        )
    return rows
