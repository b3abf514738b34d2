"""mutmut's mutants of one source file, each of which can be switched on in the running process."""

import gc
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import _lru_cache_wrapper as LruCache
from itertools import count
from pathlib import Path
from types import FunctionType

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "floor": "ceil", "ceil": "floor"}
_CODE = cst.Module([]).code_for_node


def _opposite(name):
    if name.value in _OPPOSITES:
        yield name.with_changes(value=_OPPOSITES[name.value])


OPERATORS = (*mutation_operators, (cst.Name, "opposite", _opposite))
"""All of mutmut's, and the one that it lacks and a limit needs most: the least for the greatest."""


@dataclass(frozen=True)
class Mutant:
    file: Path
    owner: str
    """The class of a method, followed by a dot."""
    definition: cst.FunctionDef | cst.SimpleStatementLine
    """The function, or the assignment of a module's constant, that holds the change."""
    node: cst.CSTNode
    changed: cst.CSTNode
    lines: range
    """From the start of its statement to its own end."""
    identity: str
    """The same for as long as its definition is, wherever in the file that stands."""

    def __str__(self):
        before, after = (" ".join(_CODE(node).split()) for node in (self.node, self.changed))
        return f"{self.file.parent.name}/{self.file.name}:{self.lines[-1]}: {before} → {after}"

    def apply(self, functions):
        """`functions` is what `live_functions` found. There is no way back, so call it in a fork.

        A constant that can no longer be worked out raises, as importing the mutated file would.
        """
        definition = self.definition.deep_replace(self.node, self.changed)
        made = {}
        if isinstance(definition, cst.FunctionDef):
            function = functions[str(self.file), self.owner + definition.name.value]
            exec(_CODE(definition.with_changes(decorators=())), function.__globals__, made)
            (mutated,) = made.values()
            for part in ("__code__", "__defaults__", "__kwdefaults__"):
                setattr(function, part, getattr(mutated, part))
            return
        spaces = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
        own = next(space for space in spaces if space.get("__file__") == str(self.file))
        exec(_CODE(definition), own, made)
        for name, value in made.items():
            old = own[name]
            for space in spaces:
                if name in space and space[name] is old:
                    space[name] = value


def mutants_of(file: Path) -> Iterator[Mutant]:
    """In functions, methods and the module's constants. Sentences, annotations and decorators are left alone."""
    wrapper = MetadataWrapper(cst.parse_module(file.read_text(encoding="utf-8")), unsafe_skip_copy=True)
    spans = wrapper.resolve(PositionProvider)
    for owner, definition in _definitions(wrapper.module):
        source = f"{file.name} {owner}{_CODE(definition)}"
        numbers = count()
        for node, statement in _nodes(definition, definition):
            for kind, name, operator in OPERATORS:
                if isinstance(node, kind) and not (name.startswith("string") and _is_prose(node)):
                    lines = range(spans[statement].start.line, spans[node].end.line + 1)
                    for changed in operator(node):
                        yield Mutant(
                            file, owner, definition, node, changed, lines, f"{next(numbers)} {source}"
                        )


def live_functions(files):
    """By file and qualified name. Their caches are emptied, so that no answer outlives a mutation."""
    names = set(map(str, files))
    found = {}
    for each in gc.get_objects():
        if type(each) is FunctionType and each.__code__.co_filename in names:
            found[each.__code__.co_filename, each.__code__.co_qualname] = each
        elif type(each) is LruCache and getattr(sys.modules.get(each.__module__), "__file__", "") in names:
            each.cache_clear()
    return found


def _definitions(module):
    for each in module.body:
        if isinstance(each, cst.ClassDef):
            methods = (member for member in each.body.body if isinstance(member, cst.FunctionDef))
            yield from ((f"{each.name.value}.", method) for method in methods)
        elif isinstance(each, cst.FunctionDef) or isinstance(getattr(each, "body", [0])[0], cst.Assign):
            yield "", each


def _nodes(node, statement):
    statement = node if isinstance(node, cst.BaseStatement) else statement
    yield node, statement
    for child in node.children:
        if not isinstance(child, cst.Annotation | cst.Decorator):
            yield from _nodes(child, statement)


def _is_prose(node):
    return isinstance(node, cst.SimpleString) and " " in node.value
