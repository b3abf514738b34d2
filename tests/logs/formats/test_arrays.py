import h5py
import numpy as np
import openpyxl
import polars as pl
import pytest
from scipy.io import savemat

from bench import _recordings as made
from surefoot.core.errors import InputError
from surefoot.logs.mapping.log import open_log

WALK = made.walk(1, 50)


def parquet(path):
    pl.DataFrame(WALK).write_parquet(path)


def hdf5(path):
    with h5py.File(path, "w") as file:
        for name, values in WALK.items():
            file[f"run/{name}"] = values
        file["run/left_z"][:] *= 1e3
        file["run/left_z"].attrs["units"] = "mm"
        file["calibration"] = np.eye(6)


def hdf5_records(path):
    with h5py.File(path, "w") as file:
        file["rows"] = np.rec.fromarrays(list(WALK.values()), names=list(WALK))


def matlab(path):
    savemat(path, {"run": WALK, "operator": "x"}, do_compression=True, appendmat=False)


def xlsx(path):
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet("Data")
    for row in (["Walk", 3], [], list(WALK), *np.column_stack(list(WALK.values())).tolist()):
        sheet.append(row)
    book.save(path)


WRITERS = [parquet, hdf5, hdf5_records, matlab, xlsx]


@pytest.mark.parametrize("write", WRITERS)
def test_native_names_need_no_map_in_any_format(tmp_path, write):
    write(tmp_path / "log.data")
    rows = open_log(tmp_path / "log.data").read(["left_fz", "left_z"])
    assert rows.t_ns.tolist() == list(range(0, 10**9, 2 * 10**7))
    assert rows["left_fz"] == pytest.approx(WALK["left_fz"])
    assert rows["left_z"] == pytest.approx(WALK["left_z"])


@pytest.mark.parametrize("write", WRITERS)
def test_a_cut_file_is_refused(tmp_path, write):
    path = tmp_path / "log.data"
    write(path)
    path.write_bytes(path.read_bytes()[:1500])
    with pytest.raises(InputError, match="cannot be read as"):
        open_log(path)


def test_parquet_structs_lists_and_dates_become_fields(tmp_path):
    stamps = np.array([5, 7], "datetime64[ms]")
    table = {"at": stamps, "foot": [{"force": [1.0, 2.0, 3.0]}, {"force": [4.0, 5.0, 6.0]}]}
    pl.DataFrame(table).write_parquet(tmp_path / "log[1].parquet")
    (tmp_path / "map.yaml").write_text("streams: [{time: at, columns: {left_force: foot.force}}]")
    rows = open_log(tmp_path / "log[1].parquet", tmp_path / "map.yaml").read(["left_fz"])
    assert (rows.t_ns.tolist(), rows["left_fz"].tolist()) == ([5_000_000, 7_000_000], [3, 6])


def test_an_array_that_was_never_written_is_not_read_for_ever(tmp_path):
    with h5py.File(tmp_path / "log.h5", "w") as file:
        file.create_dataset("left_fz", (10**12,), "f8", chunks=(1000,))
    with pytest.raises(InputError, match="unpacked size"):
        open_log(tmp_path / "log.h5")


@pytest.mark.parametrize("write", [matlab, xlsx])
def test_a_format_that_is_read_whole_has_a_limit(tmp_path, monkeypatch, write):
    write(tmp_path / "log.data")
    monkeypatch.setattr(
        "surefoot.logs.mapping.ceilings.LOADED_BYTES", (tmp_path / "log.data").stat().st_size + 100
    )
    with pytest.raises(InputError, match="unpacked size is over the limit"):
        open_log(tmp_path / "log.data")
