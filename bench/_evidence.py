"""Makes the built-in admitted sets again: `make evidence`. Only tables whose key has changed are simulated."""

import re
import sys

from surefoot.commands.trialling import trials_simulate
from surefoot.core.description import BUILTIN, builtin_names, locate
from surefoot.report.bring_up_summary import show_results
from surefoot.trials.controller_identity import reference_digest
from surefoot.trials.plan import load_plan


def remake(name):
    robot = locate(load_plan(name)[0].robot, "robots")
    robot.write_text(re.sub(r'digest: "\w*"', f'digest: "{reference_digest()}"', robot.read_text()))
    result = trials_simulate(name, reuse=True, out=BUILTIN / "trials", progress=lambda note: print(note, flush=True))
    result.admitted.replace(BUILTIN / "admitted" / f"{name}.yaml")
    show_results(result)


if __name__ == "__main__":
    for name in sys.argv[1:] or builtin_names("trials"):
        remake(name)
