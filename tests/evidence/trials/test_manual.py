"""The commands of docs/bring-up.md, run as they stand, with the two example files."""

import glob
import re
import shlex
import subprocess
from pathlib import Path

from ruamel.yaml import YAML

from surefoot.guard.guard import Guard

ROOT = Path(__file__).parents[3]
SUBJECT = ("--robot", "porter", "--site", "site.yaml")


def test_from_no_evidence_to_water_on_the_lawn(surefoot):
    for name in ("examples", "src"):
        Path(name).symlink_to(ROOT / name)
    page = (ROOT / "docs" / "bring-up.md").read_text(encoding="utf-8")
    site, plan, trials, signing, admitting, indoors = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)

    def run(block):
        for line in block.splitlines():
            program, *words = shlex.split(line)
            if program == "surefoot":
                call = surefoot(*(glob.glob(word)[0] if "*" in word else word for word in words))
                assert call.code == 0, line
            else:
                subprocess.run(line, shell=True, check=True)
        return call.out if program == "surefoot" else ""

    run(site)
    example = YAML(typ="safe").load(Path("examples/bring-up/water-container.yaml"))
    ask = ["admit", *SUBJECT, *(f"--{name}={value}" for name, value in example["ask"].items())]
    before = surefoot(*ask, "--json")
    steps = example["needs"]["ground"] + example["needs"]["load"]
    assert (before.code, before.json["admitted"]) == (1, [])
    assert list(dict.fromkeys(each["step"] for each in before.json["missing"])) == ["change-set", *steps]
    assert re.findall(r"^\d+\. ([\w-]+):", run(plan), re.MULTILINE) == steps

    run(trials)
    unsigned = surefoot(*ask, "--json")
    assert unsigned.code == 1
    assert all("changeset propose" in each["command"] for each in unsigned.json["missing"])

    run(signing + admitting)
    after = surefoot(*ask, "--json")
    (row,) = (each["admission"] for each in after.json["admitted"])
    assert (after.code, after.json["missing"]) == (0, []) and example["row"].items() <= row.items()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["guard"]._setup.admitted.walks
    assert surefoot("admit", *SUBJECT, "--zone", "lawn", "--condition", "FROZEN").code == 1

    frost = next(
        each for each in surefoot("evidence", "list", "--json").json["records"] if each["step"] == "frost"
    )
    assert surefoot("evidence", "revoke", frost["id"][:8], "--reason", "Bad thermometer.").code == 0
    (missing,) = surefoot(*ask, "--json").json["missing"]
    assert missing["step"] == "frost" and "Bad thermometer." in missing["why"]
    assert not Guard("porter", "site.yaml", None, after.json["file"])._setup.admitted.walks
    secret = Path("safety.key").read_text().splitlines()[1].encode()
    assert surefoot("evidence", "export").code == 0
    assert all(
        secret not in file.read_bytes()
        for file in (Path("evidence.sqlite"), *Path("surefoot-out").rglob("*.*"))
    )
    assert re.findall(r"^\d+\. ([\w-]+): (\d+)", run(indoors), re.MULTILINE) == [
        ("slip-onset", "59"),
        ("walk", "3"),
        ("dummy", "3"),
    ]
