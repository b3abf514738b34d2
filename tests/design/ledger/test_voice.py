import math

import numpy as np
from pytest import approx

from surefoot.core.robot.design import Room, Voice
from surefoot.design.ledger.physics.hearing import TIME_S, Gearbox, Listener
from surefoot.design.ledger.physics.room import Acoustics

ROOM = Room(length_m=8, width_m=6, height_m=4, walls=[0.2] * 6, floor=[0.1] * 6, ceiling=[0.4] * 6)
HEAD, TALKER = np.array([3.1, 2.3, 1.5]), np.array([3.1, 3.9, 1.5])
SILENT = [[Gearbox(0 * TIME_S, 0 * TIME_S)]]


def test_sabine_by_hand():
    assert Acoustics(ROOM).sabine_s[0] == approx(0.161 * 192 / (112 * 0.2 + 48 * 0.5), rel=0.005)


def test_the_continuum_against_every_image_one_by_one():
    hall = Acoustics(ROOM)
    time_s, energy = hall.arrivals(TALKER, HEAD, 0.6)
    for band in (2, 5):
        for from_s in (0.06, 0.15, 0.3):
            late = -np.diff(hall.arriving_after(np.array([from_s, 0.6]))[:, band])[0]
            assert late == approx(energy[time_s > from_s, band].sum(), rel=0.1)
    early = time_s < 1.6 / 343 + 0.05
    assert hall.clarity_db(TALKER, HEAD)[2] == approx(
        10 * math.log10(energy[early, 2].sum() / energy[~early, 2].sum()), abs=0.3
    )
    at_s = np.linspace(0.03, 0.35, 30)
    slope = np.polyfit(at_s, [10 * math.log10(energy[time_s > t, 2].sum()) for t in at_s], 1)[0]
    assert hall.reverberation_s[2] == approx(-60 / slope, rel=0.08)


def listen(room_db, own_db):
    voice = Voice(room=ROOM.model_copy(update={"noise_db": room_db}), self_noise_db=own_db)
    return Listener(voice, HEAD, TALKER, [HEAD - (0, 0, 0.6)]).hear(SILENT)


def test_in_uncorrelated_noise_the_beam_gains_the_ideal_and_finds_the_talker():
    heard = listen(0, 45)
    assert (heard.beam_db - heard.one_db)[2:] == approx(7.78, abs=0.4)
    assert math.degrees(math.atan2(heard.toward[1], heard.toward[0])) == approx(90, abs=5)


def test_in_diffuse_noise_it_gains_the_rings_directivity():
    ring = 0.09 * np.exp(1j * np.arange(6) * math.tau / 6)
    apart, wave = ring[:, None] - ring, np.linspace(354, 707, 50)[:, None, None] * math.tau / 343
    kept = (np.sinc(wave * np.abs(apart) / math.pi) * np.cos(wave * apart.imag)).mean(axis=(1, 2))
    expected_db = -10 * math.log10(np.average(kept, weights=wave.ravel() ** (-8 / 3.0103)))
    heard = listen(50, 0)
    assert heard.beam_db[2] - heard.one_db[2] == approx(expected_db, abs=0.4)
