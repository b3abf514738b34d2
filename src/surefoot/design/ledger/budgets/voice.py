"""Whether the robot can hear a person: the room, then the microphones, standing and walking.

Reverberation comes from Sabine and from image sources: pyroomacoustics places those of the first 60 ms, and the rest
are summed as a continuum. A ring of microphones hears speech-shaped noise, diffuse room noise and each leg's gears,
whose sound follows mechanical power. Speech over noise is the mean, in dB, of the octaves from 500 Hz to 4 kHz.
Checks: `hears_standing`, `finds_standing`, and both while walking if the robot listens then.
"""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.robot.design import Voice
from surefoot.core.units import Array, Vec3
from surefoot.design.ledger.budgets.drives import drive_key
from surefoot.design.ledger.budgets.gait import PACES, STANDING, WALKING, whole_stride
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Sheet

if TYPE_CHECKING:
    from surefoot.design.ledger.physics.hearing import Gearbox, Listener

_PLACE = (0.41, 0.37, 0.0)
"""Where the pair stand, in shares of the room: off its middle, where echoes would arrive together."""


def room(sheet: Sheet) -> None:
    (described,) = sheet.read("design.voice.room")
    from surefoot.design.ledger.physics.room import BANDS_HZ, MIDDLE, Acoustics, diffuse_critical_m

    hall, middle = Acoustics(described), "at 500 Hz and 1 kHz"
    sabine_s, images_s = hall.sabine_s, hall.reverberation_s
    sheet.add("voice.room_volume", hall.volume_m3, "m³", "length·width·height")
    rough_s = sheet.add("voice.sabine", sabine_s[MIDDLE].mean(), "s", f"0.161·V/A, {middle}")
    sheet.add("voice.sabine_critical_distance", diffuse_critical_m(hall.volume_m3, rough_s), "m", "√(A/16π)")
    sheet.add(
        "voice.reverberation",
        images_s[MIDDLE].mean(),
        "s",
        f"T30 of the image sources, {middle}",
        simulated=True,
    )
    formula = f"where the direct sound equals that of all the images, {middle}"
    sheet.add("voice.critical_distance", hall.critical_m[MIDDLE].mean(), "m", formula, simulated=True)
    octaves = [f"{hz:g} Hz" for hz in BANDS_HZ]
    series = {"Sabine": (octaves, sabine_s), "Image sources": (octaves, images_s)}
    sheet.plots.append(Plot("voice", "Reverberation", "", "s", {**series}))
    _, head_m, talker_m = _places(sheet)
    formula = f"C50 at the greeting distance: the first 50 ms over the rest, {middle}"
    sheet.add(
        "voice.clarity", hall.clarity_db(talker_m, head_m)[MIDDLE].mean(), "dB", formula, simulated=True
    )


