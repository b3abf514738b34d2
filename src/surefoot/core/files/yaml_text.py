"""YAML for a person to edit: short collections on one line, and a comment above chosen keys."""

import io
import textwrap
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

_LINE = 100


def commented_yaml(document: Mapping[str, Any], heading: str, comments: Mapping[str, str]) -> str:
    """`comments` go by dotted key; an item of a list goes by its index."""
    writer = YAML()
    text = io.StringIO()
    writer.width = 4096
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(_styled(dict(document), "", 0, comments), text)
    return "".join(f"# {line}\n" for line in _lines(heading, 0)) + text.getvalue()


def _lines(comment: str, indent: int) -> list[str]:
    # Names from a user's file must not end the comment.
    return textwrap.wrap("".join(c if c.isprintable() else " " for c in comment), _LINE - indent)


def _styled(node: Any, key: str, indent: int, comments: Mapping[str, str]) -> Any:
    if not isinstance(node, dict | list | tuple):
        return node
    items = node.items() if isinstance(node, dict) else enumerate(node)
    children = {name: _styled(child, f"{key}{name}.", indent + 2, comments) for name, child in items}
    styled = CommentedMap(children) if isinstance(node, dict) else CommentedSeq(children.values())
    noted = [name for name in children if f"{key}{name}" in comments]
    for name in noted:
        comment = "\n".join(_lines(comments[f"{key}{name}"], indent))
        styled.yaml_set_comment_before_after_key(name, before=comment, indent=indent)
    if key and not any(other.startswith(key) for other in comments) and len(str(node)) + indent < _LINE:
        styled.fa.set_flow_style()
    return styled
