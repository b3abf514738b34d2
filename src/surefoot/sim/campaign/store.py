"""A campaign's results on disk. Each is a Parquet file of its own at first, and is later merged into one."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from surefoot.core.errors import InputError
from surefoot.core.files.outputs import replacing
from surefoot.sim.campaign.plan import Job
from surefoot.sim.campaign.result import BoundTime, Covered, RunResult

FORMAT_VERSION = 1
TABLE = "runs.parquet"
LEAST_MERGED = 200
"""Loose results are merged once there are this many, or a tenth of the table if that is more."""

_PARTS = {"coverage": Covered, "time_by_bound": BoundTime}
_COUNTS = dict.fromkeys(("estimates", "within_1", "within_2", "within_3"), pl.Int64)
_SCHEMA: dict[str, Any] = {
    "version": pl.Int64,
    "strategy": pl.String,
    "seed": pl.Int64,
    "slow_mps": pl.Float64,
    "outcome": pl.String,
    "reason": pl.String,
    "passable": pl.Boolean,
    **dict.fromkeys(("distance_m", "duration_s", "max_slide_m"), pl.Float64),
    **dict.fromkeys(("separation_violations", "release_violations", "trespasses"), pl.Int64),
    "coverage": pl.List(pl.Struct({"estimator": pl.String, **_COUNTS})),
    "time_by_bound": pl.List(
        pl.Struct({"bound": pl.String, "duration_s": pl.Float64, "distance_m": pl.Float64})
    ),
}


class CampaignStore:
    """Every file appears whole or not at all, and a loose one goes only after the table holds it."""

    def __init__(self, folder: Path) -> None:
        self.table = folder / TABLE
        self._folder = folder
        self.results: dict[Job, RunResult] = {}
        self._loose = 0
        self.merge()

    def add(self, result: RunResult) -> None:
        self.results[result.job] = result
        _write([result], self._folder / f"run-{result.strategy}-{result.slow_mps}-{result.seed}.parquet")
        self._loose += 1
        if self._loose >= max(LEAST_MERGED, len(self.results) // 10):
            self.merge()

    def merge(self) -> None:
        """It reads the folder again, where another campaign of the same plan may be writing."""
        loose = [file for file in self._folder.glob("run-*.parquet") if ".partial" not in file.name]
        for file in (self.table, *loose):
            self.results |= {result.job: result for result in _read(file)}
        _write((self.results[job] for job in sorted(self.results)), self.table)
        for file in loose:
            file.unlink(missing_ok=True)
        self._loose = 0


def _write(results: Iterable[RunResult], target: Path) -> None:
    rows = [{"version": FORMAT_VERSION, **asdict(result)} for result in results]
    listed = [row | {name: list(row[name]) for name in _PARTS} for row in rows]
    with replacing(target) as draft, draft.open("wb") as file:
        pl.DataFrame(listed, _SCHEMA).write_parquet(file)


def _result(row: dict[str, Any]) -> RunResult:
    parts: dict[str, Any] = {
        name: tuple(part(**each) for each in row.get(name, ())) for name, part in _PARTS.items()
    }
    return RunResult(**row | parts)


def _read(path: Path) -> list[RunResult]:
    try:
        # From an open file, since polars takes a path as a pattern.
        with path.open("rb") as file:
            table = pl.read_parquet(file)
        # A column that an earlier release did not write takes its default.
        names = [name for name in _SCHEMA if name in table.columns]
        return [_result(row) for row in table.select(names).drop("version").to_dicts()]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, TypeError, pl.exceptions.PolarsError) as error:
        cause = f"is not a campaign's results, or is damaged ({str(error).splitlines()[0]})"
        raise InputError(cause, "Move it away, and its runs are run again.", path) from None
