"""The load: the simulator's own, or on a real robot the largest that it can be. With its mass, once weighed."""

from typing import Any

import mujoco
import numpy as np

from surefoot.core.records.payload import ModelStatus
from surefoot.guard.physics.model.arms import PALMS
from surefoot.report.view.playback import LogPlayback, Show
from surefoot.report.view.shapes import label, place, quaternion, write

CARTON = (190, 135, 80)
ASIDE_M = 0.25


def load(scene: Any, name: str, playback: LogPlayback) -> Show | None:
    truth, models = playback.truth("LoadState"), playback.limits("loaded_model")
    weighed = [model.payload_body for (model,) in models.values if model and model.payload_body]
    if truth.values:
        box = scene.add_box(f"{name}/box", CARTON, tuple(truth.values[0]["size_m"]))
    elif weighed and weighed[-1].bbox_m and playback.header.robot.hands:
        box = scene.add_box(f"{name}/box", CARTON, weighed[-1].bbox_m, opacity=0.5)
    else:
        return None
    text = label(scene, f"{name}/mass", "center-left")

    def show(t_ns: int) -> None:
        (model,) = models.at(t_ns) or (None,)
        identity = model.payload_body if model and model.status is not ModelStatus.EMPTY else None
        if truth.values:
            state = truth.at(t_ns) or truth.values[0]
            box.visible = state["whereabouts"] != "TAKEN"
            place(box, state["position_m"], state["world_from_load"])
        else:
            box.visible = identity is not None
            _hold(box, playback, t_ns)
        text.visible = identity is not None
        if identity:
            write(text, f"weighed {identity.mass_kg:.2f} kg")
            place(text, box.position + np.array((ASIDE_M, 0.0, 0.0)))

    return show


def _hold(box: Any, playback: LogPlayback, t_ns: int) -> None:
    body = playback.body
    body.data.qpos[:] = playback.qpos(t_ns)
    mujoco.mj_kinematics(body.model, body.data)
    palms = [body.sites[palm] for palm in PALMS]
    place(box, body.data.site_xpos[palms].mean(axis=0), quaternion(playback.pose(t_ns).world_from_base))
