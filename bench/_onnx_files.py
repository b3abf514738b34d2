"""The four public G1 policies as ONNX files, built from the arrays in the data folder."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FOLDERS = {
    "rl-gym": "g1-policy",
    "falcon": "g1-policy-falcon",
    "holosoma": "g1-policy-holosoma",
    "rl-lab": "g1-policy-rl-lab",
}


def save(path, nodes, inputs, outputs, arrays, **options):
    """`inputs` and `outputs` are shapes by name."""
    ports = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in shapes.items()]
        for shapes in (inputs, outputs)
    ]
    constants = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
    graph = helper.make_graph(nodes, "policy", *ports, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, path, **options)


def layers(source, result, names):
    """Linear layers with ELU between them. `names` holds each one's weight and bias."""
    nodes = []
    for weight, bias in names[:-1]:
        nodes.append(helper.make_node("Gemm", [source, weight, bias], [f"{weight}/sum"], transB=1))
        source = f"{weight}/elu"
        nodes.append(helper.make_node("Elu", [f"{weight}/sum"], [source]))
    return [*nodes, helper.make_node("Gemm", [source, *names[-1]], [result], transB=1)]


def _four(prefix=""):
    return [(f"{prefix}w{layer}", f"{prefix}b{layer}") for layer in range(4)]


def _recurrent(path, given):
    def reordered(name):
        """PyTorch's gates are input, forget, cell, output. ONNX's are input, output, forget, cell."""
        return np.concatenate([np.split(given[name], 4)[gate] for gate in (0, 3, 1, 2)])[None]

    arrays = {name: array for name, array in given.items() if not name.startswith("lstm")}
    arrays |= {
        "w": reordered("lstm_input_weight"),
        "r": reordered("lstm_state_weight"),
        "axis": np.array([0]),
    }
    arrays["b"] = np.hstack([reordered("lstm_input_bias"), reordered("lstm_state_bias")])
    lstm = (["sequence", "w", "r", "b", "", "h_in", "c_in"], ["", "h_out", "c_out"])
    nodes = [
        helper.make_node("Unsqueeze", ["obs", "axis"], ["sequence"]),
        helper.make_node("LSTM", *lstm, hidden_size=64),
        helper.make_node("Squeeze", ["h_out", "axis"], ["memory"]),
        *layers("memory", "actions", [("hidden_weight", "hidden_bias"), ("output_weight", "output_bias")]),
    ]
    state = [1, 1, 64]
    inputs = {"obs": [1, 47], "h_in": state, "c_in": state}
    save(path, nodes, inputs, {"actions": [1, 12], "h_out": state, "c_out": state}, arrays)


def build(data, policy, path):
    with np.load(data / "robots" / FOLDERS[policy] / "weights.npz") as saved:
        arrays = {name: saved[name].astype(np.float32) for name in saved}
    if policy == "rl-gym":
        _recurrent(path, arrays)
    elif policy == "falcon":
        nodes = [node for half in ("lower", "upper") for node in layers("obs", half, _four(f"{half}_"))]
        nodes.append(helper.make_node("Concat", ["lower", "upper"], ["actions"], axis=1))
        save(path, nodes, {"obs": ["batch", 575]}, {"actions": ["batch", 29]}, arrays)
    else:
        inputs = {"obs": [1, arrays["w0"].shape[1]]}
        save(path, layers("obs", "actions", _four()), inputs, {"actions": [1, 29]}, arrays)
