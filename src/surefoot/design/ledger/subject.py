"""The design under study: a robot, its site and a policy, with any changes laid over them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import Field, StrictBool

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.errors import InputError, suggest
from surefoot.core.files.description import Description, Document, Section, load, locate, validate
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site, load_site
from surefoot.design.ledger.duty.recording import Recording
from surefoot.design.ledger.keys import number_in, parts
from surefoot.guard.physics.model.files import SUFFIXES

Setting = StrictBool | float | str | None | list[Any] | dict[str, Any]
_WORDS = {"true": True, "false": False, "null": None, "none": None}
_USUAL_SITE = "yard"


class Variant(Description):
    """A design that differs from another in a few keys."""

    based_on: str
    changes: dict[str, Setting] = Field(default_factory=dict, alias="set")


class _Whole(Robot):
    """So that one key can reach any of the three, and a misspelt one is matched against them all."""

    site: Site  # type: ignore[assignment]
    policy: Policy


@dataclass(frozen=True, slots=True)
class LedgerSubject:
    label: str
    robot: Robot
    site: Site
    policy: Policy
    assumed: tuple[str, ...] = ()
    """Keys that nobody stated, beyond those that the description marks."""
    settings: tuple[tuple[str, Any], ...] = ()
    file: str = ""
    """The description that it was read from."""
    controller: str | None = None
    """In place of the description's own."""
    recording: Recording | None = None
    draws: tuple[dict[str, float], ...] = ()
    """Other values that the fitted constants could have."""
    is_fitted: bool = False
    """A log or a runtime bore on those constants. Otherwise they are guesses alone."""
    housing_share: float = 1.0
    """How far each housing is from the air to its winding's heat, when the shift begins."""

    def supposing(self, values: Mapping[str, Any]) -> "LedgerSubject":
        """Changed as by nobody: the keys stay guesses."""
        return replace(
            self.changed(values, self.label), settings=self.settings, assumed=(*self.assumed, *values)
        )

    def changed(self, changes: Mapping[str, Any], source: str) -> "LedgerSubject":
        """Text is read as a number with a unit, as true, false or null, or else as itself."""
        if not changes:
            return self
        document = _given(self.robot) | {"site": _given(self.site), "policy": _given(self.policy)}
        settings = list(self.settings)
        for key, given in changes.items():
            value = _read(given, key, source) if isinstance(given, str) else given
            settings += [(place, value) for place in _put(document, parts(key), value, "", source)]
        whole = validate(_Whole, document, source)
        kept = {name: getattr(whole, name) for name in whole.model_fields_set - {"site", "policy"}}
        robot = Robot(**kept, site=self.robot.site)
        return replace(self, robot=robot, site=whole.site, policy=whole.policy, settings=tuple(settings))

    def guessed(self, key: str) -> bool:
        if any(key == changed or key.startswith(f"{changed}.") for changed, _ in self.settings):
            return False
        patterns = (".".join(parts(each)) for each in (*self.assumed, *self.robot.design.assumed))
        return any(fnmatchcase(key, each) or fnmatchcase(key, f"{each}.*") for each in patterns)


def load_subject(
    name: str | PathLike[str], site: str | PathLike[str] | None, policy: Policy, warn: Callable[[str], None]
) -> LedgerSubject:
    """`name` is whatever `--robot` takes, or a variant of one."""
    label, beside, variants = Path(name).name, None, dict[Path, Variant]()
    while Path(name).suffix.lower() not in SUFFIXES:
        path = locate(name, "robots", beside)
        if "based_on" not in Document(path).values:
            break
        if path.resolve() in map(Path.resolve, variants):
            raise InputError("is based on itself", "Base it on a robot's description.", path, "based_on")
        variants[path] = load(Variant, path)
        name, beside = variants[path].based_on, path.parent
    robot = resolve_robot(name, warn, beside)
    assumed = ("actuators", "controller", "soles", "hands") if Path(name).suffix.lower() in SUFFIXES else ()
    if site is not None:
        subject = LedgerSubject(label, robot, load_site(site), policy, assumed)
    elif robot.site:
        folder = locate(name, "robots", beside).parent
        subject = LedgerSubject(label, robot, load_site(robot.site, folder), policy, assumed)
    else:
        subject = LedgerSubject(label, robot, load_site(_USUAL_SITE), policy, (*assumed, "site"))
    subject = replace(subject, file=str(locate(name, "robots", beside) if beside else name))
    for path, variant in reversed(variants.items()):
        subject = subject.changed(variant.changes, str(path))
    return subject


def _given(section: Section) -> dict[str, Any]:
    return section.model_dump(mode="json", exclude_unset=True, by_alias=True)


def _read(text: str, key: str, source: str) -> Any:
    if text.strip().lower() in _WORDS:
        return _WORDS[text.strip().lower()]
    number = number_in(text, key, source)
    return text.strip() if number is None else number


def _put(node: Any, path: list[str], value: Any, place: str, source: str) -> list[str]:
    """Set the value, and return the plain keys that it went to."""
    if not path:
        return [place]
    head, rest = path[0], path[1:]
    if isinstance(node, list):
        slots: list[Any] = _indices(node, head, place, source)
    elif isinstance(node, dict):
        if rest and node.get(head) is None:
            node[head] = {}
        slots = [head]
    else:
        raise InputError(f"has no key '{head}', being one value", "Set it as a whole.", source, place)
    placed = []
    for slot in slots:
        if not rest:
            node[slot] = value
        placed += _put(node[slot], rest, value, f"{place}.{slot}".lstrip("."), source)
    return placed


def _indices(items: list[Any], word: str, place: str, source: str) -> list[int]:
    """By number, all for `*`, and among drives the one that moves a joint."""
    if word == "*":
        return list(range(len(items)))
    if word.isdecimal() and int(word) < len(items):
        return [int(word)]
    joints = [item.get("joints", ()) if isinstance(item, dict) else () for item in items]
    for index, patterns in enumerate(joints):
        if any(fnmatchcase(word, pattern) for pattern in patterns):
            return [index]
    choices = ["*", *map(str, range(len(items))), *(name for names in joints for name in names)]
    raise InputError(f"has no item '{word}'", suggest(word, choices), source, place)
