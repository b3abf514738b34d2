"""The operator's page in Chromium, used as an operator would use it."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

TABLET = {"width": 820, "height": 1180}
PATIENCE_MS = 60_000


@contextmanager
def browser_page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=TABLET, has_touch=True)
        page.set_default_timeout(PATIENCE_MS)
        yield page
        browser.close()


def address_of(running):
    return running.until(lambda: re.search(r"http://127\.0\.0\.1\S+", running.said))[0]


def fill_in(page, label, name, reason):
    page.locator("#actions").get_by_role("button", name=label).tap()
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Reason").fill(reason)


def act(page, label, name, reason):
    """Returns once the page lists it as done."""
    fill_in(page, label, name, reason)
    page.locator("#send").tap()
    page.locator("#acts").get_by_text(reason).wait_for()
