"""The page of `surefoot silicon`: how the receiver ranges, and what became of its histogram block."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from PIL import Image

from surefoot.core.robot.lidar import Receiver
from surefoot.design.silicon.result import Silicon
from surefoot.guard.physics.lidar_scan import beam_gap_m
from surefoot.report.blocks import Fact, Table, number
from surefoot.report.chart import MUTED, PALETTE, Chart, Trace, image, line, points
from surefoot.report.pages.page import Page, PageSection
from surefoot.report.summaries import silicon_summary as summary
from surefoot.sim.devices.lidar import geiger, link
from surefoot.sim.devices.lidar.accuracy import GREY, Accuracy

_LOG = {"type": "log", "dtick": 1, "exponentformat": "none"}


def silicon_page(result: Silicon, subject: str) -> Page:
    cases = [[case.name, f"{case.stamps:,}", f"{case.reads:,}"] for case in result.vectors]
    return Page(
        command="silicon",
        subject=subject,
        verdict=result.verdict,
        summary=summary.headline(result),
        tone=summary.TONES[result.verdict],
        facts=summary.facts(result),
        warnings=summary.unfinished(result),
        sections=[
            _against_range(result),
            _against_energy(result),
            _link_budget(result.design.receiver),
            PageSection(
                "Verification",
                "One testbench plays the same vectors into both architectures, and compares every count.",
                [summary.simulation_table(result), Table(("Case", "Stamps", "Reads"), cases, "Vectors")],
            ),
            PageSection(
                "Synthesis", " ".join(summary.synthesis_notes(result)), [summary.synthesis_table(result)]
            ),
            PageSection("Layout", facts=summary.layout_facts(result)),
            _chip(result),
            PageSection("Design", f"The memory holds {result.design.memory.bits:,} bits.", [_design(result)]),
        ],
        provenance=[Fact("Seed", str(result.seed)), Fact("Frames to a point", str(result.ranging.frames))],
        simulated=True,
    )


def _chip(result: Silicon) -> PageSection:
    pictures = [Image.open(file) for file in result.files if file.suffix == ".png"]
    hidden = {"xaxis": {"visible": False}, "yaxis": {"visible": False}}
    caption = "The logic is at the lower left. Metals 1 to 4 are blue, purple, green and red."
    charts = [Chart("", "", "", [image(each)], caption, hidden, 700) for each in pictures]
    return PageSection("Chip", blocks=charts, facts=summary.chip_facts(result))


def _against_range(result: Silicon) -> PageSection:
    curves = partial(
        _curves,
        result.ranging.against_range,
        lambda point: f"{point.reflectivity:.0%} reflective, {point.ambient_lux:,.0f} lux",
        lambda point: point.range_m,
    )
    receiver = result.design.receiver
    centimetre = line("1 cm", [0.0, receiver.max_range_m], [10.0, 10.0], MUTED, dash="dot", width=1)
    error = Chart(
        "RMS error against range",
        "Range, m",
        "RMS error, mm",
        [*curves(lambda point: point.rms_m, 1e3), centimetre],
        "A line begins where ranging does. Anything nearer is reported as proximity.",
        {"yaxis": {"rangemode": "tozero"}},
        half=True,
    )
    walk = Chart(
        "Range walk, before its correction",
        "Range, m",
        "Bias of the mean stamp, mm",
        curves(lambda point: point.uncorrected_bias_m, 1e3),
        "A cell stamps only its first photon, so a strong echo reads short.",
        half=True,
    )
    lead = f"Photon by photon, with {receiver.pulse_energy_j * 1e9:g} nJ pulses and {receiver.cells:,} cells."
    return PageSection("Error against range", lead, [error, walk])


def _against_energy(result: Silicon) -> PageSection:
    curves = partial(
        _curves,
        result.ranging.against_energy,
        lambda point: f"{point.range_m:.1f} m",
        lambda point: point.pulse_energy_j * 1e9,
    )

    def chart(title: str, y_label: str, traces: list[Trace], caption: str) -> Chart:
        layout = {"xaxis": _LOG, "yaxis": {"rangemode": "tozero"}}
        return Chart(title, "Pulse energy, nJ", y_label, traces, caption, layout, half=True)

    first = result.ranging.first_design
    blinded = points(
        "First design", [first.pulse_energy_j * 1e9], [first.uncorrected_bias_m], MUTED, symbol="x"
    )
    charts = [
        chart(
            "RMS error against pulse energy",
            "RMS error, mm",
            curves(lambda point: point.rms_m, 1e3),
            "A line ends on the left where the echo is lost, and on the right where it saturates.",
        ),
        chart(
            "Frames that give a range",
            "Share, %",
            curves(lambda point: point.ranged_share, 100.0),
            "The energy must lie where all three are ranged.",
        ),
        chart(
            "Range walk against pulse energy",
            "Bias of the mean stamp, m",
            [*curves(lambda point: point.uncorrected_bias_m, 1.0), blinded],
            "The walk goes on growing once every cell fires, and the count that would correct it does not.",
        ),
    ]
    return PageSection(
        "Error against pulse energy", "A 50% reflective surface in 1,000 lux of daylight.", charts
    )


def _link_budget(receiver: Receiver) -> PageSection:
    rows = []
    for range_m in (receiver.min_range_m, receiver.max_range_m):
        for reflectivity in (0.1, GREY, 0.9):
            echo = float(link.echo_photoelectrons(receiver, range_m, reflectivity))
            fired = float(geiger.fired_share(geiger.cell_load(echo, receiver.cells)))
            sizes = (echo, link.shot_signal_to_noise(echo), 100 * fired, 100 * beam_gap_m(receiver, range_m))
            rows.append([f"{range_m:g}", f"{reflectivity:.0%}", *(number(size, 1) for size in sizes)])
    columns = (
        "Range, m",
        "Reflectivity",
        "Photoelectrons",
        "Signal to noise",
        "Cells fired, %",
        "Beam gap, cm",
    )
    sent = link.photons(receiver.pulse_energy_j, receiver.wavelength_m)
    return PageSection(
        "Link budget", f"One beam's share of a pulse of {sent:.3g} photons.", [Table(columns, rows)]
    )


def _curves(
    sweep: Sequence[Accuracy],
    name: Callable[[Accuracy], str],
    x: Callable[[Accuracy], float],
    y: Callable[[Accuracy], float | None],
    scale: float,
) -> list[Trace]:
    traces = []
    for colour, (label, group) in zip(PALETTE, groupby(sweep, name), strict=False):
        pairs = [(x(point), y(point)) for point in group]
        values = [None if value is None else value * scale for _, value in pairs]
        traces.append(line(label, [at for at, _ in pairs], values, colour) | {"mode": "lines+markers"})
    return traces


def _design(result: Silicon) -> Table:
    design = result.design
    values = {
        f"{part}.{key}": value for part in ("receiver", "memory") for key, value in getattr(design, part)
    }
    rows = [
        [key, f"{value:g}", "assumed" if key in result.assumed else "stated"]
        for key, value in (values | {"clock_hz": design.clock_hz}).items()
        if value is not None
    ]
    return Table(("Key", "Value", "Origin"), rows, "Every value, and where it came from")
