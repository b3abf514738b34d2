"""How well the code that decides is tested: the branches that its tests reach, and the changes that they notice.

The tests run once, noting the lines that each one reaches. Each mutant is then a fork of that warm process,
and meets only the tests that reach it, quickest first, until one fails. SEED draws another sample, and
PACKAGES (with commas) leaves the others out.
"""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol

from bench._mutation import find_functions, mutants_of

ROOT = Path(__file__).resolve().parent.parent
GATES = ("gates", "*_gate", "standing", "approval", "scope", "case", "rows")
JUDGING = ("judge", "moment", "obedience", "upsets", "verdicts", "rules/*")
FILES = {"admission": GATES, "audit": JUDGING, "guard": ("*",)}
SURVEYS = ("body_source", "body_survey", "gait_survey")
"""These read logs for `survey` and `trials`, and are no part of a tick."""
SAMPLED = {"admission": 50, "audit": 90, "guard": 60}
MORE_TESTS = {"guard": ("tests/admission/test_stage.py", "tests/people")}
PATIENCE_S = 5.0
"""A mutant that has outlived this much testing counts as a survivor."""
HANG_S = 60.0
"""Of CPU time. A mutant that loops for so long is noticed."""
ROOM_BYTES = 4 << 30
"""A mutant that loops can also grow. Past this much new memory it fails, and leaves the machine standing."""
BLOCKED_S = 90.0
"""A fork can wait for ever on a thread that it did not inherit. That says nothing, so it counts as a survivor."""


class Campaign:
    """A pytest plugin that takes over the running of the tests."""

    def __init__(self, package, seed):
        folder = ROOT / "src" / "surefoot" / package
        files = (file for name in FILES[package] for file in sorted(folder.glob(f"{name}.py")))
        self._package, self._files = package, [file for file in files if file.stem not in SURVEYS]
        every = [mutant for file in self._files for mutant in mutants_of(file)]
        self._pool, self._sample = len(every), random.Random(seed).sample(every, SAMPLED[package])
        self._tracer = coverage.Coverage(data_file=None, branch=True, include=list(map(str, self._files)))
        self._tracer.start()

    def pytest_runtestloop(self, session):
        items, cost_s = {item.nodeid: item for item in session.items}, {}
        for name, following in zip(items, [*session.items[1:], None], strict=True):
            self._tracer.switch_context(name)
            start_s = time.process_time()
            if _passes(items[name], following):
                cost_s[name] = time.process_time() - start_s
            else:
                _say(f"{name} fails with no change made, and is left out.")
        self._tracer.stop()
        self._show_branches()
        data = self._tracer.get_data()
        reached = {file: data.contexts_by_lineno(str(file)) for file in self._files}
        find_functions()
        killed = 0
        for number, mutant in enumerate(self._sample, 1):
            by_line = reached[mutant.file]
            near = {name for line in mutant.lines or by_line for name in by_line.get(line, ())} & set(cost_s)
            if _survives(mutant, [items[name] for name in sorted(near, key=cost_s.get)]):
                _say(f"survived ({number}): {mutant.note}")
            else:
                killed += 1
        _say(
            f"{self._package}: killed {killed} of {len(self._sample)}, sampled from {self._pool} (target: 90%)"
        )
        return True

    def _show_branches(self):
        with tempfile.TemporaryDirectory() as folder:
            self._tracer.json_report(list(map(str, self._files)), outfile=f"{folder}/found.json")
            found = json.loads(Path(folder, "found.json").read_text())
        for path, each in found["files"].items():
            if each["missing_lines"] or each["missing_branches"]:
                _say(
                    f"not reached in {path}: lines {each['missing_lines']}, branches {each['missing_branches']}"
                )
        counts = "{covered_branches} of {num_branches} branches".format(**found["totals"])
        _say(f"{self._package}: {counts} (target: all)")


def _say(text):
    print(text, flush=True)


def _passes(item, following):
    return not any(report.failed for report in runtestprotocol(item, log=False, nextitem=following))


def _limit_memory():
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    most = resource.getrlimit(resource.RLIMIT_AS)[1]
    wanted = held + ROOM_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (wanted if most < 0 else min(wanted, most), most))


def _survives(mutant, items):
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == 2:
            pytest.exit(f"could not apply {mutant.note}")
        return status in (0, -signal.SIGALRM)
    status = 2
    try:
        mutant.apply()
        status = 1
        _limit_memory()
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_S)
        signal.setitimer(signal.ITIMER_REAL, BLOCKED_S)
        until_s = time.process_time() + PATIENCE_S
        pairs = zip(items, [*items[1:], None], strict=False)
        status = int(not all(_passes(*pair) for pair in pairs if time.process_time() < until_s))
    finally:
        os._exit(status)


def run(package):
    campaign = Campaign(package, int(os.environ.get("SEED", 0)))
    tests = (f"tests/{package}", *MORE_TESTS.get(package, ()))
    sys.exit(pytest.main(["-qq", "--tb=no", "-p", "no:cacheprovider", *tests], plugins=[campaign]))


def main():
    """Each in a new interpreter, since the files must be traced from their import on."""
    for package in os.environ.get("PACKAGES", ",".join(FILES)).split(","):
        call = f"from bench.mutants import run; run({package!r})"
        subprocess.run([sys.executable, "-c", call], cwd=ROOT, check=True)
