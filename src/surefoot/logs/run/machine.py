"""The log of a machine that has no guard: its scenario, then its records, each kind on a topic of its own."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from surefoot.core.errors import InputError
from surefoot.core.files.outputs import replacing
from surefoot.core.version import VERSION
from surefoot.logs.run.container import ChunkWriter
from surefoot.logs.run.derived import codec_for
from surefoot.logs.run.scan import LogEntry, LogScanner
from surefoot.logs.run.topics import finding_topic

T = TypeVar("T")

MACHINE = "surefoot.machine"
FORMAT_VERSION = "1"
CHUNK_NS = 5_000_000_000


@contextmanager
def writing_machine(target: Path, metadata: Mapping[str, Any]) -> Iterator[Callable[[int, Any], None]]:
    """Yields a function of a time and a record."""
    with replacing(target) as draft, draft.open("wb") as file:
        container = ChunkWriter(file, f"surefoot {VERSION}")
        container.metadata(MACHINE, {"version": FORMAT_VERSION, "metadata": json.dumps(metadata)})
        channels: dict[type, int] = {}

        def put(t_ns: int, record: Any) -> None:
            kind: Any = type(record)
            if t_ns // CHUNK_NS != container.time_ns // CHUNK_NS:
                container.flush()
            container.time_ns = t_ns
            if kind not in channels:
                channels[kind] = container.channel(finding_topic(kind), *codec_for(kind).schema())
            container.add(channels[kind], codec_for(kind).encode(record))

        yield put
        container.finish()


def is_machine_log(path: str | PathLike[str]) -> bool:
    scan = LogScanner(Path(path))
    next(scan.entries(lambda _: True), None)
    return MACHINE in scan.metadata


class MachineLog:
    simulated = True

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path, self._scan = Path(path), LogScanner(Path(path))
        self._kept: dict[str, list[LogEntry]] = defaultdict(list)
        for entry in self._scan.entries(lambda _: True):
            self._kept[entry.topic].append(entry)
        self.complete = self._scan.intact
        head = self._scan.metadata.get(MACHINE, {})
        try:
            self.metadata: dict[str, Any] = dict(
                json.loads(head["metadata"] if head["version"] == FORMAT_VERSION else "")
            )
        except (KeyError, TypeError, ValueError):
            remedy = "Give the .mcap file that `surefoot simulate mine` of this release wrote."
            raise InputError(
                f"is not a version {FORMAT_VERSION} log of a machine", remedy, self.path
            ) from None

    def findings(self, record: type[T]) -> list[tuple[int, T]]:
        kind: Any = record
        return [
            (e.t_ns, self._scan.decode(e, codec_for(kind).revive)) for e in self._kept[finding_topic(record)]
        ]
