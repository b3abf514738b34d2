"""`live act`: one of the operator's actions, sent to a running node as its page would send it."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from surefoot.commands.bring_up._subject import Name
from surefoot.core.errors import InputError, suggest
from surefoot.core.frame import OperatorAction
from surefoot.core.kinds import Exit
from surefoot.guard.gates.inspector import signed_inspection
from surefoot.guard.gates.signing import signer
from surefoot.live.memory import usual_folder
from surefoot.live.page.acts import ADDRESS_SUFFIX, INSPECTION, note_for
from surefoot.live.page.client import PageClient

PATIENCE_S = 30.0
POLL_S = 0.1


@dataclass(frozen=True, slots=True, kw_only=True)
class Acted:
    version: int = 1
    action: str
    note: str
    recorded: bool
    """The guard has been given it, and it is in the log. If not, it still waits for the node's next tick."""

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD if self.recorded else Exit.NOT_ENOUGH_EVIDENCE


def live_act(
    action: str,
    *,
    name: str,
    reason: str,
    page: str | None = None,
    state: Name | None = None,
    found: str | None = None,
    temperature: float | None = None,
    zones: Sequence[str] = (),
    key: Name | None = None,
) -> Acted:
    """The node is the one at `page`, else the one that keeps `state`, else the only one that this user runs.

    An inspection needs the last four, and is signed here.
    """
    spelt = {each.lower().replace("_", "-"): each for each in (*OperatorAction, INSPECTION)}
    if (chosen := spelt.get(action.lower().replace("_", "-"))) is None:
        raise InputError(f"'{action}' is no action", suggest(action, spelt))
    stated = (found, temperature, zones or None, key)
    if any((each is None) == (chosen == INSPECTION) for each in stated):
        remedy = (
            "Give all of --found, --temperature, --zone and --key for an inspection, and none for the rest."
        )
        raise InputError(f"the options do not fit '{action}'", remedy)
    client = PageClient(page or _address(state))
    seen = client.call("/state")
    act: dict[str, Any] = {
        "id": secrets.token_hex(16),
        "run": seen["run"],
        "seen_ns": seen["t_ns"],
        "action": chosen,
    }
    note = note_for(name, reason)
    if key and found:
        site = client.call("/site")["site"]
        finding = {"zones": tuple(zones), "found": found.upper(), "temperature_c": temperature}
        inspection = signed_inspection(signer(Path(key)), datetime.now(UTC), site=site, note=note, **finding)
        act["inspection"] = inspection.model_dump(mode="json")
    client.call("/act", {**act, "name": name, "reason": reason})
    until_s = time.monotonic() + PATIENCE_S
    while not (recorded := any(each["id"] == act["id"] for each in client.call("/state")["acts"])):
        if time.monotonic() > until_s:
            break
        time.sleep(POLL_S)
    return Acted(action=chosen, note=note, recorded=recorded)


def _address(state: Name | None) -> str:
    files = [Path(f"{state}{ADDRESS_SUFFIX}")] if state else sorted(usual_folder().glob(f"*{ADDRESS_SUFFIX}"))
    if len(files) != 1:
        states = ", ".join(str(file).removesuffix(ADDRESS_SUFFIX) for file in files)
        cause = f"there are nodes for {states}" if files else "no node is running with the usual --state"
        raise InputError(cause, "Give the node's --state, or the address that it printed as --page.")
    try:
        return files[0].read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        remedy = "Start `surefoot live` with that --state, or give the address that it printed as --page."
        raise InputError(f"cannot be read ({error.strerror})", remedy, files[0]) from None
