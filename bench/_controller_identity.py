"""The identity of the reference controller: a hash of the gains that its evidence was made with.

The gains are all its named constants, which `GAINS_FILE` lists. Moving or renaming one changes nothing.
"""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

from surefoot.autonomy.navigation import route_follower
from surefoot.core.files.description import BUILTIN
from surefoot.core.files.digest import SHORT, digest
from surefoot.sim import controller

GAINS_FILE = BUILTIN / "trials" / "reference-gains.json"
_PACKAGE = Path(controller.__file__).parent
_FOLLOWER = Path(route_follower.__file__)
"""It steers every trial, so its gains count as the controller's."""

Gains = dict[str, list[float]]
"""The numbers in each constant, by `module.NAME`."""


def reference_digest(folder: Path = _PACKAGE) -> str:
    return digest(present_gains(folder))[:SHORT]


def recorded_gains() -> Gains:
    gains: Gains = json.loads(GAINS_FILE.read_text(encoding="utf-8"))["gains"]
    return gains


def present_gains(folder: Path = _PACKAGE) -> Gains:
    """Every constant in the source. One that was moved or renamed goes by its recorded name."""
    recorded = recorded_gains()
    found = constants(folder)
    unclaimed = [name for name in found if name not in recorded]
    for name in (name for name in recorded if name not in found):
        # A constant that moved keeps its name. One that was renamed keeps its value.
        moved = [other for other in unclaimed if _bare(other) == _bare(name)]
        unchanged = [other for other in moved or unclaimed if found[other] == recorded[name]]
        if unchanged:
            unclaimed.remove(unchanged[0])
            found[name] = found.pop(unchanged[0])
    return dict(sorted(found.items()))


def record_gains(gains: Gains) -> None:
    rows = ",\n".join(f"  {json.dumps(name)}: {json.dumps(numbers)}" for name, numbers in gains.items())
    GAINS_FILE.write_text(f'{{"version": 1, "gains": {{\n{rows}\n}}}}\n', encoding="utf-8")


def constants(folder: Path = _PACKAGE) -> Gains:
    modules = {
        ".".join(file.relative_to(folder).with_suffix("").parts): file
        for file in sorted(folder.rglob("*.py"))
    }
    return {
        f"{module}.{name}": numbers
        for module, file in {**modules, "route": _FOLLOWER}.items()
        for node in _statements(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
        for name, value in _assigned(
            node.targets[0] if isinstance(node, ast.Assign) else node.target, node.value
        )
        if (numbers := _numbers(value))
    }


def _statements(module: ast.Module) -> Iterator[ast.stmt]:
    """Those at the top of a module, and of its classes."""
    for node in module.body:
        yield from node.body if isinstance(node, ast.ClassDef) else [node]


def _assigned(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        for each, part in zip(target.elts, value.elts, strict=False):
            yield from _assigned(each, part)


def _numbers(node: ast.AST) -> list[float]:
    if isinstance(node, ast.Constant):
        return [float(node.value)] if isinstance(node.value, int | float) else []
    sign = -1.0 if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) else 1.0
    return [sign * number for child in ast.iter_child_nodes(node) for number in _numbers(child)]


def _bare(name: str) -> str:
    return name.rpartition(".")[2].lstrip("_")
