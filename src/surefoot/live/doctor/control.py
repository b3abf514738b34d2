"""Drafts the way of the command through the guard, and the emergency stop."""

from surefoot.live.doctor.draft import Draft, at_rate, rate_of
from surefoot.live.doctor.traffic import BOOL, TWISTS
from surefoot.live.wiring import HEARTBEAT_S, RAW_COMMAND
from surefoot.logs.mapping.map_file import Output, load_map

BEATS = 2
"""An emergency stop must speak this often within its timeout, so that one lost message stops nothing."""


def draft_emergency_stop(draft: Draft) -> None:
    wanted = "Publish its state as a std_msgs/Bool at 10 Hz or more: outside shadow mode the robot is held without."
    if not (stops := draft.traffic.of(BOOL)):
        draft.missing("emergency stop", f"No topic has such a name. {wanted}")
        return
    heard = stops[0]
    timing = rate_of([arrived_ns for arrived_ns, _ in heard.starts])
    if timing.get("rate_hz", 0.0) < BEATS / HEARTBEAT_S:
        draft.missing("emergency stop", f"{at_rate(heard, timing)} is no heartbeat. {wanted}")
        return
    draft.live["emergency_stop"] = heard.topic
    draft.found("emergency stop", f"{at_rate(heard, timing)}. True must mean that it is pressed.")


def draft_command(draft: Draft) -> None:
    """A stock G1's walker always listens, so a controller that takes a twist is preferred to it."""
    subscribed = draft.traffic.subscribed
    usual = Output().topic
    walker = load_map("unitree-walker")[0].live.output
    asking = sorted(topic for topic, heard in draft.traffic.published.items() if heard.type in TWISTS)
    output = usual
    if subscribed is None:
        draft.review("output", f"A bag does not say who listens. The filtered command goes to {usual}.")
    elif subscribed.get(usual) in TWISTS:
        draft.live["output"] = {"topic": usual, "stamped": subscribed[usual] == TWISTS[1]}
        draft.found("output", f"{usual} has a subscriber of {subscribed[usual]}.")
    elif walker.topic in subscribed:
        output = walker.topic
        draft.live["output"] = walker.model_dump(exclude_defaults=True)
        draft.found("output", f"Unitree's built-in walker listens on {walker.topic}.")
    else:
        draft.missing(
            "output",
            f"No controller listens on {usual} or {walker.topic}. Start it, or name its topic in the map.",
        )
    if output in asking:
        draft.missing(
            "command", f"{output} is published already, past the guard. Send that to {RAW_COMMAND} instead."
        )
    elif command := next((topic for topic in (RAW_COMMAND, usual) if topic in asking), None):
        draft.live["command"] = command
        draft.found("command", f"The wanted velocity is on {command}.")
    else:
        others = f" There are twists on {', '.join(asking)}." if asking else ""
        draft.missing("command", f"Nobody publishes a wanted velocity on {RAW_COMMAND}.{others}")
