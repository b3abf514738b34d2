"""Compiled kernels on disk, under a name that changes whenever their machine code would.

Numba's own cache looks at the kernel's file alone, though the kernels that it calls and the constants that it
reads are compiled into it. It also shares one index between processes, which two of them can corrupt, and it
loads a first kernel in 0.30 s against 0.18 s here. This file uses Numba's internals, so its version is bounded.
"""

import dis
import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import caching, runtime, serialize


def fingerprint(function: FunctionType, callers: tuple[FunctionType, ...] = ()) -> str:
    """A digest of its code, its constants and the kernels below it. Paths, lines and comments play no part."""
    if function in callers:
        return function.__qualname__
    names = dict(function.__globals__)
    names.update(
        zip(function.__code__.co_freevars, (c.cell_contents for c in function.__closure__ or ()), strict=True)
    )
    read = (function.__defaults__, *_read_by(function.__code__, names, function.__doc__))
    return _digest(function.__module__, function.__qualname__, _text(read, (*callers, function)))


def _read_by(code: CodeType, names: dict[str, Any], doc: str | None) -> Iterator[object]:
    yield code.co_code, code.co_names, code.co_varnames, code.co_argcount
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _read_by(constant, names, None)
        else:
            yield None if constant is doc else constant
    value = None
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            value = names.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType | type):
            value = getattr(value, step.argval, None)
        elif step.opname != "EXTENDED_ARG":
            value = None
        if value is not None:
            yield value


def _text(value: Any, callers: tuple[FunctionType, ...]) -> str:
    if hasattr(value, "py_func"):
        return f"{fingerprint(value.py_func, callers)}{sorted(value.targetoptions.items())}"
    if isinstance(value, tuple):
        return f"({','.join(_text(each, callers) for each in value)})"
    if isinstance(value, frozenset):
        return str(sorted(map(repr, value)))
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    if isinstance(value, ModuleType) or callable(value):
        return str(getattr(value, "__name__", type(value).__name__))
    return repr(value)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """One file for each signature, so that processes which compile at the same time cannot mix them up."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._found: tuple[Any, str, str] | None = None

    def _place(self) -> tuple[Any, str, str]:
        """Numba's choice of folder, this kernel's part of a file's name, and this version's."""
        # Not at import: a kernel may read names that its module defines further down.
        if self._found is None:
            function = self._kernel.py_func
            name = f"{Path(function.__code__.co_filename).stem}.{function.__name__}"
            version = _digest(_text(self._kernel, ()), numba.__version__, np.__version__)
            self._found = (
                caching.CompileResultCacheImpl(function),
                f"{name}.{sys.implementation.cache_tag}",
                version,
            )
        return self._found

    def _file(self, signature: Any, codegen: Any) -> Path:
        store, name, version = self._place()
        variant = _digest(str(signature), codegen.magic_tuple())
        return Path(store.locator.get_cache_path(), f"{name}.{version}.{variant}.nbc")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would make its whole compiler ready here, which takes longer than loading every kernel.
        runtime.rtsys.initialize(context)
        try:
            sealed = self._file(signature, context.codegen()).read_bytes()
        except (OSError, RuntimeError):
            return None
        if hashlib.sha256(sealed[32:]).digest() != sealed[:32]:
            return None
        return self._place()[0].rebuild(context, pickle.loads(sealed[32:]))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # With a full disk, or no folder that may be written, the kernel is compiled again next time.
        with suppress(OSError, RuntimeError):
            store, name, version = self._place()
            if not store.check_cachable(compiled):
                return
            file = self._file(signature, compiled.codegen)
            payload = serialize.dumps(store.reduce(compiled))
            draft = file.with_suffix(f".{uuid.uuid4().hex}")
            draft.write_bytes(hashlib.sha256(payload).digest() + payload)
            os.replace(draft, file)
            for other in file.parent.glob(f"{name}.*.nbc"):
                if not other.name.startswith(f"{name}.{version}."):
                    other.unlink(missing_ok=True)
