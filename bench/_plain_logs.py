"""Logs made in plain MuJoCo, with nothing of Surefoot's simulator: a fixed arm, and a G1 that holds one pose."""

import mujoco
import numpy as np
import polars as pl

ARM = """<mujoco><compiler angle="radian"/>
<option timestep="0.002" integrator="implicitfast"><flag contact="disable"/></option>
<default><geom type="capsule" size="0.04"/><joint armature="0.4"/></default><worldbody>
<body name="base"><geom size="0.08 0.02" mass="4"/>
<body name="shoulder" pos="0 0 0.18"><joint name="j0" axis="0 0 1"/><geom size="0.06 0.02" mass="7"/>
<body name="upper" pos="0 0.17 0"><joint name="j1" axis="0 1 0"/><geom fromto="0 0 0 0.6 0 0" mass="13"/>
<body name="fore" pos="0.6 -0.13 0"><joint name="j2" axis="0 1 0"/><geom fromto="0 0 0 0.57 0 0" mass="4"/>
<body name="w1" pos="0.57 0 0"><joint name="j3" axis="0 1 0"/><geom fromto="0 0 0 0 0.13 0" mass="2"/>
<body name="w2" pos="0 0.13 0"><joint name="j4" axis="0 0 1"/><geom fromto="0 0 0 0 0 -0.12" mass="2"/>
<body name="flange" pos="0 0 -0.12"><joint name="j5" axis="0 1 0"/><geom fromto="0 0 0 0 0.1 0" mass="0.3"/>
</body></body></body></body></body></body></body></worldbody></mujoco>"""
ARM_FRICTION_NM = np.array([12.0, 14.0, 7.0, 2.0, 2.0, 2.0])
ARM_NM_PER_A = np.array([11.0, -12.0, 9.0, 8.0, 8.0, 7.0])


def _with_load(spec, links, mass_kg, place_m):
    for link in links if mass_kg else ():
        spec.body(link).add_body(pos=place_m).add_geom(
            type=mujoco.mjtGeom.mjGEOM_SPHERE, size=[0.03, 0, 0], mass=mass_kg / len(links)
        )
    return spec


def arm_log(path, mass_kg, place_m, seed, *, column="tau", warmer=1.0, moves=True, seconds=12.0):
    """A servoed arm whose links are 3% off, with friction that sticks and grows with the load. It pauses half way."""
    model = _with_load(mujoco.MjSpec.from_string(ARM), ["flange"], mass_kg, place_m).compile()
    unit = np.random.default_rng(seed)
    model.body_mass[:8] *= unit.uniform(0.97, 1.03, 8)
    gains = unit.uniform(0.97, 1.03, 6)
    noise = np.random.default_rng([seed, round(1000 * mass_kg)])
    model.dof_damping[:] = ARM_FRICTION_NM / 2
    data = mujoco.MjData(model)
    rest = np.array([0.0, -0.7, 1.0, -0.5, 0.3, 0.0])
    data.qpos[:] = rest
    rows = []
    phase_s = 0.0
    for step in range(round(seconds / 0.002)):
        phase_s += 0.002 * moves * (1.0 - np.exp(-((data.time - seconds / 2) ** 4))) * min(data.time, 1.0)
        wanted = rest + np.array([0.6, 0.4, 0.6, 1.0, 1.2, 1.5]) * np.sin(phase_s * np.linspace(0.8, 1.6, 6))
        mujoco.mj_forward(model, data)
        torque = data.qfrc_bias + np.array([30, 30, 15, 4, 4, 4]) * (
            200 * (wanted - data.qpos) - 12 * data.qvel
        )
        model.dof_frictionloss[:] = warmer * ARM_FRICTION_NM + 0.05 * np.abs(data.qfrc_bias)
        data.qfrc_applied[:] = torque
        if step % 4 == 0:
            effort = gains * torque + noise.normal(0, 0.05 * ARM_FRICTION_NM)
            rows.append(
                [data.time, *data.qpos, *data.qvel, *(effort if column == "tau" else effort / ARM_NM_PER_A)]
            )
        mujoco.mj_step(model, data)
    names = ["t", *(f"{stem}_j{joint}" for stem in ("q", "dq", column) for joint in range(6))]
    pl.DataFrame(rows, schema=names, orient="row").write_csv(path)
    return path


def still_g1_log(path, model_file, mass_kg, seed, friction_nm=0.05):
    """A G1 held by its pelvis, with its forearms forward and a load fixed half to each palm."""
    from surefoot.guard.physics.model.files import load_spec

    spec = _with_load(
        load_spec(model_file), ["left_wrist_yaw_link", "right_wrist_yaw_link"], mass_kg, [0.08, 0, 0]
    )
    spec.delete(spec.joints[0])
    spec.option.timestep = 0.002
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    model = spec.compile()
    unit = np.random.default_rng(seed)
    model.body_mass[:] *= np.where(model.body_dofnum > 0, unit.uniform(0.95, 1.05, model.nbody), 1.0)
    gains = unit.uniform(0.97, 1.03, model.nv)
    model.dof_frictionloss[:] = unit.uniform(0, friction_nm, model.nv)
    model.dof_armature[:] = 0.02
    model.dof_damping[:] = 2.0
    data = mujoco.MjData(model)
    rows = []
    for step in range(2000):
        data.qfrc_applied[:] = -100.0 * data.qpos
        mujoco.mj_step(model, data)
        if step >= 1000:
            torque = gains * data.qfrc_applied + unit.normal(0, 0.1, model.nv)
            rows.append(
                [data.time, *data.qpos, *data.qvel, *torque, *unit.normal((0, 0, 9.81, 0, 0, 0), 0.005)]
            )
    joints = [model.joint(joint).name for joint in range(model.njnt)]
    names = ["t", *(f"{stem}_{joint}" for stem in ("q", "dq", "tau") for joint in joints)]
    pl.DataFrame(
        rows, schema=names + [f"imu_{each}" for each in ("ax", "ay", "az", "wx", "wy", "wz")], orient="row"
    ).write_csv(path)
    return path
