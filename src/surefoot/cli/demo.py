from surefoot import commands
from surefoot.cli._output import Json, Out, run
from surefoot.cli.simulate import Seed
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


def demo(*, seed: Seed = 0, out: Out = DEFAULT_OUT, json: Json = False) -> int:
    """Watch a simulated humanoid weigh a mislabelled box and carry it across sand."""
    return run(
        commands.demo,
        locals(),
        summaries.run_summary.show_run,
        title="Simulating crossing (the first run compiles for a minute)",
    )
