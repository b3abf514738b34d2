"""A simulated G1 and `surefoot live` in two processes, in lockstep over DDS, with the operator's page in a browser.

The robot is asked for 40 m, past a person and over a spill. Once that is mopped, the walk is ended on the page.
"""

import json
import shutil

from bench._browser import act, address_of, browser_page
from bench._g1_policy import ONNX_EXAMPLE, SIGNED, g1
from bench._live_node import node, served
from surefoot import commands

MAPS = "unitree-g1+unitree-walker+slam-toolbox"
MOPPED_S = 56
PEOPLE_MAP = "version: 1\nlive: {people: {topic: /people, field_of_view_deg: 360}}\n"


def admit_with_tracker(folder):
    robot = folder / "g1.yaml"
    site = folder / "hall.yaml"
    store = folder / "evidence.sqlite"
    robot.write_text(robot.read_text().replace("sensors:\n", "sensors:\n  people: {}\n"))
    commands.site_init("hall", size=(50, 8), **SIGNED, keys=[folder / "safety.key"], out=folder)
    proposed = commands.trials_qualify(robot=robot, site=site, speed=0.6, store=store, out=folder).change_set
    commands.changeset_sign(proposed, key=folder / "safety.key")
    commands.changeset_apply(proposed, site=site, store=store)
    commands.admit(robot=robot, site=site, simulated=True, store=store, out=folder)


def errand(folder, admitted):
    shutil.copy(ONNX_EXAMPLE / "errand.yaml", folder)
    (folder / "people.yaml").write_text(PEOPLE_MAP)
    options = ["--robot", folder / "g1.yaml", "--site", folder / "hall.yaml", "--admitted", admitted]
    options += ["--map", f"{MAPS}+{folder / 'people.yaml'}", "--sim-time", "--simulated"]
    with (
        node(folder, *options) as guard,
        served(folder / "errand.yaml", "--drive", "--lockstep", "--rate", 10, "--duration", 240) as robot,
        browser_page() as page,
    ):
        page.goto(address_of(guard))
        shown = None
        resumes = 0
        began_s = 0.0
        while robot.process.poll() is None:
            page.wait_for_timeout(500)
            headline, why, position = (page.inner_text(each) for each in ("#headline", "#why", "#position"))
            if shown != (headline, why.rpartition("(")[2]):
                shown = (headline, why.rpartition("(")[2])
                print(f"  {headline}: {why} {position}", flush=True)
            now_s = int(page.evaluate("async () => (await (await fetch('state')).json()).t_ns")) / 1e9
            began_s = began_s or now_s
            advised = page.locator("#actions .suggested", has_text="End the walk").is_visible()
            if headline == "Held" and advised and now_s - began_s > MOPPED_S:
                page.screenshot(path=folder / "held.png")
                resumes += 1
                act(page, "End the walk", "Operator", f"The spill is mopped, look {resumes}")
                page.wait_for_timeout(1000)
        truth = json.loads(robot.process.communicate()[0])
        log = guard.end()["log"]
    print(f"simulated: {truth['outcome']} after {truth['distance_m']:.1f} m in {truth['duration_s']:.0f} s")
    print(f"resumed {resumes} times; violations {truth['violations']}; trespasses {truth['trespasses']}")
    print(f"audit: {commands.audit(log, out=folder).verdict}")


def main():
    with g1("falcon") as example:
        if example:
            admit_with_tracker(example.folder)
            errand(example.folder, example.folder / "g1-hall-admitted.yaml")
