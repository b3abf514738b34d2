"""One typed function for each command. Each returns what `--json` prints."""

from typing import TYPE_CHECKING

from surefoot.core.lazy import lazy_names

if TYPE_CHECKING:
    from surefoot.commands.checking import check
    from surefoot.commands.describing import robot_init
    from surefoot.commands.fabricating import silicon
    from surefoot.commands.simulating import demo, simulate
    from surefoot.commands.surveying import survey
    from surefoot.commands.weighing import weigh
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "checking": "check",
            "describing": "robot_init",
            "fabricating": "silicon",
            "simulating": "demo simulate",
            "surveying": "survey",
            "weighing": "weigh",
        },
    )

__all__ = ["check", "demo", "robot_init", "silicon", "simulate", "survey", "weigh"]
