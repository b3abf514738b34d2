"""Makes one small change at a time in the code that decides, and counts how many changes its tests notice.

Each mutant runs in a fork of this process, so no file is touched. SEED draws another sample, and PACKAGES
(with commas) leaves the others out.
"""

import ast
import os
import random
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src" / "surefoot"
GUARD_TESTS = ("guard/test_guard.py",)
OBEDIENCE_TESTS = ("audit/test_obedience.py",)
RULES = ("record", "ground", "payload", "people")
GATES = ("gates", "*_gate", "standing", "approval", "scope")
SAMPLED = {"admission": 50, "guard": 25, "audit": 125}
TESTS = {
    **{f"admission/{name}.py": ("admission/test_gates.py",) for name in GATES},
    "guard/intersection.py": ("guard/test_intersection.py",),
    "guard/guard.py": GUARD_TESTS,
    "guard/own_bounds.py": GUARD_TESTS,
    **{f"audit/rules/{name}.py": (f"audit/test_{name}_rules.py",) for name in RULES},
    "audit/moment.py": (*(f"audit/test_{name}_rules.py" for name in RULES), "audit/test_judge.py"),
    "audit/rules/steps.py": OBEDIENCE_TESTS,
    "audit/obedience.py": OBEDIENCE_TESTS,
    "audit/upsets.py": OBEDIENCE_TESTS,
    "audit/judge.py": ("audit/test_judge.py",),
    "audit/verdicts.py": ("audit/test_judge.py",),
}
"""The quick tests that must notice a change in each file."""
PRELOADED = {
    "admission": (
        "pytest",
        "hypothesis",
        "mujoco",
        "shapely",
        "surefoot.core.evidence",
        "surefoot.core.policy",
    ),
    "guard": (
        "surefoot.state.estimator",
        "surefoot.locomotion.controller",
        "surefoot.logs.run.reader",
        *(f"surefoot.guard.{name}_stage" for name in ("feet", "terrain", "people", "payload", "carry")),
    ),
    "audit": ("surefoot.guard.guard", "surefoot.logs.run.writer"),
}
"""What is imported once, before the mutants of each package. None of it imports that package's files."""
CPU_LIMIT_S = 60

_SWAPS = {
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
_SWAPS |= {
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
_SWAPS |= {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
_CALLS = {"min": "max", "max": "min", "any": "all", "all": "any"}


@dataclass(frozen=True)
class Mutant:
    file: Path
    tests: tuple[str, ...]
    place: int
    """Counts the changeable nodes of the file."""


def _changed(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Compare(left, [first, *rest], others) if type(first) in _SWAPS:
            return ast.Compare(left, [_SWAPS[type(first)](), *rest], others)
        case ast.BoolOp(operator, values):
            return ast.BoolOp(_SWAPS[type(operator)](), values)
        case ast.BinOp(left, operator, right) if type(operator) in _SWAPS:
            return ast.BinOp(left, _SWAPS[type(operator)](), right)
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            return operand
        case ast.Constant(bool(value)):
            return ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            return ast.Constant(value + 1)
        case ast.Call(ast.Name(name), arguments, keywords) if name in _CALLS:
            return ast.Call(ast.Name(_CALLS[name], ast.Load()), arguments, keywords)
    return None


def _changeable(node: ast.AST) -> Iterator[ast.AST]:
    """Wording, type hints and decorators decide nothing."""
    if _changed(node):
        yield node
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns", "decorator_list"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr):
                    yield from _changeable(child)


def _mutated(mutant: Mutant) -> tuple[ast.Module, str]:
    tree = ast.parse(mutant.file.read_text(encoding="utf-8"))
    target = list(_changeable(tree))[mutant.place]
    changed = ast.copy_location(_changed(target), target)
    place = f"{mutant.file.relative_to(SOURCE)}:{target.lineno}"
    note = f"{place}: {ast.unparse(target):.70} → {ast.unparse(changed):.70}"

    class Swap(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return changed if node is target else self.generic_visit(node)

    return ast.fix_missing_locations(Swap().visit(tree)), note


def _passes(tests: tuple[str, ...], file: Path | None = None, tree: ast.Module | None = None) -> bool:
    sys.stdout.flush()
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_LIMIT_S)
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        unchanged = SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda loader, name: (
            compile(tree, loader.path, "exec") if Path(loader.path) == file else unchanged(loader, name)
        )
        paths = [str(ROOT / "tests" / each) for each in tests]
        os._exit(import_module("pytest").main(["-xq", "--tb=no", "-p", "no:cacheprovider", *paths]))
    finally:
        os._exit(1)


def _prepare(preloaded: tuple[str, ...], mutants: list[Mutant]) -> None:
    for name in preloaded:
        import_module(name)
    loaded = {Path(getattr(module, "__file__", "") or "") for module in list(sys.modules.values())}
    if fixed := loaded & {mutant.file for mutant in mutants}:
        sys.exit(f"{min(fixed)} is already imported, so it cannot be changed.")
    for tests in {mutant.tests for mutant in mutants}:
        if not _passes(tests):
            sys.exit(f"{', '.join(tests)} fails with no change made.")


def run() -> None:
    files = {file: tests for pattern, tests in TESTS.items() for file in sorted(SOURCE.glob(pattern))}
    every = [
        Mutant(file, tests, place)
        for file, tests in files.items()
        for place, _ in enumerate(_changeable(ast.parse(file.read_text(encoding="utf-8"))))
    ]
    asked = os.environ.get("PACKAGES", ",".join(SAMPLED)).split(",")
    tried, killed = Counter(), Counter()
    for package, preloaded in PRELOADED.items():
        pool = [mutant for mutant in every if mutant.file.relative_to(SOURCE).parts[0] == package]
        own = random.Random(int(os.environ.get("SEED", 0))).sample(
            pool, SAMPLED[package] * (package in asked)
        )
        _prepare(preloaded, own)
        for mutant in own:
            tree, note = _mutated(mutant)
            tried[package] += 1
            if _passes(mutant.tests, mutant.file, tree):
                print(f"survived ({tried.total()}): {note}")
            else:
                killed[package] += 1
    print(
        ", ".join(f"{package} {killed[package]} of {count}" for package, count in tried.items()),
        f"(sampled from {len(every)})",
    )
    print(f"killed {killed.total()} of {tried.total()} (target: 90%)")


def main() -> None:
    """In a new interpreter, since another part may have imported the files that are to be changed."""
    subprocess.run([sys.executable, "-c", "from bench.mutants import run; run()"], cwd=ROOT, check=True)
