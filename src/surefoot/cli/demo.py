from surefoot.cli._output import Json, Out, finish
from surefoot.cli.simulate import Seed
from surefoot.core.files.outputs import DEFAULT_OUT


def demo(*, seed: Seed = 0, out: Out = DEFAULT_OUT, json: Json = False) -> int:
    """Watch a simulated humanoid weigh a mislabelled box and carry it across sand."""
    from surefoot.commands import _simulate
    from surefoot.report.summaries.run_summary import show_run
    from surefoot.report.summaries.terminal import progress

    with progress("Simulating crossing (the first run compiles for a minute)", 1.0) as update:
        result = _simulate.demo(seed=seed, out=out, progress=update)
    return finish(result, json, show_run)
