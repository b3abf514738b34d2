"""One list holds every bound, and only the rules make them."""

import ast
from pathlib import Path

import surefoot
from surefoot.core.records.carry import HEAT_BOUND
from surefoot.guard.rules.registry import explain, registered_bounds

SOURCE = Path(surefoot.__file__).parent
RULES = SOURCE / "guard" / "rules"


def calls(file):
    nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
    return [node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]


def test_no_bound_is_made_outside_the_rules():
    others = [file for file in SOURCE.rglob("*.py") if RULES not in file.parents]
    makers = [file for file in others if b"Bound(" in file.read_bytes()]
    assert [file for file in makers if any(call.func.id == "Bound" for call in calls(file))] == []


def test_the_registry_lists_exactly_the_names_that_the_rules_give():
    """A rule names its bound in the first argument of `Bound`, or of a function whose name ends in `bound`."""
    named = [
        call for file in RULES.rglob("*.py") for call in calls(file) if call.func.id.lower().endswith("bound")
    ]
    given = [call.args[0] for call in named if call.args]
    stems = [each.values[0] if isinstance(each, ast.JoinedStr) else each for each in given]
    names = {stem.value.rstrip(".") for stem in stems if isinstance(stem, ast.Constant)}
    assert names | {HEAT_BOUND} == set(registered_bounds())


def test_a_name_is_explained_with_its_suffixes_and_a_stranger_s_is_not():
    meaning = explain("gait.hint.gait").meaning
    assert meaning.startswith("Walking itself") and "forecast" in meaning and "going slower" in meaning
    assert explain("cruise") == ("", "", "", "")
