"""An ONNX network, run on one thread so that runs repeat, with its recurrent state."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from surefoot.core.errors import InputError, suggest
from surefoot.core.extras import import_extra
from surefoot.core.robot.learned import LearnedPolicy
from surefoot.core.units import Array

_TYPES = {"tensor(double)": np.float64, "tensor(float16)": np.float16, "tensor(int64)": np.int64}
_DIRECTION = re.compile(r"(?:^|[_.])(?:in|out|input|output|next|new|prev)(?=$|[_.\d])")
"""What tells a state's input from its output, as in h_in and h_out, or hidden and next_hidden."""


class Network:
    def __init__(self, policy: LearnedPolicy) -> None:
        self._file = policy.network
        self._session = _session(policy)
        self._inputs = {each.name: each for each in self._session.get_inputs()}
        outputs = [each.name for each in self._session.get_outputs()]
        by_stem = {_stem(name): name for name in outputs}
        observed = {each.input for each in policy.observations}
        state = policy.state or {
            name: by_stem[_stem(name)]
            for name in self._inputs
            if _stem(name) and _stem(name) in by_stem and name not in observed
        }
        for name, source in state.items():
            self._require("input", name, list(self._inputs))
            self._require("output", source, outputs)
        actions = policy.action.output or next((name for name in outputs if name not in state.values()), "")
        self._require("output", actions, outputs)
        self.observed_inputs = [name for name in self._inputs if name not in state]
        self._fed_back = list(state)
        self._fetched = [actions, *state.values()]
        self._feed = {name: self._shaped(name, np.zeros(self.width(name) or 1)) for name in state}

    def width(self, name: str) -> int | None:
        """How many numbers an input takes, in a batch of one. None if the file leaves that open."""
        shape = self._inputs[name].shape
        return math.prod(_batch_of_one(shape)) if not shape or isinstance(shape[-1], int) else None

    def run(self, observed: Mapping[str, Array], remember: bool = True) -> Array:
        """The action. With `remember`, the recurrent state moves on."""
        feed = self._feed | {name: self._shaped(name, values) for name, values in observed.items()}
        try:
            action, *state = self._session.run(self._fetched, feed)
        except Exception as error:  # ONNX Runtime's errors share no root of their own.
            remedy = "Check 'observations' and 'state' against how it was exported."
            raise InputError(f"cannot be run: {_brief(error)}", remedy, self._file) from None
        if remember:
            self._feed = dict(zip(self._fed_back, state, strict=True))
        return np.asarray(action, dtype=float).ravel()

    def _shaped(self, name: str, values: Array) -> Any:
        port = self._inputs[name]
        shape = [*_batch_of_one(port.shape[:-1]), -1] if port.shape else []
        return values.astype(_TYPES.get(port.type, np.float32)).reshape(shape)

    def _require(self, kind: str, name: str, names: list[str]) -> None:
        if name not in names:
            raise InputError(f"has no {kind} '{name}'", suggest(name, names), self._file)


def _session(policy: LearnedPolicy) -> Any:
    runtime = import_extra("onnxruntime", "policy", "an ONNX policy")
    if policy.network_bytes().startswith(b"version https://git-lfs"):
        raise InputError("is a Git LFS pointer, not the network", "Run `git lfs pull`.", policy.network)
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return runtime.InferenceSession(str(policy.network), options, providers=["CPUExecutionProvider"])
    except Exception as error:
        remedy = "Give an ONNX file. A PyTorch policy is converted by torch.onnx.export."
        raise InputError(
            f"is not a network that can be run: {_brief(error)}", remedy, policy.network
        ) from None


def _stem(name: str) -> str:
    return _DIRECTION.sub("", name).strip("_.")


def _batch_of_one(shape: list[Any]) -> list[int]:
    return [size if isinstance(size, int) else 1 for size in shape]


def _brief(error: Exception) -> str:
    return " ".join(str(error).rpartition(" : ")[2].split())[:300]
