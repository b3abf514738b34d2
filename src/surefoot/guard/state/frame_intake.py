"""What is done to a frame before any estimator sees it: it is copied, and put on a clock that never steps back."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import Frame
from surefoot.core.numerics.quick import converter
from surefoot.core.units import Array, to_ns

PAUSE_NS = to_ns(0.3)
"""Nobody knows how long a step of the clock took. It counts as a pause that the state estimate cannot bridge."""


def _copier(kind: Any) -> Callable[[Any], Any] | None:
    """What makes a value of this annotation from whatever a caller has. None if the value can be kept."""
    origin = get_origin(kind)
    parts = get_args(kind)
    if kind in (int, float, bool):
        plain: Callable[[Any], Any] = kind
        return plain
    if kind == Array or "float32" in str(parts):
        dtype = np.float64 if kind == Array else np.float32
        return lambda values: np.array(values, dtype, order="C")
    if origin is UnionType:
        return _copier(next(part for part in parts if part is not NoneType))
    if origin in (tuple, frozenset):
        each = _copier(parts[0]) or (lambda value: value)
        return lambda values: origin([None if value is None else each(value) for value in values])
    if isinstance(kind, type) and is_dataclass(kind):
        copiers = {name: _copier(hint) for name, hint in get_type_hints(kind).items()}
        return converter(kind, {name: copier for name, copier in copiers.items() if copier})
    return None


_copy_frame: Any = _copier(Frame)


def owned(frame: Frame) -> Frame:
    """A copy that shares nothing writable with the caller, in the number types that the kernels are compiled for."""
    try:
        copy: Frame = _copy_frame(frame)
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        remedy = "Give it the sample that `Frame` names, with numbers in it, or leave it out."
        raise InputError(f"cannot be read ({error})", remedy, place=f"Frame.{_spoilt(frame)}") from None
    return copy


def _spoilt(frame: Frame) -> str:
    """The first field that cannot be copied."""
    for field in fields(Frame):
        try:
            _copy_frame(replace(Frame(t_ns=0), **{field.name: getattr(frame, field.name)}))
        except (AttributeError, TypeError, ValueError, OverflowError):
            return field.name
    return ""


class SteadyClock:
    """The caller's time plus a shift that takes up each step back, so that every age and timeout keeps running."""

    def __init__(self, jitter_s: float) -> None:
        self._jitter_ns = to_ns(jitter_s)
        self._latest_ns: int | None = None
        self._shift_ns = 0

    def restamp(self, frame: Frame) -> Frame:
        t_ns = frame.t_ns + self._shift_ns
        latest_ns = t_ns if self._latest_ns is None else self._latest_ns
        stepped_back = latest_ns - t_ns > self._jitter_ns
        # One frame stamped zero is a step back and then a leap forward, which gives the shift back.
        leapt_forward = self._shift_ns > 0 and t_ns - latest_ns > max(self._shift_ns - 2 * PAUSE_NS, PAUSE_NS)
        if stepped_back or leapt_forward:
            self._shift_ns = max(latest_ns + PAUSE_NS - frame.t_ns, 0)
            t_ns = frame.t_ns + self._shift_ns
        self._latest_ns = max(latest_ns, t_ns)
        return self._shifted(frame) if self._shift_ns else frame

    def _shifted(self, frame: Frame) -> Frame:
        """A sample that was stamped before the step would lie in the future, and is left out."""
        changes: dict[str, Any] = {"t_ns": frame.t_ns + self._shift_ns}
        for field in fields(Frame):
            sample = getattr(frame, field.name)
            if hasattr(sample, "t_ns"):
                is_from_before = sample.t_ns - frame.t_ns > self._jitter_ns
                changes[field.name] = (
                    None if is_from_before else replace(sample, t_ns=sample.t_ns + self._shift_ns)
                )
        return replace(frame, **changes)
