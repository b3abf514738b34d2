import math
from dataclasses import dataclass, field

import numpy as np
import pytest

from surefoot import InputError
from surefoot.core.files.outputs import replacing, write_text
from surefoot.core.files.plain import plain
from surefoot.core.kinds import Side


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    target = write_text(tmp_path / "report.html", "earlier")
    with pytest.raises(RuntimeError), replacing(target) as draft:
        draft.write_text("half")
        raise RuntimeError
    assert target.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [target]


def test_a_folder_that_cannot_be_made_is_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="--out"):
        write_text(tmp_path / "file" / "report.html", "")


def test_plain_values_hold_no_nan():
    @dataclass
    class Record:
        class_: Side
        values: object
        hidden: int = field(metadata={"json": False})

    record = Record(Side.LEFT, (np.array([1.0, math.nan]), math.inf, np.int64(3)), 1)
    assert plain(record) == {"class": "L", "values": [[1.0, None], None, 3]}
