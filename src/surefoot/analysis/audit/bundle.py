"""A bundle: one zip file with a run log, and all that is needed to read and replay it elsewhere."""

import hashlib
import json
import os
import platform
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal
from xml.etree import ElementTree

from pydantic import AfterValidator, ValidationError

from surefoot.analysis.audit.shadow import taken_on_trust
from surefoot.analysis.audit.tolerance import TOLERANCE
from surefoot.analysis.audit.verdicts import RuleResult, Verdict, overall
from surefoot.core.errors import InputError
from surefoot.core.files.description import MAX_BYTES, Section
from surefoot.core.files.digest import SHORT, Sha256, file_digest
from surefoot.core.files.outputs import replacing
from surefoot.core.files.plain import plain
from surefoot.core.version import VERSION
from surefoot.guard.physics.model.files import load_spec
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.reader import RunLog

MANIFEST, RUN, REPORT, ASSUMPTIONS = "surefoot-bundle.json", "run.mcap", "report.html", "assumptions.json"
TRIALS = "trials/"
DESCRIPTIONS = ("robot", "site", "policy", "admitted")
SPARE_BYTES = 2**28
"""Unpacked, a bundle may be this much larger. Its log is compressed already, and is stored as it is."""
_AGAIN = "Ask for it again, as `surefoot audit --bundle` wrote it."


def _inside(name: str) -> str:
    parts = PurePosixPath(name).parts
    if not parts or name.startswith("/") or ".." in parts or any(letter in name for letter in "\\:\0"):
        raise ValueError(f"{name!r} is not a path inside the bundle")
    return name


Member = Annotated[str, AfterValidator(_inside)]


class BundleManifest(Section):
    version: Literal[1] = 1
    surefoot: str
    machine: str
    log: str
    """What the run log was called."""
    tolerance: float
    """For the reader. A verifier holds the replay to its own."""
    verdict: Verdict
    rules: dict[str, Verdict]
    model: Member | None = None
    files: dict[Member, Sha256]


@dataclass(frozen=True, slots=True)
class Unpacked:
    folder: Path
    manifest: BundleManifest
    altered: tuple[str, ...]
    """The files that are changed, missing or not listed."""


def assumptions_text(header: RunHeader) -> str:
    return _json({"version": 1, "assumptions": plain(taken_on_trust(header))})


def pack(
    log: RunLog, rules: tuple[RuleResult, ...], report: Path, tables: Mapping[str, Path], target: Path
) -> Path:
    """`tables` are those that the trial records were worked out from, by their SHA-256."""
    header = log.header
    texts = {
        f"{name}.json": getattr(header, name).model_dump_json(by_alias=True, indent=1)
        for name in DESCRIPTIONS
    }
    texts[ASSUMPTIONS] = assumptions_text(header)
    trials = {f"{TRIALS}{sha256[:SHORT]}-{_plain(path.name)}": path for sha256, path in tables.items()}
    with header.loadable_robot() as robot, replacing(target) as draft:
        model = dict(_model_files(robot.model.file)) if robot.model.file else {}
        files = {RUN: log.path, REPORT: report, **model, **trials}
        digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
        manifest = BundleManifest(
            surefoot=VERSION,
            machine=f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
            log=log.path.name,
            tolerance=TOLERANCE,
            verdict=overall(rules),
            rules={rule.name: rule.verdict for rule in rules},
            model=next(iter(model), None),
            files={name: file_digest(path) for name, path in files.items()} | digests,
        )
        try:
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                for name, text in {MANIFEST: manifest.model_dump_json(indent=1), **texts}.items():
                    archive.writestr(name, text)
                for name, path in files.items():
                    archive.write(path, name, zipfile.ZIP_STORED if name == RUN else None)
        except OSError as error:
            raise InputError(f"cannot be written ({error.strerror})", "Give another --out.", target) from None
    return target


def is_bundle(path: Path) -> bool:
    """Even a cut one starts with its manifest."""
    try:
        with path.open("rb") as file:
            start = file.read(64)
        if start.startswith(b"PK") and MANIFEST.encode() in start:
            return True
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def unpack(path: Path, folder: Path) -> Unpacked:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            if sum(entry.file_size for entry in entries) > 2 * path.stat().st_size + SPARE_BYTES:
                raise InputError("unpacks to far more than a bundle does", _AGAIN, path)
            with archive.open(MANIFEST) as listed:
                manifest = BundleManifest.model_validate_json(listed.read(MAX_BYTES))
            names = [entry.filename for entry in entries]
            for name in manifest.files.keys() & names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except ValidationError as error:
        first = error.errors()[0]
        remedy = f"{_AGAIN} One from a later release needs that release."
        raise InputError(f"{first['loc'][:1]}: {first['msg']}", remedy, path, MANIFEST) from None
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, KeyError, RuntimeError) as error:
        raise InputError(f"cannot be unpacked ({error})", _AGAIN, path) from None
    if not (folder / RUN).is_file():
        raise InputError(f"has no {RUN}", _AGAIN, path)
    # Of two entries with one name, another program may show the one that is not checked.
    altered = {name for name in names if name not in (*manifest.files, MANIFEST) or names.count(name) > 1}
    altered |= {
        name for name, sha in manifest.files.items() if name not in names or file_digest(folder / name) != sha
    }
    return Unpacked(folder, manifest, tuple(sorted(altered)))


def _plain(name: str) -> str:
    """A file's name that every system can unpack."""
    return re.sub(r"[^\w.-]+", "-", name)[-100:]


def _json(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False)


def _model_files(main: Path) -> Iterator[tuple[str, Path]]:
    """The model first, then the files that it includes and the meshes that give it mass, laid out as they are."""
    files, named = [main], []
    for file in files:
        for include in ElementTree.fromstring(file.read_bytes().lstrip()).iter("include"):
            named.append(Path(include.get("file", "")))
            places = (Path(os.path.normpath(beside.parent / named[-1])) for beside in (main, file))
            files += [place for place in places if place.is_file() and place not in files][:1]
    spec = load_spec(main)
    meshes = [Path(spec.meshdir) / mesh.file for mesh in spec.meshes if mesh.file]
    if fixed := next((path for path in (*named, *meshes) if path.is_absolute()), None):
        raise InputError(f"needs {fixed}, which another computer lacks", "Name it by a relative path.", main)
    files += [Path(os.path.normpath(main.parent / mesh)) for mesh in meshes]
    root = os.path.commonpath([file.parent for file in files])
    return ((f"model/{file.relative_to(root).as_posix()}", file) for file in files)
