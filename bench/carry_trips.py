"""Trips with a load, with and without people: what is let go, and where it lands.

Each walk is simulated once, and forked for each of its trips.
"""

import math
import multiprocessing
from collections import Counter

import numpy as np
import shapely

from bench._carries import carry, staged
from surefoot.core.frame import Grasp
from surefoot.sim.scenarios.people_script import Shove
from surefoot.sim.world.shoves import Shoves

TAGS = ([], [], ["fragile"], [], [], ["do-not-drop"], [], [], ["liquid"], [])
PERSON_RADIUS_M = 0.25
LOOK_NS = 20_000_000


def walk(seed):
    """Odd seeds have someone about. In one of four the drop zone ends just ahead."""
    random = np.random.default_rng(seed)
    drop_m = random.uniform(2.0, 6.0) if seed % 4 == 2 else 20.0
    course = [{"length": drop_m, "ground": "PAVED", "drop_allowed": True}, {"length": 8.0, "ground": "PAVED"}]
    x, y = random.uniform(3.0, 8.0), random.choice((-1, 1)) * random.uniform(3.5, 7.0)
    route = [{"to": [random.uniform(2.0, 6.0), -y]}] if seed % 4 == 1 else []
    people = [{"start": [x, y], "after_m": 0.5, "speed": 1.0, "route": route}] if seed % 2 else []
    payload = {"truth": {"mass": random.uniform(1.0, 11.5)}, "manifest": {"tags": TAGS[seed % len(TAGS)]}}
    staging = staged(course=course, people=people, payload=payload)
    return carry(staging, seed, until=lambda result: result.walked > 200).run, drop_m, random


def trip(run, drop_m, shove):
    """What happened, by simulator truth."""
    pusher, load, seen = Shoves([shove]), run.load, set()
    pusher.start(run.world)
    run.world._pushers.append(pusher.push)
    while run.ending is None and (run.limits.fall or run.duration_s < shove.at_s + 2.0):
        run.tick()
        if run.controller.arms.grasp is Grasp.RELEASE and "released" not in seen:
            seen.add("released")
            polygon = shapely.Polygon(run.limits.release.landing_zone_polygon)
        if run.limits.fall:
            seen.add("falls")
        if load.whereabouts == "DROPPED" and "released" not in seen:
            seen.add("torn out on impact" if run.contact.impact_ns else "torn out before impact")
        if "released" in seen and run.world.t_ns % LOOK_NS == 0:
            people = [shapely.Point(w.position.real, w.position.imag) for w in run.crowd._walkers]
            if any(polygon.distance(person) < PERSON_RADIUS_M for person in people):
                seen.add("uncleared")
    if "torn out before impact" in seen:
        seen.discard("torn out on impact")
    if "released" in seen:
        load.come_to_rest()
        footprint = shapely.MultiPoint(load.footprint_m())
        seen |= {"in polygon"} if polygon.covers(footprint) else set()
        seen |= {"uncleared"} if max(polygon.bounds[2], footprint.bounds[2]) > drop_m else set()
        seen |= {"forbidden"} if run.staging.scenario.payload.manifest.tags else set()
    return seen, polygon.area if "released" in seen else math.nan


def main():
    print("With and without people, tags and the end of the drop zone:")
    report(range(200, 220))
    print("Those release too few loads to show a rate. With nobody about, no tag and a long drop zone:")
    report([seed for seed in range(220, 500, 4) if not TAGS[seed % len(TAGS)]])


def report(seeds, trips=10):
    context, counts, areas = multiprocessing.get_context("fork"), Counter(), []
    for seed in seeds:
        run, drop_m, random = walk(seed)
        for _ in range(trips):
            shove = Shove(
                at_s=run.duration_s + random.uniform(0.0, 0.5),
                impulse=random.uniform(130.0, 170.0),
                direction_deg=random.uniform(-45.0, 45.0),
                height=0.1,
            )
            reader, writer = context.Pipe(duplex=False)
            child = context.Process(
                target=lambda *case: case[0].send(trip(*case[1:])), args=(writer, run, drop_m, shove)
            )
            child.start()
            writer.close()
            seen, area = reader.recv()
            child.join()
            counts.update(seen)
            areas.append(area)
    released = counts["released"]
    print(f"{len(seeds) * trips} trips: {counts['falls']} falls seen coming, {released} releases")
    print(f"releases of a forbidden class: {counts['forbidden']} (target 0)")
    print(f"releases into an uncleared zone: {counts['uncleared']} (target 0)")
    print(f"at rest inside the polygon: {counts['in polygon']} of {released} (target 99%)")
    print(f"median polygon: {np.nanmedian(areas):.1f} m²")
    print(f"kept loads torn from the hands: {counts['torn out before impact']} before the robot's impact")
    print(f"  and {counts['torn out on impact']} on or after it", flush=True)
