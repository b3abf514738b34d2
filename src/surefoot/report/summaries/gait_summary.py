"""A study of gaits as tables, for the terminal and the page."""

from collections.abc import Callable, Sequence

from surefoot.design.gaits.getting_up import Rise
from surefoot.design.gaits.shoving import Shoved
from surefoot.design.gaits.study import BakedLoop, GaitStudy
from surefoot.design.gaits.travelling import Travel
from surefoot.report.blocks import MISSING, Fact, Table, counted, number, table_of
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict


def headline(study: GaitStudy) -> str:
    starts = counted(len(study.seeds), "perturbed start")
    return f"{study.robot} under {study.gravity_mps2:g} m/s², simulated with no rig, from {starts}."


def parts_table(study: GaitStudy) -> Table:
    return Table(
        ("Verdict", "Part", "Result"), [(each.verdict, each.part, each.summary) for each in study.parts]
    )


def loops_table(loops: Sequence[BakedLoop]) -> Table:
    rows = [
        (
            loop.name,
            number(loop.period_s, 3, "s"),
            number(loop.speed_mps, 2, "m/s"),
            number(loop.turn_radps, 2, "rad/s"),
            number(loop.wrap_rad, 2, "mrad", 1e3),
            number(loop.peak_torque_nm, 1, "N·m"),
            number(loop.peak_rate_radps, 1, "rad/s"),
        )
        for loop in loops
    ]
    return Table(("Loop", "Period", "Speed", "Turn", "Wrap error", "Peak torque", "Peak rate"), rows)


def shoves_table(shoves: Sequence[Shoved]) -> Table:
    rows = [
        (
            "With steps" if each.stepping else "On the ankles",
            number(each.impulse_ns, 1, "N·s"),
            number(each.speed_mps, 2, "m/s"),
            number(each.failed_ns, 1, "N·s"),
            str(each.tries),
        )
        for each in shoves
    ]
    return Table(("Shove", "Always taken", "Which gives", "Not always", "Directions"), rows)


def travels_table(travels: Sequence[Travel]) -> Table:
    def span(travel: Travel, name: str, decimals: int, unit: str, scale: float = 1.0) -> str:
        least, most = (number(value, decimals, scale=scale) for value in travel.span(name))
        if least == MISSING:
            return MISSING
        return f"{least} {unit}" if least == most else f"{least} to {most} {unit}"

    columns: dict[str, Callable[[Travel], str]] = {
        "Gait": lambda each: each.gait,
        "Asked": lambda each: number(each.asked_mps, 2, "m/s"),
        "Kept": lambda each: f"{each.kept} of {len(each.starts)}",
        "Speed": lambda each: span(each, "speed_mps", 2, "m/s"),
        "Step": lambda each: span(each, "step_s", 2, "s"),
        "Flight": lambda each: span(each, "flight_share", 0, "%", 100.0),
        "Gained a step": lambda each: span(each, "gained_mps", 2, "m/s"),
        "Stop": lambda each: span(each, "stop_m", 2, "m"),
        "Torque": lambda each: number(each.span("peak_torque_share")[1], 0, "%", 100.0),
        "Peak rate": lambda each: number(each.span("peak_rate_radps")[1], 1, "rad/s"),
    }
    return table_of(travels, columns)


def map_table(cells: Sequence[Travel]) -> Table:
    def cell(each: Travel) -> str:
        fell = sum(not start.upright for start in each.starts)
        return f"{each.kept} ({fell} fell)" if fell else str(each.kept)

    speeds, steps = (
        list(dict.fromkeys(getattr(c, key) for c in cells)) for key in ("asked_mps", "asked_step_s")
    )
    rows = [[number(step, 2, "s"), *(cell(c) for c in cells if c.asked_step_s == step)] for step in steps]
    return Table(
        ("Step", *(number(speed, 2, "m/s") for speed in speeds)), rows, "Starts that kept to each gait"
    )


def rises_table(rises: Sequence[Rise]) -> Table:
    def peak(rise: Rise, joint: str) -> str:
        torques = (torque for name, torque in rise.peak_torque_nm.items() if joint in name)
        return number(max(torques, default=None), 0, "N·m")

    rows = [
        (
            "PASS" if each.walked_on else "FAIL",
            number(each.direction_deg, 0, "deg"),
            each.lay or "did not fall",
            number(each.duration_s, 1, "s"),
            *(peak(each, joint) for joint in ("hip", "knee", "shoulder")),
        )
        for each in rises
    ]
    return Table(("Got up", "Shoved toward", "Lay on its", "Took", "Hip", "Knee", "Shoulder"), rows)


def show_gaits(study: GaitStudy) -> None:
    show_verdict(study.verdict, headline(study))
    for table in (
        parts_table(study),
        loops_table(study.loops),
        shoves_table(study.shoves),
        travels_table(study.travels),
        rises_table(study.rises),
        map_table(study.map),
    ):
        show_table(table)
    show_line("")
    files = zip(("Loops", "glTF"), study.files, strict=False)
    show_facts([*(Fact(label, str(path)) for label, path in files), Fact("Report", str(study.report))])
