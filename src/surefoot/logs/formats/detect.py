"""Opens a file or a bag's folder with the reader that its first bytes call for."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from surefoot.core.errors import InputError
from surefoot.core.files.description import MAX_BYTES
from surefoot.logs.formats import arrays, compression, db3_file, mcap_file, ros1_file, workbook
from surefoot.logs.formats.packets import BagFile
from surefoot.logs.formats.text import TextTable
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems, Severity
from surefoot.logs.mapping.source import Source

_BAG_FILE = re.compile(r".*\.(mcap|db3|bag)(\.zstd?)?")
_CONTAINERS: dict[bytes, Callable[[Path, Problems, Path], BagFile]] = {
    mcap_file.MAGIC: mcap_file.McapFile,
    ros1_file.MAGIC: ros1_file.Ros1File,
    db3_file.MAGIC: db3_file.Db3File,
}


class Opener:
    """Opens each path once, and keeps unpacked copies for as long as it lives."""

    def __init__(self, problems: Problems, messages: Path | None = None) -> None:
        self.sources: dict[Path, Source] = {}
        self.problems, self.messages = problems, messages
        self.keepers: list[Any] = []
        """Temporary folders, which go when this does."""

    def open(self, path: Path) -> Source:
        key = path.resolve()
        if key not in self.sources:
            try:
                folder = path.parent if path.name == "metadata.yaml" else path
                self.sources[key] = self._folder(folder) if folder.is_dir() else self._file(path)
            except OSError as error:
                file = error.filename or path
                raise InputError(f"cannot be read ({error.strerror})", "Check the path.", file) from None
        return self.sources[key]

    def _file(self, path: Path) -> Source:
        file, head = self._plain(path)
        if container := self._container(file, head, path):
            return self._bag(path, [container])
        if head.startswith(b"PAR1"):
            from surefoot.logs.formats.parquet import ParquetTable

            return ParquetTable(file, path)
        if head.startswith(workbook.MAGIC):
            return workbook.Workbook(file, path)
        is_hdf5 = arrays.HDF5_MAGIC in (head[:8], head[512:520])
        is_matlab = head.startswith(arrays.MATLAB_MAGIC) and head[126:128] in (b"IM", b"MI")
        if is_hdf5 or is_matlab:
            return arrays.ArrayFile(file, path, is_hdf5, is_matlab)
        if head.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError("is an old or locked Excel file", "Save it as xlsx or CSV.", path)
        if _BAG_FILE.fullmatch(path.name):
            raise _no_bag(path)
        return TextTable(file, self.problems, path)

    def _plain(self, path: Path) -> tuple[Path, bytes]:
        """The file to read, unpacked if need be, and its first bytes."""
        if path.stat().st_size > ceilings.FILE_BYTES:
            raise ceilings.over("the file", ceilings.FILE_BYTES, "Split it.", path)
        if not path.is_file():
            raise InputError("is not a regular file", "A log is read more than once: save it first.", path)
        file = path
        if method := compression.compression_of(_head(path)):
            file, keeper = compression.unpacked(path, method, self.problems)
            self.keepers.append(keeper)
        if not (head := _head(file)):
            raise InputError("is empty", "Give a log with at least one sample.", path)
        return file, head

    def _container(self, file: Path, head: bytes, path: Path) -> BagFile | None:
        reader = next((reader for magic, reader in _CONTAINERS.items() if head.startswith(magic)), None)
        return reader(file, self.problems, path) if reader else None

    def _bag(self, path: Path, files: list[BagFile]) -> Source:
        from surefoot.logs.formats.bag import Bag
        from surefoot.logs.formats.ros_types import folder_types

        return Bag(path, files, self.problems, folder_types(self.messages) if self.messages else {})

    def _folder(self, folder: Path) -> Source:
        paths, promised = _bag_files(folder), 0
        if not paths:
            remedy = "Give a log file or a ROS bag's folder, or name the folder's files in a --map."
            raise InputError("is a folder with no bag in it", remedy, folder)
        if (folder / "metadata.yaml").is_file():
            listed, promised = self._metadata(folder / "metadata.yaml")
            present = [path for name in listed for path in paths if path.name in (name, f"{name}.zstd")]
            if present and len(present) < len(listed):
                absent = ", ".join(name for name in listed if not (folder / name).exists())
                self._incomplete("missing_file", folder, f"lacks {absent}, which its metadata.yaml lists.")
            paths = list(dict.fromkeys(present)) or paths
        files = []
        for path in paths:
            if len(paths) > 1 and path.stat().st_size < len(db3_file.MAGIC):
                self._incomplete("truncated", path, "is empty.")
            elif container := self._container(*self._plain(path), path):
                files.append(container)
            else:
                raise _no_bag(path)
        if promised > (held := sum(sum(file.counts.values()) for file in files)):
            self._incomplete("missing_messages", folder, f"lists {promised} messages, but holds {held}.")
        return self._bag(folder, files)

    def _metadata(self, path: Path) -> tuple[list[str], int]:
        try:
            with path.open("rb") as stream:
                facts = YAML(typ="safe").load(stream.read(MAX_BYTES))["rosbag2_bagfile_information"]
            return [Path(name).name for name in facts["relative_file_paths"]], int(facts["message_count"])
        except (YAMLError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
            message = f"{path} cannot be understood, so every bag file beside it was read."
            self.problems.add("metadata", Severity.NOTE, path.name, message)
            return [], 0

    def _incomplete(self, kind: str, path: Path, message: str) -> None:
        self.problems.add(kind, Severity.INCOMPLETE, path.name, f"{path} {message}")


def _head(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(520)


def _no_bag(path: Path) -> InputError:
    return InputError("does not start as an MCAP file or a ROS bag does", "Copy it again.", path, "byte 0")


def _bag_files(folder: Path) -> list[Path]:
    """With _10 after _9, and without the compressed twin of an unpacked file."""
    files = [path for path in folder.iterdir() if _BAG_FILE.fullmatch(path.name) and path.is_file()]
    files = [path for path in files if path.with_suffix("") not in files]
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name))
