"""Everything that a program may be written against. `python -m tests.released.surface` records it."""

import dataclasses
import enum
import inspect
import typing
from importlib import import_module
from pathlib import Path

import pydantic
from cyclopts import App, Parameter

from surefoot.cli._overview import COMMANDS, module_of

RECORDED = Path(__file__).with_name("surface.txt")
PACKAGES = ("surefoot", "surefoot.commands", "surefoot.autonomy")
EXPORTED = {name for package in PACKAGES for name in import_module(package).__all__}
DOCUMENTED = {"RunLog": {"__init__", "simulated", "ticks"}}
"""Exported classes of which only these members are public."""
DESCRIPTIONS = (
    "core.robot:Robot",
    "core.site:Site",
    "core.policy:Policy",
    "sim.scenarios.scenario:Scenario",
    "evidence.trials.plan:Plan",
)


def surface():
    """For each function, record, enumeration, description and command, the names that it offers."""
    found, seen = {}, set()
    for package in map(import_module, PACKAGES):
        found[package.__name__] = set(package.__all__)
        for name in package.__all__:
            _visit(getattr(package, name), found, seen)
    for module, _, name in (each.partition(":") for each in DESCRIPTIONS):
        _visit(getattr(import_module(f"surefoot.{module}"), name), found, seen)
    for name in COMMANDS:
        app = App(default_parameter=Parameter(negative=()))
        app.command(getattr(import_module(module_of(name)), name))
        _flags(f"surefoot {name}", app[name], found)
    return found


def _visit(thing, found, seen):
    """Kinds are known by their bare names, since their modules are not public."""
    for part in typing.get_args(thing):
        for each in part if isinstance(part, list) else [part]:
            _visit(each, found, seen)
    if inspect.isfunction(thing):
        _function(thing.__qualname__, thing, found, seen)
    elif inspect.isclass(thing) and thing.__module__.startswith("surefoot") and thing not in seen:
        seen.add(thing)
        names = found.setdefault(thing.__name__, set())
        if issubclass(thing, enum.Enum):
            names |= {str(member.value) for member in thing}
        elif issubclass(thing, pydantic.BaseModel):
            names |= {field.alias or name for name, field in thing.model_fields.items()}
            for field in thing.model_fields.values():
                _visit(field.annotation, found, seen)
        elif dataclasses.is_dataclass(thing):
            for name, kind in typing.get_type_hints(thing).items():
                names.add(name)
                _visit(kind, found, seen)
        if thing.__name__ in EXPORTED:
            members = {name: vars(thing)[name] for name in DOCUMENTED.get(thing.__name__, vars(thing))}
            names |= {name for name in members if not name.startswith(("_", "model_"))}
            for name, method in members.items():
                if inspect.isfunction(method) and (name == "__init__" or not name.startswith("_")):
                    _function(f"{thing.__name__}.{name}", method, found, seen, follow=name != "__init__")


def _function(name, function, found, seen, follow=True):
    """A parameter's place is kept with it, and so is the whole set of those that must be given."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    names = {
        each.name if each.kind is each.KEYWORD_ONLY else f"{at}:{each.name}"
        for at, each in enumerate(parameters)
    }
    required = [each.name for each in parameters if each.default is each.empty]
    found[f"{name}()"] = names | {f"requires({','.join(required)})"}
    if follow:
        _visit(typing.get_type_hints(function).get("return"), found, seen)


def _flags(name, app, found):
    if app.default_command:
        found[name] = {flag for argument in app.assemble_argument_collection() for flag in argument.names}
    for word in app:
        if not word.startswith("-"):
            _flags(f"{name} {word}", app[word], found)


def recorded():
    lines = (line.partition(" = ") for line in RECORDED.read_text(encoding="utf-8").splitlines())
    return {owner: set(names.split()) for owner, _, names in lines}


if __name__ == "__main__":
    offered = recorded() if RECORDED.exists() else {}
    for owner, names in surface().items():
        offered[owner] = offered.get(owner, set()) | names
    lines = (f"{owner} = {' '.join(sorted(names))}\n" for owner, names in sorted(offered.items()) if names)
    RECORDED.write_text("".join(lines), encoding="utf-8")
