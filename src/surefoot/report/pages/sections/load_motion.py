"""Whether the load moves by itself: the spectrum of what a rigid load leaves unexplained."""

import math
from collections.abc import Sequence

from surefoot.core.records.payload import LoadMotion
from surefoot.report.blocks import Fact, number
from surefoot.report.chart import MUTED, PALETTE, Chart, Trace, line
from surefoot.report.pages.page import Block, PageSection
from surefoot.report.pages.traces import polygons


def motion_section(
    motion: LoadMotion, cadence_hz: float | None = None, more: Sequence[Block] = ()
) -> PageSection:
    facts = [Fact("Verdict", motion.verdict)]
    optional = (
        ("Slosh peak", motion.slosh_peak_hz, 2, "Hz"),
        ("Slosh force", motion.slosh_force_n or None, 1, "N"),
        ("Damping ratio", motion.damping_ratio, 3, ""),
        ("Residual, RMS", motion.residual_rms_n, 2, "N"),
        ("Static step", motion.static_step_nm, 2, "N·m"),
    )
    facts += [
        Fact(label, number(value, decimals, unit))
        for label, value, decimals, unit in optional
        if value is not None and math.isfinite(value)
    ]
    return PageSection("Motion of the load", motion.reason, [_spectrum(motion, cadence_hz), *more], facts)


def _spectrum(motion: LoadMotion, cadence_hz: float | None) -> Chart | None:
    if not motion.spectrum:
        return None
    frequencies, amplitudes = zip(*motion.spectrum, strict=True)
    top = 1.1 * max(amplitudes)
    traces: list[Trace] = [line("Residual", frequencies, amplitudes, PALETTE[0], width=1.6)]
    if motion.slosh_band_hz:
        low, high = motion.slosh_band_hz
        area = [(low, 0.0), (high, 0.0), (high, top), (low, top)]
        traces.insert(0, polygons("Slosh band", [area], PALETTE[1], 0.25, width=0))
    if cadence_hz:
        lines = [cadence_hz * share for share in (0.5, 1, 1.5, 2) if cadence_hz * share < frequencies[-1]]
        x, y = [each for each in lines for _ in range(3)], [0, top, math.nan] * len(lines)
        traces.append(line("The gait's lines: ½, 1, 1½ and 2 × cadence", x, y, MUTED, width=1, dash="dash"))
    caption = (
        "Steps shake any load at the gait's lines. A liquid also rings between them." if cadence_hz else ""
    )
    layout = {"yaxis": {"range": [0, top]}, "showlegend": True}
    return Chart(
        "Spectrum of the residual", "Frequency (Hz)", "Amplitude (N)", traces, caption, layout, 260, half=True
    )
