"""Writes the manual's reference pages and the JSON Schemas from the code. A test holds that they are current."""

import inspect
import json
import re
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

from pydantic_core import to_jsonable_python

import surefoot
from bench._markdown import names, page, table
from bench._rule_pages import audit_rules_page, bounds_page, budgets_page, checks_page, trial_steps_page
from bench._schemas import for_editors, notes_of, schema_of, types_in
from bench._value_pages import constants_page, statuses_page
from surefoot import autonomy, commands
from surefoot.cli._overview import COMMANDS, module_of
from surefoot.core.inspection import Inspection
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.robot.learned import LearnedPolicy
from surefoot.core.site import Site
from surefoot.design.silicon.design import Design
from surefoot.evidence.trials.plan import Plan
from surefoot.logs.mapping.map_file import LogMap
from surefoot.report.glossary import WORDS
from surefoot.sim.missions.mine_script import MineScript
from surefoot.sim.scenarios.scenario import Scenario

ROOT = Path(__file__).parents[1]
FILES = {
    "robot": ("A robot", Robot),
    "site": ("A site", Site),
    "policy": ("A policy of thresholds", Policy),
    "learned-policy": ("A learned controller", LearnedPolicy),
    "map": ("A log's map", LogMap),
    "scenario": ("A scenario", Scenario),
    "plan": ("A plan of trials", Plan),
    "inspection": ("An inspection", Inspection),
    "mine": ("A scenario for the excavator", MineScript),
    "lidar": ("A LiDAR and its chip", Design),
}
TERMS = {
    "Admitted set": "The trial records that a robot may walk by at one site.",
    "Bound": "One named limit from one rule. `Limits` is the intersection of all the bounds.",
    "Change set": "A proposed change to a site's evidence or zones, which counts once it is signed and applied.",
    "Envelope": "The distance that is owed to a person at full speed.",
    "Finding": "A record of what an estimator measured, with its σ and the stamps of its samples.",
    "Hint": "A label, a manifest or a forecast. It can only tighten a limit.",
    "Hold": "How a robot bears a load that it does not pinch, such as on its forearms.",
    "Probe": "A slower step onto ground that no foot has lately measured.",
    "Segment": "One file of a long run log. In a scenario, one stretch of the course.",
    "Shadow mode": "The guard works out its limits, and nothing obeys them.",
    "Tare": "A reading with nothing held, which a weighing is measured against.",
    "Zone": "A signed area of a site, with one class of ground and an attested condition.",
    "μ": "The coefficient of friction: the most sideways force that a sole takes, over its load.",
    "σ": "One standard deviation of an estimate's error. Limits allow for 3σ.",
}


def _kind(schema, definitions):
    """A schema in a few words."""
    if isinstance(schema.get("type"), list):
        return "a shorthand"
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return (
            f"[{name}](#{name.lower()})"
            if "properties" in definitions[name]
            else _kind(definitions[name], definitions)
        )
    if choices := schema.get("enum") or ([schema["const"]] if "const" in schema else ()):
        return ", ".join(f"`{each}`" for each in choices)
    if "anyOf" in schema:
        return " or ".join(_kind(each, definitions) for each in schema["anyOf"] if each.get("type") != "null")
    if "prefixItems" in schema:
        return f"list of {len(schema['prefixItems'])}"
    if schema.get("items"):
        return f"list of {_kind(schema['items'], definitions)}"
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
    limits = [f"{sign} {schema[key]:g}" for key, sign in signs.items() if key in schema]
    words = {"object": "mapping", "string": "text", "array": "list", "boolean": "true or false"}
    return " ".join([words.get(schema.get("type"), schema.get("type", "any")), ", ".join(limits)]).strip()


def keys_page(name, title, model):
    schema = schema_of(model)
    definitions = schema.get("$defs", {})
    parts = [
        f"# {title}: every key",
        "This page is made from the code. A key's ending gives its unit. For an editor to complete and "
        "check a file, start it with `# yaml-language-server: $schema=PATH`, where PATH leads "
        f"to `builtin/schemas/{name}.json` in the installed package.",
    ]
    sections = {model.__name__: schema} | {
        key: own for key, own in definitions.items() if "properties" in own
    }
    for heading, own in sections.items():
        rows = []
        for key, field in own["properties"].items():
            default = field.get("default")
            shown = (
                ""
                if default in (None, []) or isinstance(default, dict)
                else f"`{json.dumps(default, ensure_ascii=False)}`"
            )
            shown = "**needed**" if key in own.get("required", ()) else shown
            rows.append((f"`{key}`", _kind(field, definitions), shown, field.get("description", "")))
        about = " ".join(own.get("description", "").split())
        parts += [
            f"## {heading}",
            *filter(None, [about]),
            table(("Key", "Holds", "Default", "Meaning"), rows),
        ]
    return "\n\n".join(parts) + "\n"


def _commands(words, target):
    """Each function under a command, with the words that call it."""
    if inspect.isfunction(target):
        yield words, target
        return
    if target.default_command:
        yield words, target.default_command
    for word in (each for each in target if not each.startswith("-")):
        yield from _commands(f"{words} {word}", target[word])


def _flattened(record):
    """A record whose fields are options of their own."""
    return [
        (
            f"`--{each.name.replace('_', '-')}`",
            f"`{each.default}`" if each.default else "",
            notes_of(record)[each.name],
        )
        for each in fields(record)
    ]


