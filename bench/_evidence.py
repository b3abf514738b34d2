"""Makes the built-in admitted sets again: `make evidence`.

SITES names the plans to run. STEPS names the steps to simulate again, beside any whose key has changed;
`STEPS=void` is just those. Without STEPS, everything is simulated.
"""

import os
import re
import sys

from surefoot.commands.bring_up._trials import trials_simulate
from surefoot.core.files.description import BUILTIN, builtin_names, locate
from surefoot.evidence.trials.controller_identity import present_gains, record_gains, reference_digest
from surefoot.evidence.trials.plan import load_plan
from surefoot.report.summaries.bring_up_summary import show_results


def remake(name, steps):
    robot = locate(load_plan(name)[0].robot, "robots")
    named = f'  name: reference\n  digest: "{reference_digest()}"\n'
    robot.write_text(re.sub(r'  name: reference\n(  digest: "\w*"\n)?', named, robot.read_text()))
    for step in steps:
        (BUILTIN / "trials" / name / f"{step}.csv").unlink(missing_ok=True)
    result = trials_simulate(
        name, reuse=bool(steps), out=BUILTIN / "trials", progress=lambda note: print(note, flush=True)
    )
    result.admitted.replace(BUILTIN / "admitted" / f"{name}.yaml")
    show_results(result)
    return result.exit_code


if __name__ == "__main__":
    record_gains(present_gains())
    sites, steps = (os.environ.get(name, "").split() for name in ("SITES", "STEPS"))
    sys.exit(max([remake(name, steps) for name in sites or builtin_names("trials")]))
