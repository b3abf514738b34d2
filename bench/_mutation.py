"""One small change to a source file, made in the running process. No file is touched."""

import ast
import gc
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType

_OPPOSITES = (
    *((ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn)),
    *((ast.And, ast.Or), (ast.Add, ast.Sub), (ast.Mult, ast.Div), ("min", "max"), ("any", "all")),
)
_SWAPS = {one: other for pair in _OPPOSITES for one, other in (pair, pair[::-1])}
_SKIPPED = ("annotation", "returns", "decorator_list", "defaults", "kw_defaults")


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
        case ast.Call(ast.Name(name), arguments, keywords) if name in _SWAPS:
            return ast.Call(ast.Name(_SWAPS[name], ast.Load()), arguments, keywords)
    return None


def _changeable(node: ast.AST, statement: ast.AST | None = None) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each with its statement. Wording, type hints, decorators, defaults and compiled kernels are left out."""
    if isinstance(node, ast.FunctionDef) and any(
        "kernel" in ast.unparse(each) for each in node.decorator_list
    ):
        return
    statement = node if isinstance(node, ast.stmt) else statement
    if _changed(node):
        yield node, statement
    for name, value in ast.iter_fields(node):
        for child in () if name in _SKIPPED else value if isinstance(value, list) else [value]:
            field = isinstance(node, ast.ClassDef) and not isinstance(child, ast.FunctionDef)
            if isinstance(child, ast.AST) and not (field or isinstance(child, ast.JoinedStr)):
                yield from _changeable(child, statement)


@dataclass(frozen=True)
class Mutant:
    file: Path
    place: int
    """Counts the changeable nodes of the file."""
    lines: range
    """From the start of its statement. Empty for a constant of the module."""
    note: str

    def apply(self) -> None:
        tree = ast.parse(self.file.read_text(encoding="utf-8"))
        before = compile(tree, self.file, "exec")
        target, statement = list(_changeable(tree))[self.place]

        class Swap(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                return ast.copy_location(_changed(node), node) if node is target else self.generic_visit(node)

        ast.fix_missing_locations(Swap().visit(tree))
        if not self.lines:
            self._assign_again(statement)
            return
        codes = dict(zip(_codes(before), _codes(compile(tree, self.file, "exec")), strict=True))
        for each in _FUNCTIONS.get(str(self.file), ()):
            each.__code__ = codes.get(each.__code__, each.__code__)

    def _assign_again(self, statement: ast.AST) -> None:
        """In its own module, and in those that imported it by name."""
        spaces = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
        own = next(space for space in spaces if space.get("__file__") == str(self.file))
        old = dict(own)
        exec(compile(ast.Module([statement], []), self.file, "exec"), own)
        for name in [name for name in old if own[name] is not old[name]]:
            for space in spaces:
                if name in space and space[name] is old[name]:
                    space[name] = own[name]


def mutants_of(file: Path) -> Iterator[Mutant]:
    tree = ast.parse(file.read_text(encoding="utf-8"))
    for place, (node, statement) in enumerate(_changeable(tree)):
        lines = range(0) if statement in tree.body else range(statement.lineno, node.end_lineno + 1)
        change = f"{ast.unparse(node):.70} → {ast.unparse(_changed(node)):.70}"
        yield Mutant(file, place, lines, f"{file.parent.name}/{file.name}:{node.lineno}: {change}")


_FUNCTIONS: dict[str, list[FunctionType]] = {}


def find_functions() -> None:
    """Call once, when everything has been imported."""
    for each in gc.get_objects():
        if type(each) is FunctionType:
            _FUNCTIONS.setdefault(each.__code__.co_filename, []).append(each)
    gc.freeze()


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _codes(each)
