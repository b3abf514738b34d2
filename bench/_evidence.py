"""Makes the built-in admitted sets again: `make evidence`.

SITES names the plans to run. STEPS names the steps to simulate again, beside any whose key has changed;
`STEPS=void` is just those. Without STEPS, everything is simulated.

`STEPS=rekey` simulates nothing. It files the stored tables under today's keys and judges them again, which is
honest only after a change to a description, or to the controller's constants, that alters no simulated run.
"""

import os
import re
import sys

from bench._controller_identity import present_gains, record_gains, reference_digest
from surefoot.commands.bring_up._trials import trials_simulate
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.description import BUILTIN, builtin_names, locate
from surefoot.evidence.trials.plan import load_plan
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround
from surefoot.evidence.trials.steps import key_hash
from surefoot.report.summaries.bring_up_summary import show_results

REKEY = "rekey"


def rekey(name):
    subject = ProvingGround(*load_plan(name), seed=0).subject
    for table in (BUILTIN / "trials" / name).glob("*.csv"):
        key = key_hash(TrialKind(table.stem), subject)
        table.write_text(re.sub(r"(?m),simulated,\w+$", f",simulated,{key}", table.read_text()))


def remake(name, steps):
    robot = locate(load_plan(name)[0].robot, "robots")
    named = f'  name: reference\n  digest: "{reference_digest()}"\n'
    robot.write_text(re.sub(r'  name: reference\n(  digest: "\w*"\n)?', named, robot.read_text()))
    if REKEY in steps:
        rekey(name)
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
