"""The list of commands. It is kept apart from them, so that `surefoot --help` imports none."""

from shutil import get_terminal_size
from textwrap import fill

PURPOSE = "Measure the ground and the payload, and publish the limits that a humanoid may walk by."
COMMANDS = {
    "admit": "What a robot is admitted to do at a site, and what is missing for the rest.",
    "audit": "Replay a run: was every limit earned by a measurement, and was it obeyed?",
    "campaign": "Compare the strategies over many seeded runs of a scenario.",
    "changeset": "The only way to raise μ, add a condition or change a zone.",
    "check": "Say whether a log can be trusted, and for which commands.",
    "demo": "Watch a simulated humanoid weigh a mislabelled box and carry it across sand.",
    "dossier": "Write one file for the safety reviewer of a robot at a site, or verify one.",
    "evidence": "List, move, revoke and verify the records in the evidence store.",
    "gait": "Bake a robot's loops, and simulate its shoves, walks, runs and getting up.",
    "ledger": "Budget power, heat, battery, grasp, contact, optics and voice together.",
    "limits": "The limits for a stated ground, weather and load, and which bound binds.",
    "live": "Run the guard on ROS 2 topics.",
    "robot": "Describe your robot, and measure its controller's gait.",
    "shift": "Add up a day's run logs: distance, loads, time lost, incidents and trends.",
    "silicon": "Write the LiDAR's histogram block as Verilog, and verify and synthesise it.",
    "simulate": "Walk a simulated humanoid through a scenario, and write its log and report.",
    "site": "Describe the place where your robot walks.",
    "survey": "Find the steps in a log, and the ground and grip under each.",
    "trials": "Plan, judge or simulate bring-up trials, and record the evidence.",
    "view": "Play a run in 3D.",
    "weigh": "Identify what a hand is holding, with σ, and whether it moves.",
}
BRING_UP = ("admit", "changeset", "dossier", "evidence", "robot", "site", "trials")


def module_of(command: str) -> str:
    return f"surefoot.cli.bring_up.{command}" if command in BRING_UP else f"surefoot.cli.{command}"


def overview() -> str:
    width = max(get_terminal_size().columns, 40)
    rows = [
        fill(f"  {name:<11}{summary}", width, subsequent_indent=" " * 13)
        for name, summary in COMMANDS.items()
    ]
    more = "`surefoot COMMAND --help` gives a command's options, and `surefoot --version` the release."
    return "\n".join(["Usage: surefoot COMMAND", "", fill(PURPOSE, width), "", *rows, "", fill(more, width)])
