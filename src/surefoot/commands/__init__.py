"""One typed function for each command. Each returns what `--json` prints."""

from typing import TYPE_CHECKING

from surefoot.core.lazy import lazy_names

if TYPE_CHECKING:
    from surefoot.commands._audit import audit
    from surefoot.commands._campaign import campaign
    from surefoot.commands._check import check
    from surefoot.commands._gait import gait
    from surefoot.commands._ledger import ledger
    from surefoot.commands._limits import limits
    from surefoot.commands._live import live, live_messages
    from surefoot.commands._silicon import silicon
    from surefoot.commands._simulate import demo, simulate
    from surefoot.commands._survey import survey
    from surefoot.commands._view import view
    from surefoot.commands._weigh import weigh
    from surefoot.commands.bring_up._admit import admit
    from surefoot.commands.bring_up._changeset import (
        changeset_apply,
        changeset_diff,
        changeset_issues,
        changeset_keygen,
        changeset_propose,
        changeset_rollback,
        changeset_sign,
    )
    from surefoot.commands.bring_up._evidence import (
        evidence_attest,
        evidence_export,
        evidence_import,
        evidence_list,
        evidence_revoke,
        evidence_show,
        evidence_verify,
    )
    from surefoot.commands.bring_up._robot_gait import robot_gait
    from surefoot.commands.bring_up._robot_init import robot_init
    from surefoot.commands.bring_up._site_init import site_init
    from surefoot.commands.bring_up._trials import trials_judge, trials_simulate, trials_steps
    from surefoot.commands.bring_up._trials_plan import trials_plan
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "bring_up._admit": "admit",
            "_audit": "audit",
            "bring_up._changeset": "changeset_apply changeset_diff changeset_issues changeset_keygen "
            "changeset_propose changeset_rollback changeset_sign",
            "_campaign": "campaign",
            "_ledger": "ledger",
            "_check": "check",
            "bring_up._robot_init": "robot_init",
            "_silicon": "silicon",
            "_live": "live live_messages",
            "bring_up._evidence": "evidence_attest evidence_export evidence_import evidence_list "
            "evidence_revoke evidence_show evidence_verify",
            "_limits": "limits",
            "bring_up._robot_gait": "robot_gait",
            "_simulate": "demo simulate",
            "bring_up._site_init": "site_init",
            "_gait": "gait",
            "_survey": "survey",
            "bring_up._trials": "trials_judge trials_simulate trials_steps",
            "bring_up._trials_plan": "trials_plan",
            "_view": "view",
            "_weigh": "weigh",
        },
    )

__all__ = [
    "admit",
    "audit",
    "campaign",
    "changeset_apply",
    "changeset_diff",
    "changeset_issues",
    "changeset_keygen",
    "changeset_propose",
    "changeset_rollback",
    "changeset_sign",
    "check",
    "demo",
    "evidence_attest",
    "evidence_export",
    "evidence_import",
    "evidence_list",
    "evidence_revoke",
    "evidence_show",
    "evidence_verify",
    "gait",
    "ledger",
    "limits",
    "live",
    "live_messages",
    "robot_gait",
    "robot_init",
    "silicon",
    "simulate",
    "site_init",
    "survey",
    "trials_judge",
    "trials_plan",
    "trials_simulate",
    "trials_steps",
    "view",
    "weigh",
]
