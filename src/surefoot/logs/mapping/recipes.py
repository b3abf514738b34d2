"""Turns a map's entries into recipes: which fields, in which order, in which unit."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from surefoot.core.errors import InputError, suggest
from surefoot.core.units import Array
from surefoot.logs.mapping.columns import JOINT_KINDS, KINDS, VECTORS, kind_of
from surefoot.logs.mapping.map_file import MapEntry, SensorPlacement
from surefoot.logs.mapping.rotations import from_roll_pitch_yaw, matrices
from surefoot.logs.mapping.source import Channel
from surefoot.logs.mapping.stream import Recipe
from surefoot.logs.mapping.units import FACTORS, Kind, factor

TURNABLE = ("force", "moment", "acceleration", "gyro")
"""The vectors that are given along a part's own axes."""

_LISTED_FIELDS = 30


def field_named(channel: Channel, name: str) -> str | None:
    if name in channel.fields:
        return name
    alike = [field for field in channel.fields if field.lower() == name.lower()]
    return alike[0] if len(alike) == 1 else None


def required_field(channel: Channel, name: str) -> str:
    if (field := field_named(channel, name)) is not None:
        return field
    if channel.unreadable:
        raise InputError(
            f"{channel.name} cannot be decoded: {channel.unreadable}", "Give 'messages' or leave it out."
        )
    remedy = suggest(name, channel.fields)
    if len(channel.fields) > _LISTED_FIELDS:
        remedy = f"{remedy.partition('Choose from')[0]}`surefoot check --json` lists them all."
    raise InputError(f"{channel.name} has no field '{name}'", remedy)


def to_si(unit: str | None, channel: Channel, field: str, kind: Kind) -> float:
    """By the map's unit, else by the one that the file gives."""
    name = unit if unit is not None else channel.units.get(field, "")
    scale = factor(name, kind)
    if scale is None:
        remedy = (
            f"Use one of {', '.join(FACTORS[kind])}; a map can give a 'unit', or 'unit: 1' and a 'scale'."
        )
        raise InputError(f"{name!r} is not a unit of {kind}", remedy, place=f"column '{field}'")
    return scale


def recipes_for(
    key: str, entry: MapEntry, channel: Channel, prefix: str, joints: Sequence[str | None]
) -> list[Recipe]:
    """`prefix` is that of the stream's part, which keys may leave out."""
    key = key.lower()
    name = next((prefix + key for known in (VECTORS, KINDS) if prefix + key in known), key)
    is_turn = name.endswith(("quaternion", "rotation")) and name in VECTORS
    if not is_turn and (entry.order or entry.inverse):
        raise InputError(
            "'order' and 'inverse' apply to a whole quaternion or rotation", "Take them out here."
        )
    if entry.frame == "world" and not (name in VECTORS and name.endswith((*TURNABLE, "odometry_velocity"))):
        raise InputError(
            "'frame' applies to a whole force, moment, acceleration, gyro or odometry_velocity",
            "Take it out here.",
        )
    if f"{name}_" in JOINT_KINDS:
        return _joints(name, entry, channel, joints)
    if is_turn:
        return [(_quaternion if name.endswith("quaternion") else _rotation)(VECTORS[name], entry, channel)]
    if name in VECTORS:
        return [linear(VECTORS[name], _components(entry, channel, "xyz"), entry, channel)]
    if kind_of(name) is None:
        near = suggest(name, [*VECTORS, *KINDS]).partition("Choose from")[0]
        raise InputError(
            f"'{key}' is not a native column", f"{near}docs/logs.md lists them; time goes under 'time'."
        )
    return [linear((name,), _counted(entry.fields, 1), entry, channel)]


def placed(recipes: Sequence[Recipe], sensor: SensorPlacement) -> list[Recipe]:
    """From the sensor's frame into the part's: v' = R·v, and for a moment m' = R·m + p × R·f."""
    rotation = matrices(np.array([sensor.quat]))[0]
    lever = np.cross(sensor.position_m, rotation.T).T
    given = {name for recipe in recipes for name in recipe.columns}
    result = list(recipes)
    for vector, names in VECTORS.items():
        # Odometry is placed by its reader, since the rate of turn enters its velocity.
        if not vector.endswith(TURNABLE) or vector.startswith("odometry_") or given.isdisjoint(names):
            continue
        blocks = [(names, rotation)]
        if vector.endswith("moment") and lever.any():
            blocks.append((VECTORS[vector.replace("moment", "force")], lever))
        inputs = [name for block, _ in blocks for name in block]
        if not given.issuperset(inputs):
            raise InputError(
                f"'sensor' needs all of {', '.join(inputs)}", "Map them all, or take 'sensor' out."
            )
        used = [recipe for recipe in recipes if not set(recipe.columns).isdisjoint(inputs)]
        result = [recipe for recipe in result if set(recipe.columns).isdisjoint(names)]
        mixing = np.hstack([matrix for _, matrix in blocks])
        result.append(
            Recipe(names, tuple(f for r in used for f in r.fields), partial(_mixed, used, inputs, mixing))
        )
    return result


