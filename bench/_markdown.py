"""Markdown tables for the pages that are made from the code."""


def _cell(text):
    return " ".join(str(text).split()).replace("|", "\\|")


def table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def names(words):
    return ", ".join(f"`{word}`" for word in words)


def page(title, about, sections):
    """`sections` maps each heading to its paragraphs."""
    parts = [f"# {title}", f"This page is made from the code. {about}".strip()]
    for heading, paragraphs in sections.items():
        parts += [f"## {heading}", *filter(None, paragraphs)]
    return "\n\n".join(parts) + "\n"
