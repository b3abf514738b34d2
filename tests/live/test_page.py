"""The operator's page, in a real browser, and the same actions on the command line."""

import json
import os
import shutil
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from bench._browser import PATIENCE_MS, act, address_of, browser_page, fill_in
from bench._live_node import node
from surefoot import commands
from surefoot.logs.run.reader import RunLog

pytestmark = pytest.mark.xdist_group("live")
expect.set_options(timeout=PATIENCE_MS)

BUTTONS = {
    "Confirm the position": "CONFIRM_POSITION",
    "Put it at the start": "AT_START",
    "Reset the fault": "RESET_RUNAWAY",
    "End the walk": "END_WALK",
}
MARKUP = '<b>dry</b> & "swept" <img src=x>'


@pytest.fixture(scope="module")
def page():
    if not (os.environ.get("CI") or shutil.which("chromium")):
        pytest.skip("Install chromium.")
    with browser_page() as opened:
        yield opened


@pytest.fixture
def guard(tmp_path):
    commands.site_init(
        "dock", inspectors=[tmp_path / "inspector.key"], keys=[tmp_path / "other.key"], out=tmp_path
    )
    return lambda *options: node(tmp_path, "--robot", "porter", "--site", tmp_path / "dock.yaml", *options)


def logged(running, field="operator"):
    return RunLog(running.end()["log"]).samples(field)


def inspect(page, key):
    fill_in(page, "Record an inspection", "Inspector", "Swept and dry")
    page.get_by_label("Found").select_option("DRY")
    page.get_by_label("Coldest spot").fill("12.5")
    page.get_by_label("ground", exact=True).check()
    page.get_by_label("Your key file").set_input_files(key)
    page.locator("#send").tap()


def test_each_action_reaches_the_log_once_with_its_name_and_reason(page, guard, tmp_path):
    with guard() as running:
        page.goto(address_of(running))
        expect(page.locator("#headline")).to_have_text("The guard is not in control")
        expect(page.locator("#faults")).to_contain_text("Nobody subscribes to /cmd_vel")
        expect(page.locator("#sensors tr", has_text="imu").first).to_contain_text("UNHEARD")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        for label in BUTTONS:
            act(page, label, "Operator", f"To {label}")

        fill_in(page, "End the walk", "Operator", MARKUP)
        page.evaluate("() => { form.requestSubmit(); form.requestSubmit(); }")
        expect(page.locator("#acts")).to_contain_text(MARKUP)
        assert page.locator("#acts b, #acts img").count() == 0
        fill_in(page, "Reset the fault", "Operator", "Clicked twice")
        page.locator("#send").dblclick()
        expect(page.locator("#acts")).to_contain_text("Clicked twice")
        page.keyboard.press("Escape")

        inspect(page, tmp_path / "other.key")
        expect(page.locator("#error")).to_contain_text("not among the inspectors")
        page.locator("#cancel").tap()
        inspect(page, tmp_path / "inspector.key")
        expect(page.locator("#acts")).to_contain_text("Swept and dry")
        log = running.end()["log"]
    expected = [(action, f"Operator: To {label}") for label, action in BUTTONS.items()]
    expected += [("END_WALK", f"Operator: {MARKUP}"), ("RESET_RUNAWAY", "Operator: Clicked twice")]
    assert [(each.action, each.note) for each in RunLog(log).samples("operator")] == expected
    assert [each.temperature_c for each in RunLog(log).samples("inspection")] == [12.5]
    assert all(stop for (stop,) in RunLog(log).limits("stop"))
    page.goto(commands.audit(log, out=tmp_path).report.as_uri())
    expect(page.locator("tr", has_text=MARKUP)).to_contain_text("END_WALK")
    expect(page.locator("tr", has_text="Inspector: Swept and dry")).to_contain_text("INSPECTION")


def test_a_wrong_token_and_a_form_from_before_a_restart_do_nothing(page, guard):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with guard("--page-port", port) as first:
        page.goto(f"{address_of(first)}x")
        fill_in(page, "End the walk", "Operator", "Wrong token")
        page.locator("#send").tap()
        expect(page.locator("#error")).to_contain_text("The token is wrong")
        assert logged(first) == []
    expect(page.locator("#headline")).to_have_text("No contact with the node")
    with guard("--page-port", port) as second:
        expect(page.locator("#notice")).to_contain_text("The node has restarted")
        page.get_by_label("Token").fill(address_of(second))
        page.locator("#send").tap()
        expect(page.locator("#error")).to_contain_text("restarted since this form was opened")
        page.locator("#cancel").tap()
        act(page, "End the walk", "Operator", "Looked again")
        assert [each.note for each in logged(second)] == ["Operator: Looked again"]


def test_the_command_line_acts_and_other_origins_and_hosts_are_refused(guard, surefoot, tmp_path):
    with guard() as running:
        address = urlsplit(address_of(running))

        def status(method, path, **headers):
            connection = HTTPConnection(address.netloc, timeout=60)
            token = {"X-Surefoot-Token": address.fragment.removeprefix("token=")}
            connection.request(method, path, json.dumps({}), token | headers)
            return connection.getresponse().status

        assert status("GET", "/state") == 200
        assert status("GET", "/state", Host="elsewhere.example") == 403
        assert status("POST", "/act", Origin="http://elsewhere.example") == 403
        assert status("POST", "/act") == 403
        assert status("POST", "/act", Origin=f"http://{address.netloc}") == 400

        acting = ["live", "act", "end-walk", "--state", tmp_path / "state.json", "--name", "Operator"]
        unexplained = surefoot(*acting, "--reason", " ")
        assert unexplained.code == 2
        assert "name and a reason" in unexplained.err
        assert surefoot(*acting, "--reason", "Mopped").code == 0
        assert [(each.action, each.note) for each in logged(running)] == [("END_WALK", "Operator: Mopped")]
