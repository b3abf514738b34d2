"""The body's mass and size, from its model."""

from surefoot.design.ledger.sheet import Lacks, Sheet


def size(sheet: Sheet) -> None:
    topple = sheet.build.topple
    sheet.read("model")
    sheet.add("body.mass", topple.mass_kg, "kg", "the sum of the model's links")
    sheet.add("body.height", topple.reach_m, "m", "from the soles to the crown")
    sheet.add("body.centre_height", topple.com_height_m, "m", "of the centre of mass, at full height")
    sheet.add("body.inertia", topple.inertia_kgm2, "kg·m²", "about the level axis through the feet")
    mass_kg, gravity = sheet.read("body.mass", "site.gravity_mps2")
    sheet.add("body.weight", mass_kg * gravity, "N", "m·g")
    weight_n, length_m, width_m = sheet.read("body.weight", "soles.length_m", "soles.width_m")
    sheet.add("body.sole_pressure", weight_n / (length_m * width_m), "Pa", "the weight on one sole")


def legs(sheet: Sheet) -> None:
    if len(sheet.build.legs) < 2:
        raise Lacks("two legs, each with a hip and a knee that pitch")
    sheet.read("model")
    sheet.add("body.thigh", sheet.build.legs[0].thigh_m, "m", "from the hip to the knee")


PARTS = (size, legs)