def _mixed(used: Sequence[Recipe], inputs: Sequence[str], mixing: Array, values: Array) -> Array:
    columns: dict[str, Array] = {}
    parts = np.split(values, np.cumsum([len(recipe.fields) for recipe in used])[:-1], axis=1)
    for recipe, part in zip(used, parts, strict=True):
        columns.update(zip(recipe.columns, recipe.convert(part).T, strict=True))
    return np.column_stack([columns[name] for name in inputs]) @ mixing.T


def linear(
    columns: tuple[str, ...],
    names: Sequence[str],
    entry: MapEntry,
    channel: Channel,
    kind: Kind | None = None,
) -> Recipe:
    """A minus sign before a field's name turns its sign."""
    signs = [-1.0 if name.startswith("-") and field_named(channel, name) is None else 1.0 for name in names]
    fields = [
        required_field(channel, name[sign < 0 :].strip()) for name, sign in zip(names, signs, strict=True)
    ]
    kind = kind or kind_of(columns[0]) or Kind.NUMBER
    gains = np.array([to_si(entry.unit, channel, field, kind) for field in fields]) * signs * entry.scale
    return Recipe(columns, tuple(fields), lambda values: values * gains + entry.offset)


def _counted(names: Sequence[str], count: int) -> Sequence[str]:
    if len(names) != count:
        raise InputError(f"'from' names {len(names)} fields where {count} are needed", f"List {count}.")
    return names


def _components(
    entry: MapEntry, channel: Channel, letters: Sequence[str], by_letter: bool = True
) -> Sequence[str]:
    """The listed fields, or those under one name: name.x, name/x, name_x, name[0], name_0 and so on."""
    if len(entry.fields) != 1:
        return _counted(entry.fields, len(letters))
    stem, indices = entry.fields[0], range(len(letters))
    choices = [[f"{stem}{joint}{end}" for end in letters] for joint in (".", "/", "_", "") if by_letter]
    choices += [[stem + form.format(i) for i in indices] for form in ("[{}]", "_{}", ".{}", "/{}", "{}")]
    if len(letters) == 9:
        choices.append([f"{stem}[{row}][{column}]" for row in range(3) for column in range(3)])
    for names in choices:
        if all(field_named(channel, name.removeprefix("-")) for name in names):
            return names
    near = [field for field in channel.fields if field.lower().startswith(stem.lower().removeprefix("-"))]
    if not near:
        required_field(channel, stem)
    raise InputError(
        f"'{stem}' does not have {len(letters)} components", f"List them; it has {', '.join(near[:9])}."
    )


def _then(recipe: Recipe, step: Callable[[Array], Array]) -> Recipe:
    return Recipe(recipe.columns, recipe.fields, lambda values: step(recipe.convert(values)))


def _quaternion(columns: tuple[str, ...], entry: MapEntry, channel: Channel) -> Recipe:
    if entry.order == "rpy":
        try:
            angles = _components(entry, channel, ("roll", "pitch", "yaw"))
        except InputError:
            angles = _components(entry, channel, "xyz")
        recipe = _then(linear(columns, angles, entry, channel, Kind.ANGLE), from_roll_pitch_yaw)
    else:
        names = _components(entry, channel, "wxyz")
        is_named = len(entry.fields) == 1 and names[0].endswith("w")
        if entry.order not in ("wxyz", "xyzw") and not (is_named and entry.order is None):
            raise InputError("the quaternion's order is not declared", "Add 'order: wxyz' or 'order: xyzw'.")
        if entry.order == "xyzw" and not is_named:
            names = [names[3], *names[:3]]
        recipe = linear(columns, names, entry, channel)
    return _then(recipe, lambda values: values * (1, -1, -1, -1)) if entry.inverse else recipe


def _rotation(columns: tuple[str, ...], entry: MapEntry, channel: Channel) -> Recipe:
    if entry.order not in (None, "rows", "columns"):
        raise InputError(
            f"a matrix has no order '{entry.order}'", "Use 'rows' or 'columns', or map a quaternion."
        )
    names = _components(entry, channel, [name[-2:] for name in columns])
    if (entry.order == "columns") != entry.inverse:
        names = [names[3 * column + row] for row in range(3) for column in range(3)]
    return linear(columns, names, entry, channel)


def _joints(quantity: str, entry: MapEntry, channel: Channel, joints: Sequence[str | None]) -> list[Recipe]:
    """`*` in the field stands for each index of `joints`, or without that list for each joint's name."""
    before, star, after = entry.fields[0].partition("*")
    if joints and len(entry.fields) == 1 and star:
        pairs = [(joint, f"{before}{index}{after}") for index, joint in enumerate(joints)]
    elif joints:
        names = _components(entry, channel, [str(joint) for joint in joints], by_letter=False)
        pairs = list(zip(joints, names, strict=True))
    else:
        stem = before.removeprefix("-")
        found = [
            f[len(stem) : len(f) - len(after)]
            for f in channel.fields
            if f.startswith(stem) and f.endswith(after)
        ]
        pairs = [(joint, before + joint + after) for joint in found if star and joint and not joint.isdigit()]
        if not pairs:
            remedy = "List the stream's 'joints' in order, or put * where the joint's name stands."
            raise InputError(f"no field of {channel.name} gives '{entry.fields[0]}' a joint's name", remedy)
    return [
        linear((f"{quantity}_{joint.lower()}",), [name], entry, channel) for joint, name in pairs if joint
    ]
