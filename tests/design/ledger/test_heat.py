import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_bvp

from surefoot.core.robot import load_robot
from surefoot.core.robot.design import Air, Thigh
from surefoot.design.ledger.physics.cooling import CoolingSurface, Drive, HeatSource, steady_rise_k
from surefoot.design.ledger.physics.fin import Fin
from surefoot.design.ledger.physics.fin_elements import gates, solve
from surefoot.guard.physics.thermal import ThermalNetwork

SURFACE = CoolingSurface(Air(), 9.81, 0.425, 0.9)


def thigh(contact_share, film=SURFACE.film):
    return Fin(Thigh(radius_m=0.06, wall_m=0.002, contact_share=contact_share), 0.425, film)


def test_the_film_against_the_handbooks_rules():
    assert SURFACE.convection(30.0) == approx(1.42 * (30 / 0.425) ** 0.25, rel=0.15)
    assert SURFACE.radiation(100.0) * 100 == approx(0.9 * 5.670374e-8 * (395.15**4 - 295.15**4))
    assert 0.7 < CoolingSurface(Air(), 3.71, 0.425, 0.9).convection(30.0) / SURFACE.convection(30.0) < 0.8


def test_a_steady_winding_is_where_the_guards_network_settles():
    network = ThermalNetwork(load_robot("porter"), ["left_knee"], 22.0, 22.0)
    for _ in range(400):
        network.step(np.array([80.0]), np.zeros(1), 100.0)
    drive = Drive((80 / 30 / 0.45) ** 2, 0.0, 0.45)
    rise_k = steady_rise_k(drive.source(22.0), lambda _: 1 / 0.9)
    assert drive.winding_c(22.0 + rise_k) == approx(network.winding_c[0], abs=1e-3)


@pytest.mark.parametrize(
    ("share", "source"), [(0.5, HeatSource(22.9)), (0.4, HeatSource(100.0, 0.3)), (0.05, HeatSource(22.9))]
)
def test_the_elements_pass_their_gates(share, source):
    fin = thigh(share)
    found = gates(fin, source, solve(fin, source))
    assert found.closure < 1e-3 and found.isothermal_k < 0.1 and found.fin_theory < 0.02 and found.mesh < 1e-3


def test_a_radiating_fin_against_collocation():
    fin = thigh(1.0)

    def ends(root, tip):
        into_tube_w = 130.0 - 0.03 * SURFACE.film(root[0]) * root[0]
        return [root[1] + into_tube_w / (0.334 * 0.376991), tip[1]]

    along = np.linspace(0, 0.425, 30)
    exact = solve_bvp(
        lambda _, y: [y[1], SURFACE.film(y[0]) * y[0] / 0.334], ends, along, np.full((2, 30), 50.0)
    )
    field = solve(fin, HeatSource(130.0))
    assert (field.root_k, field.tip_k) == approx(exact.sol([0, 0.425])[0], rel=1e-3)


def test_spreading_from_part_of_the_rim_against_a_cosine_series():
    tube = Thigh(radius_m=0.06, wall_m=0.002, contact_share=0.25, housing_area_m2=1e-12)
    n = np.arange(2000)
    decay = np.sqrt(8.0 / 0.334 + (n / 0.06) ** 2)
    modes = np.where(n, 2, 1) * np.sinc(n * 0.25) ** 2 / (decay * np.tanh(decay * 0.425))
    expected_k = 20.0 / (0.334 * 0.376991) * modes.sum()
    assert solve(Fin(tube, 0.425, lambda _: 8.0), HeatSource(20.0)).root_k == approx(expected_k, rel=1e-3)
