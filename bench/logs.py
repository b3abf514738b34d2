"""The readers: decoding speed beside rosbags, and seeded fuzzing."""

import tempfile
import time
from pathlib import Path

from rosbags.highlevel import AnyReader

from bench import _recordings as made
from bench._log_fuzz import fuzz
from surefoot.logs.mapping.log import open_log

MESSAGES = 200_000
FUZZ_SEEDS = range(100_000, 109_000)


def with_rosbags(path):
    with AnyReader([path]) as reader:
        return sum(reader.deserialize(raw, link.msgtype) is not None for link, _, raw in reader.messages())


def with_surefoot(path):
    """Every field, from opening the file."""
    (source,) = open_log(path).sources
    (channel,) = source.channels.values()
    return sum(len(batch["@received"]) for batch in source.read(channel.name, channel.fields))


def rate(read, path):
    times = []
    for _ in range(3):
        start = time.process_time()
        assert read(path) == MESSAGES
        times.append(time.process_time() - start)
    return MESSAGES / min(times)


def main():
    with tempfile.TemporaryDirectory() as name:
        for kind, member in ((made.WRENCH_TYPE, "wrench"), (made.IMU_TYPE, "linear_acceleration")):
            stamps = range(made.START_NS, made.START_NS + MESSAGES * 10**6, 10**6)
            rows = (
                (
                    "/a",
                    kind,
                    t,
                    {
                        "header": {"stamp": t, "frame_id": "sensor"},
                        member: {"x": i / 7, "force": {"x": i / 7}},
                    },
                )
                for i, t in enumerate(stamps)
            )
            bag = made.write_bag(Path(name) / member, rows)
            theirs, ours = rate(with_rosbags, bag), rate(with_surefoot, bag)
            print(
                f"{kind}: {ours:,.0f} a second, rosbags {theirs:,.0f}: {ours / theirs:.1f}× (target 3×)",
                flush=True,
            )
        refused, faults, longest_s = fuzz(Path(name), FUZZ_SEEDS)
        print(
            f"Fuzzing: {len(FUZZ_SEEDS):,} files, {refused:,} refused, {len(faults)} faults (target 0);",
            end=" ",
        )
        print(f"the slowest took {longest_s:.1f} s")
        for seed, error in faults.items():
            print(f"  seed {seed}: {error!r}")
