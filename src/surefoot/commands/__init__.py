"""One typed function for each command. Each returns what `--json` prints."""

from typing import TYPE_CHECKING

from surefoot.core.lazy import lazy_names

if TYPE_CHECKING:
    from surefoot.commands.admitting import admit
    from surefoot.commands.auditing import audit
    from surefoot.commands.budgeting import ledger
    from surefoot.commands.campaigning import campaign
    from surefoot.commands.changing import (
        changeset_apply,
        changeset_diff,
        changeset_issues,
        changeset_keygen,
        changeset_propose,
        changeset_rollback,
        changeset_sign,
    )
    from surefoot.commands.checking import check
    from surefoot.commands.describing import robot_init
    from surefoot.commands.fabricating import silicon
    from surefoot.commands.guarding import live, live_messages
    from surefoot.commands.keeping import (
        evidence_attest,
        evidence_export,
        evidence_import,
        evidence_list,
        evidence_revoke,
        evidence_show,
        evidence_verify,
    )
    from surefoot.commands.limiting import limits
    from surefoot.commands.pacing import robot_gait
    from surefoot.commands.simulating import demo, simulate
    from surefoot.commands.siting import site_init
    from surefoot.commands.striding import gait
    from surefoot.commands.surveying import survey
    from surefoot.commands.trialling import trials_judge, trials_simulate, trials_steps
    from surefoot.commands.trialling_plan import trials_plan
    from surefoot.commands.viewing import view
    from surefoot.commands.weighing import weigh
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "admitting": "admit",
            "auditing": "audit",
            "changing": "changeset_apply changeset_diff changeset_issues changeset_keygen "
            "changeset_propose changeset_rollback changeset_sign",
            "campaigning": "campaign",
            "budgeting": "ledger",
            "checking": "check",
            "describing": "robot_init",
            "fabricating": "silicon",
            "guarding": "live live_messages",
            "keeping": "evidence_attest evidence_export evidence_import evidence_list "
            "evidence_revoke evidence_show evidence_verify",
            "limiting": "limits",
            "pacing": "robot_gait",
            "simulating": "demo simulate",
            "siting": "site_init",
            "striding": "gait",
            "surveying": "survey",
            "trialling": "trials_judge trials_simulate trials_steps",
            "trialling_plan": "trials_plan",
            "viewing": "view",
            "weighing": "weigh",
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
