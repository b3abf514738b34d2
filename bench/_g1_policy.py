"""The G1 on Unitree's policy, set up from the example and the data folder."""

import shutil
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/g1-policy"


def lay_out(data, folder):
    """The example with the model and the weights beside it. Returns what to give as --controller."""
    for file in (*EXAMPLE.glob("*.*"), *(data / "robots/g1-policy").glob("*.[xn][mp][lz]")):
        shutil.copyfile(file, folder / file.name)
    return f"{folder / 'unitree_policy.py'}:make"
