"""The identity of the reference controller: a hash of its gains."""

import ast
from pathlib import Path

from surefoot import locomotion
from surefoot.core.digest import SHORT, digest


def reference_digest(folder: Path = Path(locomotion.__file__).parent) -> str:
    """Of the numbers in the package's named constants. Comments, names and layout do not count."""
    gains = []
    for file in folder.glob("*.py"):
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if (
                isinstance(node, ast.Assign | ast.AnnAssign)
                and node.value
                and (numbers := _numbers(node.value))
            ):
                gains.append(numbers)
    return digest(sorted(gains))[:SHORT]


def _numbers(node: ast.AST) -> list[float]:
    if isinstance(node, ast.Constant):
        return [float(node.value)] if isinstance(node.value, int | float) else []
    sign = -1.0 if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) else 1.0
    return [sign * number for child in ast.iter_child_nodes(node) for number in _numbers(child)]
