"""Takes a checkpoint, and makes a guard of one.

It is a pickle that may call only `builders`, and what NumPy, MuJoCo and shapely store their own values with. The
descriptions are not in it: they come from the log's header. A buffer that the guard keeps must start
as zeros, or a checkpoint would copy stale memory into the log.
"""

import io
import pickle
import sys
import types
from collections.abc import Iterable
from enum import Enum
from functools import cache
from operator import attrgetter
from typing import Any

import mujoco
import numpy as np
import zstandard

from surefoot.core.errors import InputError
from surefoot.core.files.description import PACKAGE
from surefoot.core.files.digest import SHORT, digest, file_digest
from surefoot.guard.checkpoint import builders
from surefoot.guard.guard import Guard, descriptions_of

MOST_BYTES = 256 * 2**20
_FOREIGN = {
    "builtins": {"complex", "range", "slice", "int", "float", "list", "dict"},
    "collections": {"Counter", "OrderedDict", "defaultdict", "deque"},
    "datetime": {"datetime", "timedelta", "timezone"},
    "mujoco._structs": {"MjData", "MjModel"},
    "numpy": {"dtype", "ndarray", "record"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "pathlib": {"PosixPath"},
    "pathlib._local": {"PosixPath"},
    "pydantic_core._pydantic_core": {"TzInfo"},
    "shapely.io": {"from_wkb"},
    "shapely.strtree": {"STRtree"},
    builders.__name__: {each.__name__ for each in builders.BUILDERS},
}


@cache
def build() -> str:
    """A checkpoint is read only where this is the same: the guard's code, Python's version and MuJoCo's."""
    files = sorted(file for package in ("core", "guard") for file in (PACKAGE / package).rglob("*.py"))
    return digest([*map(file_digest, files), sys.version_info[:2], mujoco.__version__])[:SHORT]


class Checkpointer:
    """Build it before the first tick, and call `take` between ticks."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        writer = _Writer(io.BytesIO(), guard, {})
        writer.dump(guard)
        self._fields = {
            id(array): (owner, name, array)
            for owner in writer.owners
            for name in dir(owner)
            if not name.startswith("_") and isinstance(array := getattr(owner, name, None), np.ndarray)
        }

    def take(self, findings: Iterable[object] = ()) -> bytes:
        """`findings` are the latest of each kind. Those of the guard's own kinds are kept with it."""
        own = [each for each in findings if type(each).__module__.startswith(builders.OWN)]
        packed = io.BytesIO()
        with zstandard.ZstdCompressor(level=-1).stream_writer(packed, closefd=False) as stream:
            _Writer(stream, self._guard, self._fields).dump((self._guard, own))
        return packed.getvalue()


def resumed(checkpoint: bytes, fresh: Guard) -> tuple[Guard, list[object]]:
    """The guard as it was, and its latest findings. `fresh` is one that was built from the same descriptions."""
    try:
        plain = zstandard.ZstdDecompressor().stream_reader(checkpoint).read(MOST_BYTES)
        guard, findings = _Reader(io.BytesIO(plain), fresh).load()
        if not isinstance(guard, Guard):
            raise ValueError("it is not of a guard")
    except Exception as error:  # A damaged pickle raises whatever it trips on.
        raise InputError(
            f"its checkpoint cannot be read ({error})", "Give it as Surefoot wrote it."
        ) from None
    return guard, list(findings)


class _Reader(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, fresh: Guard) -> None:
        super().__init__(file)
        self._descriptions = descriptions_of(fresh)

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (builders.__name__, builders.description.__name__):
            return self._descriptions.__getitem__
        if name not in _FOREIGN.get(module, ()):
            raise ValueError(f"it names {module}.{name}")
        return super().find_class(module, name)


class _Writer(pickle.Pickler):
    def __init__(self, file: Any, guard: Guard, fields: dict[int, tuple[Any, str, Any]]) -> None:
        super().__init__(file, protocol=4)
        self._described = {id(each): index for index, each in enumerate(descriptions_of(guard))}
        self._fields = fields
        self.owners: list[Any] = []
        """MuJoCo's models and data, which own arrays that the estimators keep."""

    def reducer_override(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind is np.ndarray or kind is np.void:
            return self._shared(value)
        if (index := self._described.get(id(value))) is not None:
            return builders.description, (index,)
        where = (kind.__module__, kind.__name__)
        if f"{kind.__module__}.".startswith(builders.OWN):
            if isinstance(value, Enum):
                return builders.member, (*where, value.name)
            if isinstance(value, tuple):
                return builders.named_tuple, (*where, tuple(value))
            attributes = {name: getattr(value, name) for name in _slots_of(kind) if hasattr(value, name)}
            return builders.blank, where, attributes or None, None, None, builders.fill
        if kind in (mujoco.MjData, mujoco.MjModel):
            self.owners.append(value)
        return _callable(value)

    def _shared(self, value: Any) -> Any:
        """Estimators keep views of each other's arrays and of MuJoCo's, and a plain pickle would make each a copy."""
        whole = value
        while isinstance(whole.base, np.ndarray):
            whole = whole.base
        if whole is value:
            found = self._fields.get(id(value))
            return (builders.mujoco_field, found[:2]) if found else NotImplemented
        if (
            not (whole.flags.c_contiguous and whole.flags.writeable)
            or value.dtype.hasobject
            or not value.size
        ):
            return NotImplemented
        offset = value.__array_interface__["data"][0] - whole.__array_interface__["data"][0]
        if type(value) is np.void:
            return builders.record, (whole, offset, value.dtype)
        return builders.view, (whole, offset, value.shape, value.strides, value.dtype)


def _callable(value: Any) -> Any:
    if isinstance(value, types.MethodType):
        return builders.method, (value.__self__, value.__name__)
    if isinstance(value, attrgetter):
        return builders.getter, value.__reduce__()[1]
    if hasattr(value, "cache_parameters"):
        return builders.cached, (value.__wrapped__, value.cache_parameters()["maxsize"])
    if not isinstance(value, types.FunctionType) or value.__module__ == builders.__name__:
        return NotImplemented
    if not value.__module__.startswith(builders.GUARD):
        return NotImplemented
    outer = value.__qualname__.partition(".")[0]
    codes = builders.codes_in(value.__module__, outer)
    index = next(index for index, code in enumerate(codes) if code is value.__code__)
    state = ([cell.cell_contents for cell in value.__closure__ or ()], value.__defaults__)
    return builders.function, (value.__module__, outer, index), state, None, None, builders.enclose


@cache
def _slots_of(kind: type) -> tuple[str, ...]:
    slots = (name for each in kind.__mro__ for name in vars(each).get("__slots__", ()))
    return tuple(dict.fromkeys(name for name in ("__dict__", *slots) if name != "__weakref__"))