def microphones(sheet: Sheet) -> None:
    voice, *_ = sheet.read("design.voice", "body.thigh", "voice.clarity")
    from surefoot.design.ledger.physics.hearing import (
        SCAN_DEG,
        SPEECH_BANDS,
        gear_pressure_pa,
        ideal_gain_db,
        level_db,
    )

    sheet.read("design.voice.microphones")
    sheet.add("voice.ideal_gain", ideal_gain_db(voice.microphones), "dB", "10·log₁₀ n, in uncorrelated noise")
    scans = {}
    for pace in PACES:
        sheet.read("design.voice")
        feet_m, head_m, talker_m = _places(sheet)
        hips_m = [feet_m + leg.hip_m for leg in sheet.build.legs]
        gearboxes = _gearboxes(sheet, pace)
        heard = _listener(voice, *(tuple(each) for each in (head_m, talker_m, *hips_m))).hear(gearboxes)
        one_db, beam_db = heard.one_db[SPEECH_BANDS].mean(), heard.beam_db[SPEECH_BANDS].mean()
        power_w = sum(each.power_w.mean() for leg in gearboxes for each in leg)
        gears_db = level_db(float(gear_pressure_pa(power_w, voice.gear_noise_share)))
        octaves = "the mean of the octaves from 500 Hz to 4 kHz"
        for name, value, unit, formula in (
            ("mechanical_power", power_w, "W", "the mean of Σ|τ·ω| over both legs"),
            ("gear_level", gears_db, "dB", "at one metre: p² = ρc·share·P/4π"),
            ("one_microphone", one_db, "dB", f"direct speech over noise, {octaves}"),
            ("beam", beam_db, "dB", "the same after delay-and-sum toward the talker"),
            ("gain", beam_db - one_db, "dB", "the beam over one microphone"),
            (
                "off_talker",
                _angle(heard.toward, talker_m - head_m),
                "rad",
                "from the finder's bearing to the talker",
            ),
            (
                "off_hip",
                min(_angle(heard.toward, hip - head_m) for hip in hips_m),
                "rad",
                "and to the nearer hip",
            ),
        ):
            sheet.add(f"voice.{pace}.{name}", value, unit, formula, simulated=True)
        scans[pace.capitalize()] = (SCAN_DEG, heard.scan_db)
    title = "What the direction finder hears: the talker is level, and the hips are underneath"
    sheet.plots.append(Plot("voice", title, "Degrees under the horizon", "dB", {**scans}))
    (allowed_deg,) = sheet.read("design.voice.bearing_error_deg")
    sheet.add("voice.bearing_allowed", math.radians(allowed_deg), "rad", "as described")
    for pace in PACES if voice.listens_while_walking else (STANDING,):
        remedy = "Listen only while standing." if pace == WALKING else "Quieten the room, or widen the ring."
        claim = f"Speech stands over the noise while {pace}"
        sheet.at_least(f"voice.hears_{pace}", f"voice.{pace}.beam", "design.voice.needed_db", claim, remedy)
        claim = f"The direction finder points at the talker while {pace}"
        sheet.at_most(
            f"voice.finds_{pace}", f"voice.{pace}.off_talker", "voice.bearing_allowed", claim, remedy
        )


def _places(sheet: Sheet) -> tuple[Array, Array, Array]:
    """Of the robot's feet, its head and the talker's mouth."""
    hall, apart_m, mouth_m, _ = sheet.also(
        "design.voice.room", "design.people.greet_m", "design.voice.mouth_height_m", "people.eye_height"
    )
    size_m = np.array([hall.length_m, hall.width_m, hall.height_m])
    feet_m = size_m * _PLACE - (apart_m / 2, 0.0, 0.0)
    head_m, talker_m = feet_m + sheet.build.head_m, feet_m + np.array((apart_m, 0.0, mouth_m))
    assert sheet.robot.design.voice
    ring_m = sheet.robot.design.voice.ring_radius_m
    if apart_m <= 2 * ring_m or any(
        (place <= ring_m).any() or (place >= size_m).any() for place in (head_m, talker_m)
    ):
        remedy = "Enlarge the room, or change design.people.greet_m."
        raise InputError(
            "the robot and the talker do not fit in it, apart", remedy, place="design.voice.room"
        )
    return feet_m, head_m, talker_m


def _gearboxes(sheet: Sheet, pace: str) -> list[list["Gearbox"]]:
    from surefoot.design.ledger.physics.hearing import TIME_S, Gearbox

    cycle = whole_stride(sheet, pace)
    rows = (TIME_S / cycle.step_s).astype(int) % len(cycle.dq)

    def gearbox(joint: int) -> Gearbox:
        (ratio,) = sheet.also(f"{drive_key(sheet, cycle.joint_names[joint])}.gear_ratio")
        rate = cycle.dq[rows, joint]
        return Gearbox(np.abs(cycle.torque_nm[rows, joint] * rate), ratio * rate)

    return [[gearbox(joint) for joint in leg.joints] for leg in sheet.build.legs]


@lru_cache(maxsize=2)
def _listener(voice: Voice, head_m: Vec3, talker_m: Vec3, *hips_m: Vec3) -> "Listener":
    from surefoot.design.ledger.physics.hearing import Listener

    return Listener(voice, np.array(head_m), np.array(talker_m), [np.array(hip_m) for hip_m in hips_m])


def _angle(toward: Array, offset_m: Array) -> float:
    return float(np.arccos(np.clip(toward @ offset_m / np.linalg.norm(offset_m), -1.0, 1.0)))


PARTS = (room, microphones)
