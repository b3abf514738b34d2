"""The reference is that of today's code, and the schemas take the files that Surefoot ships."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from bench._reference import FILES, ROOT, files
from bench._rule_pages import problem_kinds
from bench._schemas import schema_of
from surefoot.core.files.description import BUILTIN

SHIPPED = {"robot": "robots", "site": "sites", "scenario": "scenarios", "map": "maps", "plan": "trials"}


def validator(kind):
    return Draft202012Validator(
        json.loads((BUILTIN / "schemas" / f"{kind}.json").read_text(encoding="utf-8"))
    )


def test_the_reference_is_current():
    stale = [path.name for path, text in files().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run `make reference`."


@pytest.mark.parametrize("kind", FILES)
def test_every_key_of_every_file_has_a_meaning(kind):
    schema = schema_of(FILES[kind][1])
    sections = [schema, *schema.get("$defs", {}).values()]
    keys = [each for section in sections for each in section.get("properties", {}).items()]
    assert keys and [key for key, field in keys if key != "version" and not field.get("description")] == []


@pytest.mark.parametrize("kind", SHIPPED)
def test_an_editor_finds_no_fault_in_a_built_in_file_and_finds_a_misspelt_key(kind):
    paths = sorted((BUILTIN / SHIPPED[kind]).glob("*.yaml"))
    for path in paths:
        document = YAML(typ="safe").load(path)
        assert [
            (path.name, list(error.path), error.message[:200])
            for error in validator(kind).iter_errors(document)
        ] == []
    assert paths and not validator(kind).is_valid(document | {"verison": 1})


def test_every_page_is_in_the_site_s_contents():
    contents = (ROOT / "mkdocs.yml").read_text(encoding="utf-8")
    pages = [path.relative_to(ROOT / "docs").as_posix() for path in (ROOT / "docs").rglob("*.md")]
    assert [page for page in pages if f" {page}\n" not in contents] == []


def test_every_kind_of_problem_that_a_check_names_is_in_the_manual():
    named = re.compile(r'(?:fail|note|incomplete|problems\.add)\(\s*"([a-z_]+)"')
    sources = (ROOT / "src/surefoot").rglob("*.py")
    raised = {kind for path in sources for kind in named.findall(path.read_text(encoding="utf-8"))}
    listed = {kind for kinds in problem_kinds().values() for key in kinds for kind in key.split(", ")}
    assert len(raised) > 25 and raised - listed == set()
