"""`simulate`, for a scenario of the excavator."""

from collections.abc import Callable
from pathlib import Path

from surefoot.autonomy.machines.exclusion import REACH_M
from surefoot.core.numerics.dispatcher import stopwatch
from surefoot.core.units import NS_PER_S
from surefoot.logs.run.machine import MachineLog, writing_machine
from surefoot.report.blocks import Fact, number
from surefoot.report.pages.mine_page import mine_page
from surefoot.report.pages.page import write_page
from surefoot.sim.missions.mine import FRAME_NS, Mine
from surefoot.sim.missions.mine_script import MineScript


def run_mine(
    script: MineScript,
    name: str,
    seed: int,
    gravity_mps2: float,
    paths: tuple[Path, Path],
    progress: Callable[[float, str], None] | None,
) -> tuple[Mine, float]:
    """Writes the log and the report. Returns the finished run and its loop's wall time."""
    mine = Mine(script, seed, gravity_mps2)
    metadata = {
        "scenario": name,
        "seed": seed,
        "scenario_file": script.model_dump(mode="json", exclude_unset=True),
    }
    with writing_machine(paths[0], metadata) as put, stopwatch() as elapsed_s:
        while mine.ending is None:
            t_ns = mine.t_ns
            truth = [mine.truth()] if t_ns % (2 * FRAME_NS) == 0 else []
            for record in (*truth, *mine.tick()):
                put(t_ns, record)
            if progress and t_ns % NS_PER_S == 0:
                progress(
                    mine.excavator.loads / script.loads, f"{t_ns / NS_PER_S:.0f} s, {mine.excavator.activity}"
                )
        loop_s = elapsed_s()
    facts = [
        Fact("Delivered", number(mine.delivered_m3, 2, "m³"), f"of {mine.dug_m3:.2f} dug"),
        Fact("Spilled", number(mine.spilled_m3, 2, "m³")),
        Fact("Distance", number(mine.distance_m, 1, "m"), f"in {mine.t_ns / NS_PER_S:.0f} s"),
        Fact("Nearest pass", number(mine.nearest_m, 2, "m"), "simulator truth"),
        Fact(
            "Nearest person",
            number(mine.nearest_person_m, 1, "m"),
            f"while it moved; it reaches {REACH_M:g} m",
        ),
        Fact(
            "Toward tipping", f"{mine.most_tipping:.0%}", "the centre of pressure's way to the tracks' edge"
        ),
    ]
    write_page(mine_page(MachineLog(paths[0]), mine.ending.outcome, mine.ending.reason, facts), paths[1])
    return mine, loop_s
