"""One typed function for each command. Each returns what `--json` prints."""

from typing import TYPE_CHECKING

from surefoot.core.lazy import lazy_names

if TYPE_CHECKING:
    from surefoot.commands.auditing import audit
    from surefoot.commands.checking import check
    from surefoot.commands.describing import robot_init
    from surefoot.commands.fabricating import silicon
    from surefoot.commands.limiting import limits
    from surefoot.commands.simulating import demo, simulate
    from surefoot.commands.surveying import survey
    from surefoot.commands.weighing import weigh
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "auditing": "audit",
            "checking": "check",
            "describing": "robot_init",
            "fabricating": "silicon",
            "limiting": "limits",
            "simulating": "demo simulate",
            "surveying": "survey",
            "weighing": "weigh",
        },
    )

__all__ = ["audit", "check", "demo", "limits", "robot_init", "silicon", "simulate", "survey", "weigh"]
