"""What a ring of microphones hears of a talker, the room and the robot's own gears, sample by sample.

Signals are two seconds long and periodic, so convolving them circularly gives the room's steady state.
They are held as spectra, microphone by frequency, in pascals.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyroomacoustics as pra
from scipy.signal import stft

from surefoot.core.robot.design import Voice
from surefoot.core.units import Array
from surefoot.design.ledger.physics.room import BANDS_HZ, EARLY_S, RATE_HZ, SOUND_MPS, Acoustics

SAMPLES = 2**15
TIME_S = np.arange(SAMPLES) / RATE_HZ
SPEECH_BANDS = slice(2, 6)
"""500 Hz to 4 kHz, the octaves in which noise interferes with speech."""
_HZ = np.fft.rfftfreq(SAMPLES, 1 / RATE_HZ)
_IN_BAND = (BANDS_HZ[:, None] / math.sqrt(2) <= _HZ) & (BANDS_HZ[:, None] * math.sqrt(2) > _HZ)
_HEARD = _IN_BAND.any(axis=0)
_QUIETEST_PA = 20e-6
_AIR_RAYL = 413.0

Spectra = Any


@dataclass(frozen=True, slots=True)
class Gearbox:
    """At each of `TIME_S`."""

    power_w: Array
    rotor_radps: Array


@dataclass(frozen=True, slots=True)
class Heard:
    one_db: Array
    """The talker's direct sound over the noise, in each band, at the mean microphone."""
    beam_db: Array
    toward: Array
    """Where the direction finder points."""
    scan_db: Array
    """Its best response at each of `SCAN_DEG` under the horizon."""


SCAN_DEG = np.arange(0.0, 91.0, 5.0)


