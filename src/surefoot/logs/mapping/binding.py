"""Binds a map to the files that it names, and so makes the streams."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.core.errors import InputError, suggest
from surefoot.logs.formats.detect import Opener
from surefoot.logs.formats.low_state import refusing_motor_angles
from surefoot.logs.formats.publishers import joints_in
from surefoot.logs.mapping.base_pose import TransformPoses, pose_recipe
from surefoot.logs.mapping.columns import KINDS, kind_of
from surefoot.logs.mapping.map_file import PREFIXES, LogMap, MapEntry, StreamMap
from surefoot.logs.mapping.odometry import odometry_frames, with_whole_odometry
from surefoot.logs.mapping.problems import Problems, Severity
from surefoot.logs.mapping.recipes import field_named, placed, recipes_for
from surefoot.logs.mapping.recognition import LOW_STATE, has_native_names, offers
from surefoot.logs.mapping.source import JOINT_STATE, Channel, Source
from surefoot.logs.mapping.stream import OdometryFrames, Recipe, Stream
from surefoot.logs.mapping.timebase import declared_clock, on_one_clock, usual_clock
from surefoot.logs.mapping.transform_chain import TRANSFORMS


@dataclass(frozen=True, slots=True)
class _Bound:
    index: int
    """The entry's place in the map."""
    entry: StreamMap
    source: Source
    channel: Channel
    recipes: list[Recipe]


def bind(plan: LogMap, log: Path, map_path: Path | None, opener: Opener, problems: Problems) -> list[Stream]:
    bound: list[_Bound] = []
    for index, entry in enumerate(plan.streams):
        with _blaming(map_path, f"streams[{index}]"):
            source = opener.open(_file(entry.file, log, map_path) if entry.file else log)
            channel = _channel(entry, source)
            if channel.publishers and channel.type != JOINT_STATE:
                remedy = f"Give 'topic' as one of: {', '.join(channel.publishers)}."
                raise InputError(f"several sensors publish on {channel.name}", remedy)
        whole = _bound(index, entry, source, channel, map_path)
        bound += _by_publisher(whole) if channel.publishers else [whole]
    if map_path:
        _add_native_columns(bound, map_path)
    streams = _streams(plan, bound, map_path, problems)
    _refuse_conflicts(streams, map_path or log)
    return streams


def stream_recipes(
    index: int, entry: StreamMap, source: Source, channel: Channel, map_path: Path | None
) -> tuple[list[Recipe], OdometryFrames | None]:
    """Of one stream alone, for a source whose topics come one at a time."""
    bound = _bound(index, entry, source, channel, map_path)
    if map_path:
        _add_native_columns([bound], map_path)
    return _finished(bound, map_path)


def _finished(bound: _Bound, map_path: Path | None) -> tuple[list[Recipe], OdometryFrames | None]:
    """The recipes in their part's frame, and the frames of any odometry among them."""
    index = bound.index
    recipes = bound.recipes
    frames = None
    if any(name.startswith("odometry_") for recipe in recipes for name in recipe.columns):
        frames = odometry_frames(bound.entry, bound.channel)
        with _blaming(map_path, f"streams[{index}]"):
            recipes = with_whole_odometry(recipes, bound.channel, frames)
    with _blaming(map_path, f"streams[{index}].sensor"):
        return (placed(recipes, bound.entry.sensor) if bound.entry.sensor else recipes), frames


def _bound(index: int, entry: StreamMap, source: Source, channel: Channel, map_path: Path | None) -> _Bound:
    with _blaming(map_path, f"streams[{index}]"):
        if entry.pose:
            if channel.type in TRANSFORMS:
                source = TransformPoses(source, channel.name, entry.pose)
                channel = source.channels[channel.name]
            return _Bound(index, entry, source, channel, [pose_recipe(channel, entry.pose, entry.sensor)])
        entry = entry if entry.columns else _recognised(entry, source, channel)
    recipes = []
    for key, column in entry.columns.items():
        with _blaming(map_path or source.path, f"streams[{index}].columns.{key}" if map_path else None):
            made = recipes_for(key, column, channel, PREFIXES[entry.part or "wrist"], entry.joints)
            recipes += [replace(recipe, in_world=column.frame == "world") for recipe in made]
    return _Bound(index, entry, source, channel, recipes)


def _by_publisher(whole: _Bound) -> Iterator[_Bound]:
    """Each publisher of joints has its own rate and clock. A joint that two of them list is the busier's."""
    left = whole.recipes
    taken: set[str] = set()
    for name in whole.channel.publishers:
        channel = whole.source.channels[name]
        fields = {field for field in channel.fields if taken.isdisjoint(joints_in([field]))}
        taken.update(joints_in(channel.fields))
        own = [recipe for recipe in left if fields.issuperset(recipe.fields)]
        left = [recipe for recipe in left if not fields.issuperset(recipe.fields)]
        if own:
            yield replace(whole, channel=channel, recipes=own)


@contextmanager
def _blaming(file: Path | None, place: str | None) -> Iterator[None]:
    """Gives the map's errors their place."""
    try:
        yield
    except InputError as error:
        if error.file is not None:
            raise
        raise InputError(error.cause, error.remedy, file, place or error.place) from None


def _file(name: str, log: Path, map_path: Path | None) -> Path:
    """Beside the log, else beside the map. A leading * stands for the start of the log's own name."""
    folders = [log if log.is_dir() else log.parent, log.parent, *([map_path.parent] if map_path else [])]
    names = [name]
    if name.startswith("*"):
        names = [log.name[:end] + name[1:] for end in range(len(log.name), 0, -1)]
    for path in (folder / each for folder in folders for each in names):
        if "\0" not in name and len(name) < 250 and path.exists():
            return path
    raise InputError(f"there is no file '{name}' in {folders[0]}", "Give its path from the log's folder.")


