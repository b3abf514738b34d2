"""The report of the excavator's run, built from its log."""

from collections.abc import Sequence

from surefoot.autonomy.machines.dig_cycle import JOINTS
from surefoot.autonomy.records import Decision
from surefoot.core.units import NS_PER_S
from surefoot.logs.run.machine import MachineLog
from surefoot.report.blocks import Fact
from surefoot.report.chart import PALETTE, points
from surefoot.report.pages.page import Page, PageSection
from surefoot.report.pages.sections.behaviour import behaviour_sections, by_activity, over_time, prop_outlines
from surefoot.report.pages.sections.course import PERSON_COLOUR, plan
from surefoot.report.pages.traces import series
from surefoot.sim.missions.mine import MachineTruth
from surefoot.sim.missions.mine_script import MineScript


def mine_page(log: MachineLog, outcome: str, reason: str, facts: Sequence[Fact]) -> Page:
    script = MineScript.model_validate(log.metadata["scenario_file"])
    truths = [each for _, each in log.findings(MachineTruth)]
    times_s = [each.t_ns / NS_PER_S for each in truths]
    traces = [
        *prop_outlines([*script.scenery.solids(), script.mound]),
        points("Dig face", [script.face[0]], [script.face[1]], PALETTE[7], symbol="x", size=10),
        *by_activity(
            [each for _, each in log.findings(Decision)], times_s, [each.position_m for each in truths]
        ),
    ]
    if people_m := [place_m for truth in truths[::12] for place_m in truth.people_m]:
        x_m, y_m = zip(*people_m, strict=True)
        traces.append(points("People", x_m, y_m, PERSON_COLOUR, size=3))
    joints = [
        series(name, times_s, [t.commanded_q[joint] for t in truths]) for joint, name in enumerate(JOINTS)
    ]
    bucket = [
        series("Load (L)", times_s, [1e3 * each.load_m3 for each in truths]),
        series("Cutting force (100 N)", times_s, [each.force_n / 100 for each in truths]),
    ]
    arm = [
        over_time("Joint commands", "rad", joints, times_s[-1]),
        over_time("Bucket", "", bucket, times_s[-1]),
    ]
    sections = [
        PageSection("Pit", "Where it truly went, coloured by what it was doing.", [plan("", traces)]),
        *behaviour_sections(log),
        PageSection(
            "Arm", "The commands run on through every change between the baked loop and autonomy.", arm
        ),
    ]
    provenance = [Fact("Seed", str(log.metadata["seed"])), Fact("Log", log.path.name)]
    return Page(
        "simulate", log.metadata["scenario"], outcome, reason, facts, sections, (), provenance, simulated=True
    )
