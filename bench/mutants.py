"""How many of mutmut's changes to the code that decides are noticed by its quick tests.

The files and the tests are those of `make branches`. The tests run once, noting the lines that each one reaches.
Each mutant is then a fork of that warm process, and meets only the tests that reach it until one fails.
`mutmut run` collects the tests again for each mutant, and skips constants and decorated functions.

Verdicts are kept in `out/mutants.jsonl`, so a second run tries only the functions and tests that have changed.
Delete that file after changing a fixture. FILES=gates/ tries the files whose path holds that text.
"""

import gc
import hashlib
import inspect
import json
import os
import signal
import subprocess
import sys
import time
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

import coverage
import hypothesis
import pytest
from _pytest.runner import runtestprotocol

from bench._mutants import live_functions, mutants_of

ROOT = Path(__file__).resolve().parent.parent
VERDICTS = ROOT / "out" / "mutants.jsonl"
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["coverage"]["run"]
HANG_S = 10.0
"""Of CPU time in one test. A mutant that loops for so long is noticed."""


class MutationRun:
    """A pytest plugin that takes over the running of the tests."""

    def __init__(self):
        every = sorted(file for pattern in SETTINGS["include"] for file in ROOT.glob(pattern))
        self._files = [file for file in every if os.environ.get("FILES", "") in str(file)]
        self._pid = os.getpid()
        self._tracer = coverage.Coverage(data_file=None, config_file=False, include=list(map(str, every)))

    def pytest_runtestloop(self, session):
        cost_s = self._trace(session.items)
        self._functions = live_functions(self._files)
        gc.freeze()
        # A test that cannot be run twice would seem to kill every mutant.
        if failed := self._first_failure(None, session.items):
            pytest.exit(f"{failed} fails with no change made", 1)
        VERDICTS.parent.mkdir(exist_ok=True)
        VERDICTS.touch()
        self._known = dict(map(json.loads, VERDICTS.read_text(encoding="utf-8").splitlines()))
        self._kills = Counter()
        tried, killed = Counter(), Counter()
        for file in self._files:
            reached = self._tracer.get_data().contexts_by_lineno(str(file))
            in_file = {name for names in reached.values() for name in names}
            for mutant in mutants_of(file):
                # No test reaches a line that runs on import, so any test of its file may notice it.
                near = {name for line in mutant.lines for name in reached.get(line, ())} or in_file
                items = [item for item in session.items if item.nodeid in near]
                items.sort(key=lambda item: cost_s[item.nodeid] / (1 + self._kills[file, item.nodeid]))
                group = str(file.parent.relative_to(ROOT / "src" / "surefoot"))
                tried[group] += 1
                if self._killed(mutant, items):
                    killed[group] += 1
                else:
                    print(f"survived: {mutant}", flush=True)
        for group, count in tried.items():
            print(f"{group}: killed {killed[group]} of {count}")
        share = killed.total() / tried.total()
        print(f"In all: killed {killed.total()} of {tried.total()}, {share:.1%} (target: 95%)")
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        """A fork ends at its first failure, since formatting that costs more than most tests."""
        if call.excinfo and os.getpid() != self._pid:
            os._exit(0)

    def _trace(self, items):
        cost_s = {}
        self._tracer.start()
        for item in items:
            self._tracer.switch_context(item.nodeid)
            start_s = time.process_time()
            _run(item)
            cost_s[item.nodeid] = time.process_time() - start_s
        self._tracer.stop()
        return cost_s

    def _killed(self, mutant, items):
        """A verdict holds while the mutated function is the same, and so are the tests that gave it."""
        key = _digest(mutant.identity)
        versions = {item.nodeid: _version(item) for item in items}
        outlived = _digest(" ".join(sorted(versions.values())))
        verdict = self._known.get(key)
        if verdict != outlived and verdict not in versions.values():
            killer = self._first_failure(mutant, items)
            self._kills[mutant.file, killer] += 1
            verdict = versions[killer] if killer else outlived
            with VERDICTS.open("a", encoding="utf-8") as file:
                print(json.dumps([key, verdict]), file=file)
        return verdict != outlived

    def _first_failure(self, mutant, items):
        """The name of the first test that fails, hangs or crashes in a fork with the mutant, if any does."""
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                for index, item in enumerate(items):
                    os.write(writing, f"{item.nodeid}\n".encode())
                    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_S)
                    if mutant and not index:
                        mutant.apply(self._functions)
                    _run(item)
                os.write(writing, b"\n")
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading, encoding="utf-8") as begun:
            last = begun.read().splitlines()[-1]
        os.waitpid(child, 0)
        return last


def _run(item):
    """The session's fixtures stay, for the forks to share."""
    runtestprotocol(item, log=False, nextitem=item.session)


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _version(item):
    return _digest(item.nodeid + inspect.getsource(item.function))


def run():
    hypothesis.settings.register_profile(
        "mutants", phases=["explicit", "generate"], derandomize=True, deadline=None
    )
    hypothesis.settings.load_profile("mutants")
    arguments = SETTINGS["command_line"].removeprefix("-m pytest").split()
    sys.exit(pytest.main([*arguments, "-s", "-p", "no:cacheprovider"], plugins=[MutationRun()]))


def main():
    """In a new interpreter, so that no other part has left threads behind for the forks."""
    subprocess.run([sys.executable, "-c", "from bench.mutants import run; run()"], cwd=ROOT, check=True)
