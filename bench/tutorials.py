"""The manual's two long tutorials, word for word, in an empty folder. `surefoot` is whichever is on the path."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench._onnx_files import build

ROOT = Path(__file__).parents[1]


def follow(page, folder):
    """Runs the page's `sh` blocks, and raises at the first command that fails."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", text, re.S))
    assert "surefoot " in script
    path = os.pathsep.join((os.environ["PATH"], str(Path(sys.executable).parent)))
    ending = "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"
    subprocess.run(["bash", "-ec", ending + script], cwd=folder, env=os.environ | {"PATH": path}, check=True)


def main():
    if "SUREFOOT_DATA" not in os.environ:
        print("Set SUREFOOT_DATA to the folder that holds robots and nav2-maps.", file=sys.stderr)
        return
    data = Path(os.environ["SUREFOOT_DATA"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(ROOT / "examples/g1-onnx", Path(scratch, "g1")))
        shutil.copytree(data / "nav2-maps", folder / "maps")
        shutil.copyfile(data / "robots/g1/g1.xml", folder / "g1.xml")
        build(data, "falcon", folder / "falcon.onnx")
        for page in ("tote-round.md", "live-stack.md"):
            follow(page, folder)
            print(f"{page}: every command exited 0", flush=True)
