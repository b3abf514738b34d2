"""Simulates every built-in scenario and audits its log. Set SCENARIOS to a list with commas for just some."""

import os
import tempfile
import time

from surefoot.analysis.audit.verdicts import Verdict
from surefoot.commands._audit import audit
from surefoot.commands._simulate import simulate
from surefoot.core.files.description import builtin_names


def main() -> None:
    asked = os.environ.get("SCENARIOS")
    names, seed = asked.split(",") if asked else builtin_names("scenarios"), int(os.environ.get("SEED", 0))
    replayed = passed = 0
    audit_s = logged_s = 0.0
    with tempfile.TemporaryDirectory() as out:
        for name in names:
            run = simulate(name, seed=seed, out=out)
            start = time.process_time()
            result = audit(run.log, out=out)
            audit_s, logged_s = audit_s + time.process_time() - start, logged_s + run.duration_s
            replayed += any(rule.name == "replay" and rule.verdict is Verdict.PASS for rule in result.rules)
            passed += (result.verdict is Verdict.PASS) == (run.outcome != "FELL")
            upsets = "".join(f", {each.cause} at {each.from_s:.1f} s" for each in result.suspensions)
            print(f"{name:18} {run.outcome:8} {result.verdict}{upsets}", flush=True)
            for rule in result.rules:
                if rule.verdict is Verdict.FAIL:
                    print(f"    {rule.name} at {rule.first_violation_s:.2f} s: {rule.detail}", flush=True)
        print(
            f"replay bit for bit: {replayed} of {len(names)}; right verdict: {passed} of {len(names)} (target: all)"
        )
        print(f"audit speed: {logged_s / audit_s:.1f}× real time")
        if not asked:
            believed = audit(simulate("mislabelled-box", seed=seed, strategy="label", out=out).log, out=out)
            print(f"mislabelled-box under label: {believed.verdict} (target: FAIL, naming the manifest)")
            print(f"    {believed.reason}")
