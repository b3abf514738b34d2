"""How far a replay moves where the arithmetic differs, against the tolerance of a bundle.

One computer stands in for two. First the bundle is verified with the kernels, BLAS, NumPy and libm all held to an old
x86-64 processor's instructions. Then every IMU and joint value of the log is moved by its last bit.
"""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np

from bench._g1_policy import g1
from surefoot.analysis.audit.judge import hear
from surefoot.analysis.audit.tolerance import TOLERANCE, Leeway
from surefoot.commands import audit, simulate
from surefoot.logs.run.reader import RunLog

OLD_PROCESSOR = {
    "NUMBA_CPU_NAME": "generic",
    "OPENBLAS_CORETYPE": "Nehalem",
    "NPY_DISABLE_CPU_FEATURES": " ".join(np.show_config("dicts")["SIMD Extensions"]["found"]),
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX512F",
}


class Nudged(RunLog):
    def ticks_with_findings(self, kinds):
        draw = np.random.default_rng(0)

        def nudged(sample, *names):
            arrays = {name: getattr(sample, name) for name in names if sample}
            moved = {
                name: np.nextafter(a, draw.choice([-np.inf, np.inf], len(a))) for name, a in arrays.items()
            }
            return sample and replace(sample, **moved)

        for frame, *rest in super().ticks_with_findings(kinds):
            imu, joints = (
                nudged(frame.imu, "accel_mps2", "gyro_radps"),
                nudged(frame.joints, "q", "dq", "tau"),
            )
            yield replace(frame, imu=imu, joints=joints), *rest


def main():
    with g1() as example:
        if example is None:
            return
        folder, controller = example.folder, example.controller
        for scenario, driver in ((folder / "first-log.yaml", controller), ("crossing", None)):
            run = simulate(scenario, controller=driver, out=folder)
            bundle = audit(run.log, bundle=True, out=folder).bundle
            words = [sys.executable, "-m", "surefoot", "audit", bundle, "--json", "--out", folder]
            elsewhere = os.environ | OLD_PROCESSOR | {"NUMBA_CACHE_DIR": str(folder / "kernels")}
            found = json.loads(subprocess.run(words, env=elsewhere, capture_output=True).stdout)
            print(
                f"{run.scenario}, {run.duration_s:.0f} s, {bundle.stat().st_size / 1e6:.1f} MB; tolerance {TOLERANCE:g}"
            )
            print(f"    on an old processor: {found['verification']}\n    {found['reason']}", flush=True)
            leeway = Leeway()
            (replay,) = (rule for rule in hear(Nudged(run.log), leeway=leeway).rules if rule.name == "replay")
            print(
                f"    with the last bits moved: {replay.verdict}, {leeway.largest:.1g} {replay.detail}",
                flush=True,
            )