class Listener:
    """The head casts no shadow, and the talker is as loud in every direction."""

    def __init__(self, voice: Voice, head_m: Array, talker_m: Array, legs_m: list[Array]) -> None:
        self._voice, self._room = voice, Acoustics(voice.room)
        self._random = np.random.default_rng(0)
        turn = np.arange(voice.microphones) * math.tau / voice.microphones
        self._ring_m = voice.ring_radius_m * np.transpose([np.cos(turn), np.sin(turn), 0 * turn])
        self._diffusing = _diffusing(self._ring_m)
        microphones_m, sources_m = head_m + self._ring_m, [talker_m, *legs_m]
        until_s = max(math.dist(head_m, each) for each in sources_m) / SOUND_MPS + EARLY_S
        box = self._room.images(sources_m, microphones_m, until_s)
        box.compute_rir()
        envelopes = self._envelopes(until_s)
        talker, *self._legs = (self._paths(box, index, until_s, envelopes) for index in range(len(sources_m)))
        range_m = np.linalg.norm(microphones_m - talker_m, axis=1)[:, None]
        self._steering = np.exp(2j * math.pi * _HZ * range_m / SOUND_MPS)
        syllables = 1.0 + 0.8 * np.sin(math.tau * 8 * np.arange(SAMPLES) / SAMPLES)
        speech = _at(np.fft.rfft(np.fft.irfft(self._noise(9.0, 500.0)) * syllables), voice.talker_db)
        self._direct, self._speech = speech / self._steering / range_m, speech * talker
        room = self._diffuse(np.array([self._noise(8.0, 125.0) for _ in turn]))
        own = np.array([self._noise(0.0, 1.0) for _ in turn])
        self._quiet = _at(room, voice.room.noise_db) + _at(own, voice.self_noise_db)

    def hear(self, gearboxes: list[list[Gearbox]]) -> Heard:
        """Each leg's gearboxes sound from its hip."""
        self._random = np.random.default_rng(1)
        noise = self._quiet + sum(
            path * sum(map(self._whine, leg)) for path, leg in zip(self._legs, gearboxes, strict=True)
        )
        signal_beam, noise_beam = ((each * self._steering).mean(axis=0) for each in (self._direct, noise))
        one_db, beam_db = (
            _bands_db(self._direct) - _bands_db(noise),
            _bands_db(signal_beam) - _bands_db(noise_beam),
        )
        return Heard(one_db, beam_db, *self._find(np.fft.irfft(self._speech + noise)))

    def _noise(self, fall_db: float, above_hz: float) -> Spectra:
        """Flat, and then falling by so much an octave."""
        shape = np.maximum(_HZ / above_hz, 1.0) ** (-fall_db / (20 * math.log10(2)))
        return np.fft.rfft(self._random.standard_normal(SAMPLES)) * shape * _HEARD

    def _whine(self, gearbox: Gearbox) -> Spectra:
        """At one metre. Half is the mesh's tone and half is hiss, and both follow the mechanical power."""
        phase = np.cumsum(gearbox.rotor_radps) * self._voice.meshes_per_turn / RATE_HZ
        audible = np.abs(gearbox.rotor_radps) * self._voice.meshes_per_turn < math.pi * RATE_HZ
        hiss = np.fft.irfft(self._noise(3.0, 500.0))
        wave = np.sin(phase) * audible + hiss / hiss.std() / math.sqrt(2)
        return np.fft.rfft(wave * gear_pressure_pa(gearbox.power_w, self._voice.gear_noise_share))

    def _envelopes(self, from_s: float) -> Array:
        """The late amplitude in each band, folded onto one period."""
        edges_s = np.linspace(0.0, SAMPLES / RATE_HZ, 33)
        laps = np.arange(8)[:, None] * edges_s[-1]
        left = self._room.arriving_after((from_s + laps + edges_s).ravel()).reshape(8, 33, -1)
        energy = np.repeat(-np.diff(left, axis=1).sum(axis=0), SAMPLES // 32, axis=0) / (SAMPLES // 32)
        return np.asarray(np.roll(np.sqrt(energy).T, round(from_s * RATE_HZ), axis=1))

    def _paths(self, box: Any, source: int, until_s: float, envelopes: Array) -> Spectra:
        lead = pra.constants.get("frac_delay_length") // 2
        early = np.array(
            [np.fft.rfft(each[source][: lead + round(until_s * RATE_HZ)], SAMPLES) for each in box.rir]
        )
        noise = self._random.standard_normal((len(early), SAMPLES))
        late = sum(
            np.fft.rfft(noise * envelope) * band for envelope, band in zip(envelopes, _IN_BAND, strict=True)
        )
        return early * np.exp(2j * math.pi * _HZ * lead / RATE_HZ) + self._diffuse(late)

    def _diffuse(self, independent: Spectra) -> Spectra:
        return np.einsum("fmn,nf->mf", self._diffusing, independent)

    def _find(self, waves: Array) -> tuple[Array, Array]:
        """Steered response power, with each frequency weighed alike. A flat ring cannot tell up from down."""
        hz, _, frames = stft(waves, RATE_HZ, nperseg=256)
        used = (hz >= 300.0) & (hz <= 4000.0)
        cross = np.einsum("mft,nft->fmn", frames[:, used], frames[:, used].conj())
        cross /= np.trace(cross, axis1=1, axis2=2)[:, None, None]
        around, down = np.meshgrid(np.radians(np.arange(0.0, 360.0, 5.0)), np.radians(SCAN_DEG))
        toward = np.stack([np.cos(down) * np.cos(around), np.cos(down) * np.sin(around), -np.sin(down)], -1)
        steering = np.exp(2j * math.pi * np.multiply.outer(hz[used], toward @ self._ring_m.T) / SOUND_MPS)
        power = np.einsum("fdam,fmn,fdan->da", steering.conj(), cross, steering, optimize=True).real
        best = np.unravel_index(power.argmax(), power.shape)
        return toward[best], 10 * np.log10(power.max(axis=1) / power.max())


def gear_pressure_pa(power_w: Array | float, share: float) -> Array:
    """At one metre: p² = ρc·W/4π. Copper loss is silent, and so is a gear that holds without turning."""
    return np.asarray(np.sqrt(_AIR_RAYL * share * np.abs(power_w) / (4 * math.pi)))


def level_db(pressure_pa: float) -> float:
    return 20 * math.log10(max(pressure_pa / _QUIETEST_PA, 1.0))


def ideal_gain_db(microphones: int) -> float:
    """In noise that differs at every microphone."""
    return 10 * math.log10(microphones)


def _at(spectra: Spectra, decibels: float) -> Spectra:
    return spectra * _QUIETEST_PA * 10 ** (decibels / 20) / np.fft.irfft(spectra).std()


def _bands_db(spectra: Spectra) -> Array:
    return np.asarray(10 * np.log10(_IN_BAND @ np.mean(np.abs(np.atleast_2d(spectra)) ** 2, axis=0)))


def _diffusing(ring_m: Array) -> Array:
    """Mixes independent noises to the coherence of a diffuse field, sin(k·d)/(k·d)."""
    apart_m = np.linalg.norm(ring_m[:, None] - ring_m, axis=-1)
    values, vectors = np.linalg.eigh(np.sinc(2 * np.multiply.outer(_HZ[::16], apart_m) / SOUND_MPS))
    roots = (vectors * np.sqrt(np.maximum(values, 0.0))[:, None]) @ vectors.transpose(0, 2, 1)
    return np.asarray(roots[(np.arange(len(_HZ)) + 8) // 16])
