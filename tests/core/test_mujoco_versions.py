"""Installing Surefoot leaves a user's MuJoCo alone, and one that is too old is named."""

import tomllib
from pathlib import Path

import mujoco
import pytest
from packaging.requirements import Requirement

from surefoot import Guard, InputError


@pytest.mark.parametrize("installed", ["3.0.0", "3.3.7", "3.17.0", "4.2.0"])
def test_no_requirement_replaces_an_installed_mujoco(installed):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    extras = [each for extra in project["optional-dependencies"].values() for each in extra]
    required = map(Requirement, [*project["dependencies"], *extras])
    # mjviser brings mujoco-core, which writes into the folder of MuJoCo 3.
    (only,) = (each for each in required if each.name.startswith(("mujoco", "mjviser")))
    assert only.name == "mujoco" and installed in only.specifier


def test_a_release_that_is_too_old_is_refused_with_the_safe_way_to_upgrade(monkeypatch):
    monkeypatch.setattr(mujoco, "mj_versionString", lambda: "3.2.3")
    with pytest.raises(InputError, match=r"3\.2\.3 is installed.*pip uninstall mujoco"):
        Guard("porter", "yard")
