"""A hook of MkDocs. The Markdown pages link to source files, which the site does not have."""

import re
from pathlib import Path

_OUTWARD = re.compile(r"\[([^\]]+)\]\((\.\./[^)#]+)[^)]*\)")


def on_page_markdown(markdown, page, config, **_):
    """A link to a file of the checkout becomes its text. One to a file that is not there stays, and fails the build."""
    folder = Path(page.file.abs_src_path).parent

    def shown(link):
        target = (folder / link[2]).resolve()
        return link[1] if target.exists() and not target.is_relative_to(config.docs_dir) else link[0]

    return _OUTWARD.sub(shown, markdown)
