"""The design of a flash LiDAR: laser, optics, photomultiplier and histogram."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Section, Share

LIGHT_SPEED_MPS = 299_792_458.0

Jitter = Annotated[float, Field(ge=0, le=1e-8)]

STATED = frozenset(
    {
        "wavelength_m",
        "beams",
        "fan_deg",
        "frame_rate_hz",
        "min_range_m",
        "max_range_m",
        "pulse_energy_j",
        "cells",
        "bins",
        "counter_bits",
    }
)
"""The defaults that the reference design states. Every other default is assumed, from typical parts."""


class Receiver(Section):
    """One flash lights every beam. Each beam has its own silicon photomultiplier and row of counters."""

    wavelength_m: Annotated[float, Field(ge=2e-7, le=2e-6)] = 905e-9
    """Of the laser."""
    beams: Annotated[int, Field(ge=1, le=256)] = 15
    """Each beam has its own silicon photomultiplier."""
    fan_deg: Annotated[float, Field(gt=0, lt=360)] = 90.0
    """From the centre of the first beam to the centre of the last."""
    frame_rate_hz: Annotated[float, Field(gt=0)] = 6.0
    """How often all the beams are ranged."""
    min_range_m: Annotated[float, Field(ge=0.5)] = 2.5
    """A nearer echo reads as `PROXIMITY`."""
    max_range_m: Annotated[float, Field(gt=0)] = 20.0
    """A farther echo reads as `UNSEEN`."""
    pulse_energy_j: Annotated[float, Field(ge=1e-15, le=1.0)] = 60e-9
    """The energy of the whole flash, shared equally among the beams."""
    cells: Annotated[int, Field(ge=1, le=65_536)] = 1024
    """The microcells in one photomultiplier."""
    bins: Annotated[int, Field(ge=16, le=4096)] = 70
    """Of each beam's histogram."""
    counter_bits: Annotated[int, Field(ge=2, le=16)] = 10
    """Of each bin's counter."""

    bin_s: Annotated[float, Field(ge=1e-11, le=1e-7)] = 2e-9
    """The time that a bin spans. 2 ns is 0.30 m."""
    pulse_width_s: Annotated[float, Field(ge=1e-11, le=1e-7)] = 3e-9
    """Full width at half maximum of a Gaussian pulse."""
    max_pulses: Annotated[int, Field(ge=1, le=4096)] = 256
    """In one frame. A beam stops counting sooner if a counter would otherwise fill."""
    pulse_rate_hz: Annotated[float, Field(gt=0)] = 5000.0
    """How quickly the pulses of one frame follow each other."""
    aperture_m: Annotated[float, Field(ge=1e-5, le=1.0)] = 0.011
    """The diameter of the receiving lens."""
    transmission: Share = 0.7
    """The share of light that the emitter's optics, the lens and the filter pass together."""
    filter_width_m: Annotated[float, Field(gt=0, le=1e-6)] = 30e-9
    """The band of wavelengths that gets in, which sets how much daylight does."""
    beam_field_deg: Annotated[float, Field(gt=0, le=30)] = 1.0
    """The side of the square that one photomultiplier sees."""
    detection_efficiency: Share = 0.07
    """The chance that a photon fires a cell."""
    dark_rate_hz: Annotated[float, Field(ge=0, le=1e12)] = 500e3
    """The dark count rate of one whole photomultiplier."""
    cell_jitter_s: Jitter = 100e-12
    """σ of each stamp."""
    trigger_jitter_s: Jitter = 20e-12
    """σ of the start of the clock, which all the stamps of one pulse share."""

    @property
    def ceiling(self) -> int:
        """The count at which a counter saturates."""
        return (1 << self.counter_bits) - 1

    @property
    def bin_m(self) -> float:
        return self.bin_s * LIGHT_SPEED_MPS / 2

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.min_range_m >= self.max_range_m:
            raise ValueError("min_range_m is not below max_range_m. Lower the one or raise the other.")
        span_m = self.bins * self.bin_m
        needed_m = self.max_range_m + self.pulse_width_s * LIGHT_SPEED_MPS / 2
        if span_m < needed_m:
            raise ValueError(
                f"{self.bins} bins span {span_m:.2f} m, and an echo from max_range_m ends at "
                f"{needed_m:.2f} m. Add bins, widen bin_s or lower max_range_m."
            )
        if not self.bin_s <= self.pulse_width_s <= self.bins * self.bin_s / 8:
            raise ValueError(
                "a pulse must cover at least one bin, to be placed within it, and at most an eighth of the "
                "histogram, to be told from daylight. Change pulse_width_s, bin_s or bins."
            )
        if self.max_pulses * self.frame_rate_hz > self.pulse_rate_hz:
            raise ValueError(
                f"{self.max_pulses} pulses do not fit in a frame. Lower max_pulses or raise pulse_rate_hz."
            )
        return self
