"""The gates' verdict on one case, as the record that is logged and printed."""

from dataclasses import replace

from surefoot.core.records.admission import OutdoorGroundAdmission, PayloadCarryAdmission
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates


def ground_row(gates: Gates, case: Case, t_ns: int = 0) -> OutdoorGroundAdmission:
    key = gates.key
    case = case.unloaded
    return OutdoorGroundAdmission(
        t_ns=t_ns,
        robot_class=key.robot,
        sensor_suite_hash=str(key.sensor_suite),
        sole_material=str(key.sole_material),
        controller=str(key.controller),
        gravity_mps2=key.gravity_mps2 or 0.0,
        ground_class=case.ground,
        condition=case.condition,
        site=key.site,
        modes_admitted=gates.modes(case),
        restrictions=gates.restrictions(case),
        missing=tuple(map(str, gates.lacking(case))),
    )


def carry_row(gates: Gates, case: Case, t_ns: int = 0) -> PayloadCarryAdmission:
    """The bands are those of the heaviest trial that covers the case."""
    assert case.payload_class
    key = gates.key
    walk = max(gates.passed(case), key=lambda walk: (walk.mass_kg, walk.offset_m), default=None)
    return PayloadCarryAdmission(
        t_ns=t_ns,
        robot_class=key.robot,
        sensor_suite_hash=str(key.sensor_suite),
        end_effector=str(key.end_effector),
        controller=str(key.controller),
        gravity_mps2=key.gravity_mps2 or 0.0,
        payload_class=case.payload_class,
        mass_band=(walk.least_kg, walk.mass_kg) if walk else None,
        com_offset_band=(0.0, walk.offset_m) if walk else None,
        ground_class=case.ground,
        condition=case.condition,
        site=key.site,
        modes_admitted=gates.modes(replace(case, mass_kg=case.mass_kg or walk.mass_kg) if walk else case),
        restrictions=gates.restrictions(case),
        missing=tuple(map(str, gates.lacking(case))),
    )