def commands_page():
    parts = [
        "# Commands",
        "This page is made from the code. `--json` prints one JSON object, and `--out` names the folder for files.",
    ]
    for name in COMMANDS:
        for words, function in _commands(name, getattr(import_module(module_of(name)), name)):
            hints = get_type_hints(function, include_extras=True)
            rows = []
            for key, each in inspect.signature(function).parameters.items():
                told = next(iter(getattr(hints[key], "__metadata__", ())), None)
                flag = next(iter(getattr(told, "name", None) or ()), f"--{key.replace('_', '-')}")
                default = (
                    "**needed**"
                    if each.default is each.empty
                    else f"`{each.default}`"
                    if each.default
                    else ""
                )
                if flag == "*":
                    rows += _flattened(get_args(get_args(hints[key])[0])[0])
                elif key not in ("json", "out"):
                    is_option = each.kind is each.KEYWORD_ONLY
                    rows.append(
                        (
                            f"`{flag if is_option else key.upper()}`",
                            default,
                            getattr(told, "help", None) or "",
                        )
                    )
            parts += [f"## surefoot {words}", inspect.getdoc(function) or ""]
            parts += [table(("Argument", "Default", "Meaning"), rows)] if rows else []
    return "\n\n".join(parts) + "\n"


def _call(name, function):
    def shown(each):
        is_plain = isinstance(each.default, bool | int | float | str | tuple | None) and not isinstance(
            each.default, Enum
        )
        return each.replace(
            annotation=each.empty, default=each.default if is_plain or each.default is each.empty else ...
        )

    parameters = [
        shown(each) for each in inspect.signature(function).parameters.values() if each.name != "self"
    ]
    return f"`{name}{inspect.Signature(parameters)}`".replace("Ellipsis", "…")


def api_page():
    parts = [
        "# The Python API",
        "This page is made from the code. A command's function takes [its options](commands.md).",
    ]
    for module in (surefoot, autonomy, commands):
        parts.append(f"## {module.__name__}")
        for name in sorted(module.__all__):
            member = getattr(module, name)
            if not callable(member) or (module is surefoot and name in commands.__all__):
                continue
            about = inspect.cleandoc(member.__doc__ or "")
            parts += [f"### {name}", *([] if about.startswith(f"{name}(") or not about else [about])]
            if not isinstance(member, type):
                parts.append(_call(name, member))
            elif issubclass(member, Enum):
                rows = [(f"`{each.name}`", notes_of(member).get(each.name, "")) for each in member]
                parts.append(table(("Value", "Meaning"), rows))
            elif is_dataclass(member):
                parts.append(
                    table(
                        ("Field", "Meaning"),
                        [(f"`{each.name}`", notes_of(member).get(each.name, "")) for each in fields(member)],
                    )
                )
            methods = (
                vars(member).items()
                if isinstance(member, type) and not issubclass(member, Enum | Exception)
                else ()
            )
            rows = [
                (_call(name if key == "__init__" else key, each), inspect.cleandoc(each.__doc__ or ""))
                for key, each in methods
                if inspect.isfunction(each)
                and (not key.startswith("_") or (key == "__init__" and not is_dataclass(member)))
                and (name != "RunLog" or key in ("__init__", "ticks"))
            ]
            parts += [table(("Call", "Does"), rows)] if rows else []
    return "\n\n".join(parts) + "\n"


def _records(hint):
    return [each for each in types_in(hint) if isinstance(each, type) and is_dataclass(each)]


def _json_keys(record):
    return {
        each.name.removesuffix("_"): each.name for each in fields(record) if each.metadata.get("json", True)
    }


def _json_rows(record, prefix=""):
    """The keys that have a meaning or hold records, and likewise one level down."""
    hints = get_type_hints(record)
    for key, name in _json_keys(record).items():
        meaning = notes_of(record).get(name, "")
        inner = next(iter(_records(hints[name])), None)
        if inner:
            meaning += f" Its keys are {names(_json_keys(inner))}."
        if meaning:
            yield f"`{prefix}{key}`", meaning
        if inner and not prefix:
            yield from _json_rows(inner, f"{key}.")


def results_page():
    givers = {}
    for name in sorted(commands.__all__):
        givers.setdefault(get_type_hints(getattr(commands, name))["return"], []).append(name)
    sections = {}
    for result, own in givers.items():
        rows = list(_json_rows(result))
        keys = f"The keys are {names(_json_keys(result))}."
        sections[", ".join(own)] = [keys, rows and table(("Key", "Meaning"), rows)]
    about = "It lists the keys of each command's `--json` object. A key's ending gives its unit."
    return page("Results", about, sections)


def glossary_page():
    tables = (table(("Word", "Meaning"), sorted(each.items())) for each in (TERMS, WORDS))
    return "# Glossary\n\n## Terms\n\n{}\n\n## Verdicts\n\n{}\n".format(*tables)


def files():
    pages = {
        "commands": commands_page(),
        "api": api_page(),
        "glossary": glossary_page(),
        "audit-rules": audit_rules_page(),
        "trial-steps": trial_steps_page(),
        "checks": checks_page(),
        "results": results_page(),
        "budgets": budgets_page(),
        "statuses": statuses_page(),
        "constants": constants_page(),
    }
    pages |= {name: keys_page(name, *each) for name, each in FILES.items()}
    found = {
        ROOT / "docs/reference" / f"{name}.md": re.sub(r"\n{3,}", "\n\n", text)
        for name, text in pages.items()
    }
    found[ROOT / "docs/bounds.md"] = bounds_page()
    for name, (_, model) in FILES.items():
        text = json.dumps(to_jsonable_python(for_editors(model)), ensure_ascii=False, separators=(",", ":"))
        found[ROOT / "src/surefoot/builtin/schemas" / f"{name}.json"] = f"{text}\n"
    return found


if __name__ == "__main__":
    for path, text in files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
