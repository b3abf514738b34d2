"""How well the code that decides is tested: the branches that its tests reach, and the changes that they notice.

The tests run once, noting the lines that each one reaches. Each mutant is then a fork of that warm process,
and meets only the tests that reach it, quickest first, until one fails. SEED draws another sample, MUTANTS
sets its size, and PACKAGES (with commas) leaves the others out.
"""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol

from bench._mutation import find_functions, mutants_of

ROOT = Path(__file__).resolve().parent.parent
GATES = ("gates", "*_gate", "standing", "approval", "scope", "case", "rows")
FILES = {
    "guard": ("guard/*.py",),
    "admission": tuple(f"admission/{name}.py" for name in GATES),
    "audit": (
        "audit/rules/*.py",
        *(f"audit/{name}.py" for name in ("judge", "moment", "obedience", "upsets", "verdicts")),
    ),
}
PATIENCE_S = 5.0
"""A mutant that has outlived this much testing counts as a survivor."""
HANG_S = 60.0


class Campaign:
    """A pytest plugin that takes over the running of the tests."""

    def __init__(self, packages, count, seed):
        self._package_of = {
            file: name
            for name in packages
            for pattern in FILES[name]
            for file in sorted((ROOT / "src" / "surefoot").glob(pattern))
        }
        every = [mutant for file in self._package_of for mutant in mutants_of(file)]
        self._pool, self._sample = len(every), random.Random(seed).sample(every, min(count, len(every)))
        self._tracer = coverage.Coverage(
            data_file=None, branch=True, include=list(map(str, self._package_of))
        )
        self._tracer.start()

    def pytest_runtestloop(self, session):
        items, cost_s = {item.nodeid: item for item in session.items}, {}
        for name, following in zip(items, [*session.items[1:], None], strict=True):
            self._tracer.switch_context(name)
            start_s = time.process_time()
            if not _passes(items[name], following):
                pytest.exit(f"{name} fails with no change made.")
            cost_s[name] = time.process_time() - start_s
        self._tracer.stop()
        self._show_branches()
        data = self._tracer.get_data()
        reached = {file: data.contexts_by_lineno(str(file)) for file in self._package_of}
        find_functions()
        tried, killed = Counter(), Counter()
        for mutant in self._sample:
            by_line, package = reached[mutant.file], self._package_of[mutant.file]
            near = {name for line in mutant.lines or by_line for name in by_line.get(line, ()) if name}
            tried[package] += 1
            if _survives(mutant, [items[name] for name in sorted(near, key=cost_s.get)]):
                _say(f"survived ({tried.total()}): {mutant.note}")
            else:
                killed[package] += 1
        _say(", ".join(f"{name} {killed[name]} of {count}" for name, count in sorted(tried.items())))
        _say(f"killed {killed.total()} of {tried.total()}, sampled from {self._pool} (target: 90%)")
        return True

    def _show_branches(self):
        with tempfile.TemporaryDirectory() as folder:
            self._tracer.json_report(list(map(str, self._package_of)), outfile=f"{folder}/found.json")
            found = json.loads(Path(folder, "found.json").read_text())["files"]
        covered, branches = Counter(), Counter()
        for path, each in found.items():
            package = self._package_of[ROOT / path]
            covered[package] += each["summary"]["covered_branches"]
            branches[package] += each["summary"]["num_branches"]
            if each["missing_lines"] or each["missing_branches"]:
                _say(
                    f"not reached in {path}: lines {each['missing_lines']}, branches {each['missing_branches']}"
                )
        for package, count in branches.items():
            _say(f"{package}: {covered[package]} of {count} branches (target: all)")


def _say(text):
    print(text, flush=True)


def _passes(item, following):
    return not any(report.failed for report in runtestprotocol(item, log=False, nextitem=following))


def _survives(mutant, items):
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == 2:
            pytest.exit(f"could not apply {mutant.note}")
        return status == 0
    status = 2
    try:
        mutant.apply()
        status = 1
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_S)
        until_s = time.process_time() + PATIENCE_S
        pairs = zip(items, [*items[1:], None], strict=False)
        status = int(not all(_passes(*pair) for pair in pairs if time.process_time() < until_s))
    finally:
        os._exit(status)


def run():
    packages = os.environ.get("PACKAGES", ",".join(FILES)).split(",")
    campaign = Campaign(packages, int(os.environ.get("MUTANTS", 200)), int(os.environ.get("SEED", 0)))
    words = [
        "-q",
        "--tb=no",
        "--no-summary",
        "-p",
        "no:cacheprovider",
        *(f"tests/{name}" for name in packages),
    ]
    sys.exit(pytest.main(words, plugins=[campaign]))


def main():
    """In a new interpreter, since another part may already have imported the files that are traced."""
    subprocess.run([sys.executable, "-c", "from bench.mutants import run; run()"], cwd=ROOT, check=True)
