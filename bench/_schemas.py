"""The JSON Schema of each kind of file, with each key's meaning from the string under its field."""

import ast
import inspect
import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, get_args, get_origin

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from surefoot.sim.scenarios.scenario import Scenario

RANGE = {
    "type": "object",
    "anyOf": [{"required": [key]} for key in ("uniform", "log_uniform", "one_of", "chance", "drawn")],
}


@cache
def _bodies(file):
    tree = ast.parse(Path(file).read_text(encoding="utf-8"))
    return {node.name: node.body for node in tree.body if isinstance(node, ast.ClassDef)}


@cache
def notes_of(kind):
    """The string under each field of a class and of its bases."""
    found = {}
    for each in (base for base in reversed(kind.__mro__) if base.__module__.startswith("surefoot")):
        body = _bodies(inspect.getfile(each)).get(each.__name__, ())
        for field, after in pairwise(body):
            if (
                isinstance(field, ast.AnnAssign | ast.Assign)
                and isinstance(after, ast.Expr)
                and isinstance(after.value, ast.Constant)
            ):
                target = field.target if isinstance(field, ast.AnnAssign) else field.targets[0]
                found[target.id] = " ".join(after.value.value.split())
    return found


def types_in(hint):
    yield hint
    for each in get_args(hint)[:1] if get_origin(hint) is Annotated else get_args(hint):
        yield from types_in(each)


def _sections(hint):
    return [each for each in types_in(hint) if isinstance(each, type) and issubclass(each, BaseModel)]


def _models(model, found):
    if model not in found:
        found.append(model)
        for field in model.model_fields.values():
            for each in _sections(field.annotation):
                _models(each, found)
    return found


class _WithShorthands(GenerateJsonSchema):
    """A key that is converted before it is checked takes simpler forms too, such as one name for a list of names."""

    def function_before_schema(self, schema):
        inner = super().function_before_schema(schema)
        is_plain = schema["schema"]["type"] in ("model-fields", "literal")
        return inner if is_plain else {"anyOf": [inner, {"type": ["string", "number", "array", "boolean"]}]}


def _qualified(module, name):
    return module.title().replace("_", "") + name


def schema_of(model):
    # Two sections of one name are told apart by their whole module paths, of which the last part is enough.
    text = json.dumps(model.model_json_schema(schema_generator=_WithShorthands))
    schema = json.loads(
        re.sub(r"surefoot__\w+__(\w+?)__([A-Z]\w+)", lambda found: _qualified(*found.groups()), text)
    )
    definitions = schema.get("$defs", {})
    for each in _models(model, []):
        name = (
            each.__name__
            if each.__name__ in definitions
            else _qualified(each.__module__.split(".")[-1], each.__name__)
        )
        properties = (schema if each is model else definitions.get(name, {})).get("properties", {})
        for name, field in each.model_fields.items():
            if (own := properties.get(field.alias or name)) is not None:
                own.pop("title", None)
                if isinstance(own.get("default"), dict):
                    del own["default"]
                own |= (
                    {"default": sorted(own["default"])} if own.get("uniqueItems") and "default" in own else {}
                )
                inner = _sections(field.annotation)
                if meaning := notes_of(each).get(name) or (inner and inner[0].__doc__):
                    own["description"] = " ".join(meaning.split("\n\n")[0].split())
    return schema


def for_editors(model):
    """In a scenario, any value may be a range."""
    schema = schema_of(model)

    def ranged(node):
        if isinstance(node, dict):
            for key, inner in node.items():
                ranged(inner)
                if key in ("properties", "prefixItems") and inner is not None:
                    for slot in inner if key == "properties" else range(len(inner)):
                        noted = {name: inner[slot][name] for name in ("description",) if name in inner[slot]}
                        inner[slot] = {"anyOf": [inner[slot], {"$ref": "#/$defs/Range"}], **noted}
                elif key == "items":
                    node[key] = {"anyOf": [inner, {"$ref": "#/$defs/Range"}]}
        for inner in node if isinstance(node, list) else ():
            ranged(inner)

    # A section with a shorthand, such as a column that is just its field's name, also takes text or a list.
    for each in _models(model, [])[1:]:
        if any(own.info.mode == "before" for own in each.__pydantic_decorators__.model_validators.values()):
            schema["$defs"][each.__name__]["type"] = ["object", "string", "array"]
    if model is Scenario:
        ranged(schema)
        schema["$defs"]["Range"] = RANGE
        schema["properties"]["draws"] = {"type": "object"}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