def _channel(entry: StreamMap, source: Source) -> Channel:
    channels = source.channels
    if entry.topic is not None:
        for name in (entry.topic, "/" + entry.topic, entry.topic.removeprefix("/")):
            if name in channels and not (channels[name].fields or channels[name].unreadable):
                raise InputError(
                    f"{name} has no messages in {source.path}", "Take this stream out of the map."
                )
            if name in channels:
                return channels[name]
        raise InputError(f"{source.path} has no topic '{entry.topic}'", suggest(entry.topic, channels))
    stems = [re.split(r"[*\[]", column.fields[0].lstrip("-"))[0].lower() for column in entry.columns.values()]
    fitting = [
        channel
        for channel in channels.values()
        if (stems or has_native_names(channel))
        and all(any(field.lower().startswith(stem) for field in channel.fields) for stem in stems)
    ]
    if len(channels) == 1 or len(fitting) == 1 or {channel.type for channel in fitting} == {LOW_STATE}:
        return max(fitting or channels.values(), key=lambda c: len(fitting) > 1 and source.count(c.name))
    remedy = f"Add 'topic', one of: {', '.join(channels) or 'none, as it is empty'}."
    raise InputError(f"the map does not say which part of {source.path} to read", remedy)


def _recognised(entry: StreamMap, source: Source, channel: Channel) -> StreamMap:
    """A stream without 'columns' is read by its native names or by its standard type."""
    if has_native_names(channel):
        return entry
    own = [offer.stream for offer in offers(source) if offer.stream.topic == channel.name]
    if not own:
        cause = f"{channel.name} {channel.unreadable or 'has no native column names and no standard type'}"
        raise InputError(cause, "Say under 'columns' which field holds what.")
    columns = {
        key: column for stream in own for key, column in stream.columns.items() if key[:9] != "odometry_"
    }
    if entry.part == "base" and (odometry := [s for s in own if "odometry_velocity" in s.columns]):
        columns = odometry[0].columns
    elif entry.part and entry.part.endswith("wrist") and "gyro" in columns:
        stem = columns["gyro"].fields[0].removesuffix("angular_velocity")
        columns = {"quaternion": MapEntry.model_validate({"from": f"{stem}orientation"})}
    elif entry.part == "wrist":
        columns.pop("position", None)
    update = {"part": entry.part or own[0].part, "joints": entry.joints or own[0].joints}
    return entry.model_copy(update=update | {"columns": columns or own[0].columns})


def _add_native_columns(bound: Sequence[_Bound], map_path: Path) -> None:
    """Columns that already have native names need no entry, unless the map gives them another meaning."""
    given = {name for each in bound for recipe in each.recipes for name in recipe.columns}
    used = {(id(each.channel), field) for each in bound for recipe in each.recipes for field in recipe.fields}
    for each in bound:
        prefix = PREFIXES[each.entry.part or "wrist"]
        for field in each.channel.fields:
            name = prefix + field.lower() if prefix + field.lower() in KINDS else field.lower()
            free = (name not in given or not each.entry.columns) and (id(each.channel), field) not in used
            if kind_of(name) and free and field_named(each.channel, field):
                with _blaming(each.source.path, None):
                    each.recipes.extend(
                        recipes_for(name, MapEntry.model_validate({"from": field}), each.channel, "", ())
                    )
                used.add((id(each.channel), field))
                given.add(name)


def _streams(
    plan: LogMap, bound: Sequence[_Bound], map_path: Path | None, problems: Problems
) -> list[Stream]:
    names: list[str] = []
    for each in bound:
        taken = sum(name.partition(" #")[0] == each.channel.name for name in names)
        names.append(f"{each.channel.name} #{taken + 1}" if taken else each.channel.name)
    usual = {}
    for name, each in zip(names, bound, strict=True):
        if not (each.entry.time or plan.time):
            with _blaming(each.source.path, None):
                usual[name] = each.source, each.channel, usual_clock(each.source, each.channel)
    clocks, streams = on_one_clock(usual, problems), []
    for name, each in zip(names, bound, strict=True):
        if time := each.entry.time or plan.time:
            with _blaming(map_path, f"streams[{each.index}].time"):
                clocks[name] = declared_clock(time, each.source, each.channel)
        recipes, frames = _finished(each, map_path)
        if each.channel.type == LOW_STATE:
            recipes = [refusing_motor_angles(recipe, each.source, each.channel) for recipe in recipes]
        if frames and frames.doubt:
            problems.add("frame", Severity.NOTE, name, frames.doubt)
        streams.append(
            Stream(name, each.source, each.channel.name, clocks[name], tuple(recipes), problems, frames)
        )
    return streams


def _refuse_conflicts(streams: Sequence[Stream], file: Path) -> None:
    owners: dict[str, str] = {}
    for stream in streams:
        for column in stream.columns:
            if column in owners:
                cause = f"{column} is given twice, by {owners[column]} and by {stream.name}"
                raise InputError(cause, "Keep one of them in a map.", file)
            owners[column] = stream.name
    untimed = [stream for stream in streams if stream.clock is None]
    if untimed and len(untimed) < len(streams):
        remedy = "Give it 'time: {from: FIELD, unit: s}' or 'time: {rate_hz: RATE}' in a map."
        raise InputError(f"{untimed[0].name} has no time, but other streams have", remedy, file)
    if len(untimed) > 1 and len({stream.source.count(stream.channel) for stream in untimed}) > 1:
        cause = "streams without time are paired row by row, but these differ in length"
        raise InputError(cause, "Give each a 'time' in the map.", file)
