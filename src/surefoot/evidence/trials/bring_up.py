"""A whole simulated bring-up: each rig fills in its table, which is then judged like anyone's."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path

from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.digest import file_digest
from surefoot.core.progress import counted
from surefoot.evidence.trials.rigs import drops, dummies, falls, feet, hands, sled, walks, weather
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround
from surefoot.evidence.trials.row import Row
from surefoot.evidence.trials.steps import STEPS, JudgedTrial, Sourced, judge, key_hash
from surefoot.evidence.trials.table import parse_row, read_cells, write_table
from surefoot.guard.gates.scope import WALKS

RIGS: dict[TrialKind, Callable[[ProvingGround], Iterable[Row]]] = {
    TrialKind.SLIP_ONSET: sled.slip_onset,
    TrialKind.DROP: drops.drop,
    TrialKind.PLATE: feet.plate,
    TrialKind.INDUCED_SLIP: feet.induced_slip,
    TrialKind.DEPTH: weather.depth,
    TrialKind.FROST: weather.frost,
    TrialKind.REFERENCE_MASS: hands.reference_mass,
    TrialKind.GRASP_SLIP: hands.grasp_slip,
    TrialKind.SLOSH: hands.slosh,
    TrialKind.SHIFT: hands.shift,
    TrialKind.LOAD_LOSS: hands.load_loss,
    **{kind: partial(walks.walks, kind) for kind in WALKS},
    TrialKind.FALL: falls.fall,
    TrialKind.LOADED_FALL: falls.loaded_fall,
    TrialKind.DUMMY: dummies.dummy,
    TrialKind.LOADED_DUMMY: dummies.loaded_dummy,
}
"""The first two come first because the others walk and let go by what they find."""
FOUNDATIONS = (TrialKind.SLIP_ONSET, TrialKind.DROP)


def bring_up(
    ground: ProvingGround, folder: Path, only: Collection[TrialKind] = (), reuse: bool = False
) -> Iterator[list[JudgedTrial]]:
    """Each step's results in turn. With `reuse`, a table that has today's key is not made again."""
    only = only or ground.plan.steps
    chosen = [(kind, rig) for kind, rig in RIGS.items() if not only or kind in (*only, *FOUNDATIONS)]
    for kind, rig in counted("the trials", chosen):
        path, key = folder / f"{kind}.csv", key_hash(kind, ground.subject)
        if not (reuse and path.is_file() and {cells.get("key") for _, cells in read_cells(path)} == {key}):
            rows = [row.model_copy(update={"origin": "simulated", "key": key}) for row in rig(ground)]
            if not rows:
                continue
            write_table(path, STEPS[kind].row, rows)
        results = judge(kind, table_rows(kind, path, ground.plan.or_slower), ground.subject)
        if kind in FOUNDATIONS:
            ground.earned += [
                each.record.trial for each in results if not (each.lacking or each.record.failure)
            ]
        yield results


def table_rows(kind: TrialKind, path: Path, or_slower: bool = False) -> list[Sourced]:
    claimed = {"or_slower": True} if or_slower else {}
    files = ((path, file_digest(path)),)
    return [
        Sourced(parse_row(STEPS[kind].row, cells | claimed, path, f"line {line}"), files)
        for line, cells in read_cells(path)
    ]
