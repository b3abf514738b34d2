"""The terminal summary of `limits`."""

from surefoot.core.records.stated import StatedLimits
from surefoot.report.blocks import Fact, Table, Tone, number
from surefoot.report.summaries.terminal import show_facts, show_table, show_verdict


def show_limits(limits: StatedLimits) -> None:
    where = f"on {limits.condition} {limits.ground_class}"
    if limits.speed_mps > 0:
        sentence = f"{where}, set by the {limits.binding} bound."
        show_verdict(
            number(limits.speed_mps, 2, "m/s"), sentence, Tone.GOOD if limits.admitted else Tone.UNSURE
        )
    else:
        show_verdict("REFUSED", f"{where}. {limits.reason}")
    along, across = (number(span, 1, scale=1000) for span in limits.cop_authority_m)
    stiffness = limits.stiffness_n_per_m
    show_facts(
        [
            Fact("Evidence", ", ".join(limits.evidence) or "none", "" if limits.admitted else "not admitted"),
            Fact("Friction", number(limits.mu_admitted, 3), "after the safety factor"),
            Fact("Braking", number(limits.braking_mps2, 2, "m/s²")),
            Fact(
                "Stops in", number(limits.stopping_distance_m, 2, "m"), f"of {limits.stopping_budget_m:g} m"
            ),
            Fact("Step, at most", f"{limits.step_length_m:.3f} m long, {limits.step_width_m:.3f} m wide"),
            Fact("Double support", number(limits.double_support_s, 2, "s"), "at least"),
            Fact("Swing clearance", number(limits.swing_clearance_m, 0, "mm", 1000), "at least"),
            Fact("Stiffness", "FIRM" if stiffness is None else number(stiffness, 1, "kN/m", 0.001)),
            Fact("CoP authority", f"±{along} mm along, ±{across} mm across"),
            Fact(
                "Foothold range",
                number(limits.r_max_m, 2, "m"),
                f"multiplier {number(limits.depth_multiplier)}",
            ),
            Fact("Gravity", f"{limits.gravity_mps2:g} m/s²"),
        ]
    )
    rows = [
        (name, number(speed, 3), "binds" if name == limits.binding else "")
        for name, speed in sorted(limits.bounds.items(), key=lambda item: item[1])
    ]
    show_table(Table(("Bound", "m/s", ""), rows))
