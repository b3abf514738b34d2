"""Ranges in a scenario file, and the values that one seed draws from them.

Each range has a random number of its own, hashed from the seed and its place in the file. So a draw is the
same on every machine, and changing one range changes no other.
"""

import hashlib
import math
from bisect import bisect_right
from itertools import accumulate
from typing import Any, NoReturn

from surefoot.core.errors import InputError, suggest
from surefoot.core.files.description import Document, Location

NAMED = "draws"
"""The section of values that are drawn once, for several places to use."""
KINDS = {
    "uniform": (),
    "log_uniform": (),
    "one_of": ("weights",),
    "chance": ("then", "else"),
    "drawn": ("times", "cases", "else"),
}
"""The key that marks each kind of range, and the keys that may stand beside it."""

Drawn = tuple[Any, dict[Location, Location]]
"""A value, and where in the file each of its parts came from."""


class Drawing:
    """Every branch is drawn, so that a mistake in a rare one shows on any seed. Null leaves a value out."""

    def __init__(self, document: Document, seed: int) -> None:
        self._document, self._seed = document, seed
        self.varies = False
        self._named: dict[str, Drawn] = {}
        rest = dict(document.values)
        named = rest.pop(NAMED, None) or {}
        if not isinstance(named, dict):
            self._refuse((NAMED,), "it does not hold names and ranges", "Write one `name: range` to a line.")
        for name, node in named.items():
            self._named[str(name)] = self._draw(node, (NAMED, name))
        self.values, self._sources = self._draw(rest, ())

    def source(self, location: Location) -> Location:
        known = next(n for n in range(len(location), -1, -1) if location[:n] in self._sources)
        return (*self._sources[location[:known]], *location[known:])

    def _draw(self, node: Any, at: Location) -> Drawn:
        if not isinstance(node, dict | list):
            return node, {(): at}
        if isinstance(node, dict) and (kind := next((key for key in KINDS if key in node), None)):
            self.varies = True
            for key in node.keys() - {kind, *KINDS[kind]}:
                remedy = suggest(str(key), KINDS[kind]) if KINDS[kind] else "Take it out."
                self._refuse((*at, key), f"'{key}' cannot stand beside '{kind}'", remedy)
            if kind in ("uniform", "log_uniform"):
                return self._between(node[kind], kind == "log_uniform", (*at, kind)), {(): at}
            return {"one_of": self._one_of, "chance": self._chance, "drawn": self._drawn}[kind](node, at)
        values: dict[Any, Any] = {}
        sources: dict[Location, Location] = {(): at}
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            value, inner = self._draw(child, (*at, key))
            if value is not None or child is None:
                slot = key if isinstance(node, dict) else len(values)
                values[slot] = value
                sources |= {(slot, *part): source for part, source in inner.items()}
        return values if isinstance(node, dict) else list(values.values()), sources

    def _share(self, at: Location) -> float:
        """Uniform in [0, 1)."""
        hashed = hashlib.sha256("/".join(map(str, (self._seed, *at))).encode()).digest()
        return (int.from_bytes(hashed[:8]) >> 11) / 2**53

    def _between(self, ends: Any, logarithmic: bool, at: Location) -> float:
        if not (isinstance(ends, list) and len(ends) == 2 and all(map(_finite, ends)) and ends[0] <= ends[1]):
            self._refuse(at, f"{str(ends)[:60]} is not a range", "Give two numbers, the lower first: [1, 3].")
        low, high, share = float(ends[0]), float(ends[1]), self._share(at)
        if logarithmic and low <= 0:
            self._refuse(
                at, f"a logarithmic range cannot start at {low:g}", "Start above 0, or use 'uniform'."
            )
        value = low * (high / low) ** share if logarithmic else low + (high - low) * share
        return min(max(_rounded(value), low), high)

    def _one_of(self, node: dict[str, Any], at: Location) -> Drawn:
        choices = node["one_of"]
        if not (isinstance(choices, list) and choices):
            self._refuse((*at, "one_of"), "there is nothing to choose from", "Give a list: [DRY, WET].")
        weights = node.get("weights", [1] * len(choices))
        fit = isinstance(weights, list) and len(weights) == len(choices) and all(map(_finite, weights))
        if not (fit and min(weights) >= 0 and 0 < sum(weights) < math.inf):
            remedy = f"Give {len(choices)} numbers, none negative and not all zero."
            self._refuse((*at, "weights"), "the weights do not fit the choices", remedy)
        drawn = [self._draw(choice, (*at, "one_of", index)) for index, choice in enumerate(choices)]
        return drawn[bisect_right(list(accumulate(weights))[:-1], self._share(at) * sum(weights))]

    def _chance(self, node: dict[str, Any], at: Location) -> Drawn:
        chance, _ = self._draw(node["chance"], (*at, "chance"))
        if not (_finite(chance) and 0 <= chance <= 1):
            self._refuse((*at, "chance"), f"{str(chance)[:60]} is not a chance", "Give a number from 0 to 1.")
        if "then" not in node:
            self._refuse(at, "a chance has no outcome", "Add 'then'.")
        then, otherwise = (self._draw(node.get(key), (*at, key)) for key in ("then", "else"))
        return then if self._share(at) < chance else otherwise

    def _drawn(self, node: dict[str, Any], at: Location) -> Drawn:
        name = str(node["drawn"])
        if name not in self._named:
            remedy = f"Put it under '{NAMED}', above any use there."
            known = f" {suggest(name, self._named)}" if self._named else ""
            self._refuse((*at, "drawn"), f"nothing is drawn as '{name}'", remedy + known)
        value, sources = self._named[name]
        if "cases" in node or "else" in node:
            if not isinstance(node.get("cases"), dict):
                self._refuse(
                    at, "there are no cases", f"Under 'cases', give a value for each that '{name}' takes."
                )
            cases = {str(key): self._draw(case, (*at, "cases", key)) for key, case in node["cases"].items()}
            value, sources = cases.get(str(value), self._draw(node.get("else"), (*at, "else")))
        if "times" not in node:
            return value, sources
        factor, _ = self._draw(node["times"], (*at, "times"))
        if value is None or factor is None:
            return None, {(): at}
        if not (_finite(value) and _finite(factor)):
            self._refuse((*at, "times"), "only numbers can be multiplied", f"Check '{name}' and 'times'.")
        return _rounded(float(value) * float(factor)), {(): at}

    def _refuse(self, at: Location, cause: str, remedy: str) -> NoReturn:
        raise InputError(cause, remedy, self._document.path, self._document.place(at))


def _finite(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _rounded(value: float) -> float:
    """To six figures, which also hides the last bit of one machine's `pow`."""
    return float(f"{value:.6g}")
