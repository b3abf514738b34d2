"""Damages good logs, maps and models at random. Surefoot may refuse them, but in no other way may it fail."""

import random
import time
from pathlib import Path

import numpy as np

from bench import _recordings as made
from surefoot.commands._check import check
from surefoot.core.errors import InputError

_TOKENS = [
    b",",
    b";",
    b"\n",
    b'"',
    b"\0",
    b"-",
    b"1e308",
    b"nan",
    b"inf",
    b"[",
    b"{",
    b"*",
    b"\xff" * 4,
    b"\0" * 8,
    b"#",
]
_MAP = """version: 1
streams:
  - part: left_foot
    time: {from: t, unit: ms, offset_s: 0.5}
    sensor: {position_m: [0, 0, 0.1], quat: [1, 0, 0, 0]}
    joints: [a, b]
    columns:
      force: {from: [fx, -fy, fz], unit: lbf, scale: -1, frame: world}
      moment: [tx, ty, tz]
      quaternion: {from: [qw, qx, qy, qz], order: wxyz}
      q: [tx, ty]
"""


def originals(folder):
    """Each is the file to damage, the log to check and its map."""
    wrist, walk = made.wrist(12, 5), made.walk(3, 40)
    rows = list(made.wrench_messages(wrist, "/ft"))
    joints = [
        (
            "/joint_states",
            "sensor_msgs/msg/JointState",
            made.START_NS + i * 10**7,
            {"name": ["a", "bc"], "position": [i, 2]},
        )
        for i in range(20)
    ]
    zeros = np.zeros((10, 29))
    low = made.low_state_messages(
        np.arange(10) * 10**6, zeros, zeros, zeros, zeros[:, :3], zeros[:, :3], zeros[:, :4]
    )
    table = made.write_table(folder / "wrist.csv", wrist, 5)
    logs = [
        table,
        made.write_table(folder / "walk.csv", walk, 5),
        made.write_mcap(folder / "loose.mcap", [*rows[:20], *joints, *low], use_chunking=False),
        made.write_mcap(
            folder / "plain.mcap", rows + joints, compression="NONE", chunk_size=2000, enable_crcs=False
        ),
        made.write_mcap(folder / "zstd.mcap", rows, chunk_size=2000),
        made.write_mcap(folder / "json.mcap", rows, encoding="json", use_chunking=False),
        made.write_bag(folder / "one.bag", rows + joints),
        next(made.write_bag(folder / "two", rows + joints, storage="sqlite3").glob("*.db3")),
    ]
    (folder / "map.yaml").write_text(_MAP)
    kept = made.write_table(folder / "kept.csv", wrist, 5)
    return [*((log, log, None) for log in logs), (folder / "map.yaml", kept, folder / "map.yaml")]


def damaged(data, dice):
    data = bytearray(data)
    for _ in range(dice.choice((1, 1, 2, 8))):
        at = dice.randrange(len(data) + 1) if dice.random() < 0.7 else dice.randrange(min(len(data), 400) + 1)
        how, token = dice.randrange(6), dice.choice(_TOKENS)
        if how == 0:
            del data[at:]
        elif how == 1:
            del data[at : at + dice.randrange(1, 30)]
        elif how == 2:
            data[at:at] = token
        elif how == 3:
            data[at : at + len(token)] = token
        else:
            data[at : at + 1] = dice.randbytes(1)
    return bytes(data)


def fuzz(folder: Path, seeds):
    """Gives how many were refused, the faults by seed, and the longest run in seconds of CPU."""
    targets = [(file, file.read_bytes(), log, map_path) for file, log, map_path in originals(folder)]
    refused, faults, longest_s = 0, {}, 0.0
    for seed in seeds:
        file, data, log, map_path = targets[seed % len(targets)]
        file.write_bytes(damaged(data, random.Random(seed)))
        start = time.process_time()
        try:
            if draft := check(log, map=map_path, out=folder / "out").map:
                draft.unlink()
        except InputError:
            refused += 1
        except Exception as error:
            faults[seed] = error
        longest_s = max(longest_s, time.process_time() - start)
    return refused, faults, longest_s
