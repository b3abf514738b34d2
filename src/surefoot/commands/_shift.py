"""`shift`: what a folder of run logs adds up to."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

import polars as pl

from surefoot.analysis.shift.reading import Stretch, stretches_under
from surefoot.analysis.shift.tables import GRAVEST_FIRST, tables_of
from surefoot.analysis.shift.totals import Shift, ShiftIncident, lost_times, suggestions_from
from surefoot.analysis.shift.trends import trends_in
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT, FORMULA_STARTS, replacing
from surefoot.report.pages.page import write_page
from surefoot.report.pages.shift_page import shift_page

BEFORE_S = 4.0
AFTER_S = 2.0
"""An incident is shown with so much around it."""


def shift(
    folder: str | PathLike[str],
    *,
    clips: int = 5,
    out: str | PathLike[str] = DEFAULT_OUT,
    progress: Callable[[float, str], None] = lambda share, note: None,
    warn: Callable[[str], None] = lambda _: None,
) -> Shift:
    """Add up every run log under a folder. The `clips` gravest incidents get a page in 3D, if `view` is installed."""
    if clips < 0:
        raise InputError(f"{clips} cannot be right", "Give 0 or more.", place="--clips")
    stretches, problems = stretches_under(Path(folder), progress)
    tables = tables_of(stretches)
    name = Path(folder).resolve().name[:200]
    beside = Path(out) / f"{name}-shift"
    logs = tables["logs"]
    by_name = {each.name: each for each in stretches}
    incidents = [_incident(row, by_name[row["log"]]) for row in tables["incidents"].rows(named=True)]
    incidents.sort(key=lambda each: (*GRAVEST_FIRST, each.kind).index(each.kind))
    shown = (
        [index for index, each in enumerate(incidents) if each.command][:clips] if find_spec("viser") else []
    )
    for index in shown:
        progress(1.0, f"the {incidents[index].kind} at {incidents[index].t_s:.0f} s")
        incidents[index] = _with_view(
            incidents[index], by_name[incidents[index].log], beside / str(index + 1), warn
        )
    result = Shift(
        folder=Path(folder),
        simulated=any(each.digest.simulated for each in stretches),
        runs=sum(each.starts_a_run for each in stretches),
        days=logs["day"].n_unique(),
        robots=tuple(logs["robot"].unique().sort()),
        duration_s=float((logs["to_s"] - logs["from_s"]).sum()),
        distance_m=float(logs["distance_m"].sum()),
        loads=len(tables["loads"]),
        carried_kg=float(tables["loads"]["mass_kg"].sum()),
        lost_s=float(tables["bounds"]["lost_s"].sum()),
        stops=lost_times(tables["bounds"]),
        incidents=tuple(incidents),
        trends=trends_in(tables["steps"]),
        suggestions=suggestions_from(tables["bounds"]),
        problems=tuple(problems),
        tables=tuple(file for title, table in tables.items() for file in _write(table, beside / title)),
        report=Path(out) / f"{name}-shift.html",
    )
    for problem in problems:
        warn(problem)
    write_page(shift_page(result, tables), result.report)
    return result


def _incident(row: dict[str, object], stretch: Stretch) -> ShiftIncident:
    found = ShiftIncident(**{name: value for name, value in row.items() if name != "site"})  # type: ignore[arg-type]
    span = f"--start {max(found.t_s - BEFORE_S, 0.0):.1f} --end {found.t_s + AFTER_S:.1f}"
    command = f"surefoot view {shlex.quote(str(_log_at(stretch)))} {span}"
    return replace(found, command=command) if stretch.has_samples else found


def _log_at(stretch: Stretch) -> Path:
    """A clock that starts again at each run names no one moment of a folder, so there the segment itself is shown."""
    return (
        stretch.source
        if stretch.zero_ns or stretch.source.is_file()
        else stretch.source / Path(stretch.name).name
    )


def _with_view(
    incident: ShiftIncident, stretch: Stretch, out: Path, warn: Callable[[str], None]
) -> ShiftIncident:
    from surefoot.commands._view import view

    try:
        page = view(
            _log_at(stretch), start=max(incident.t_s - BEFORE_S, 0.0), end=incident.t_s + AFTER_S, out=out
        ).page
    except InputError as error:
        warn(f"{incident.log} has no view of {incident.t_s:.1f} s: it {error.cause}.")
        return incident
    return replace(incident, view=str(page.relative_to(out.parents[1]))) if page else incident


def _write(table: pl.DataFrame, stem: Path) -> list[Path]:
    """In the CSV, a quote goes before any text that a spreadsheet would take for a formula."""
    text = pl.col(pl.String)
    is_formula = text.str.slice(0, 1).is_in(FORMULA_STARTS)
    with replacing(stem.with_suffix(".parquet")) as draft:
        table.write_parquet(draft)
    with replacing(stem.with_suffix(".csv")) as draft:
        table.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep()).write_csv(draft)
    return [stem.with_suffix(".parquet"), stem.with_suffix(".csv")]
