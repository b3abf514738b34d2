from dataclasses import fields

from surefoot.sim.campaign.result import BoundTime, Covered, RunResult
from surefoot.sim.campaign.store import _read, _write


def test_every_field_of_a_result_survives_a_resume(tmp_path):
    parts = ((Covered("mass", 4, 1, 2, 3),), (BoundTime("trial", 2.0, 1.5),))
    values = ("measured", 7, 0.3, "ARRIVED", "It arrived.", True, 9.0, 20.0, 0.01, 1, 2, 3, *parts)
    result = RunResult(**{field.name: value for field, value in zip(fields(RunResult), values, strict=True)})
    assert all(getattr(result, field.name) != field.default for field in fields(result))
    _write([result], tmp_path / "runs.parquet")
    assert _read(tmp_path / "runs.parquet") == [result]
