"""A real server, and what a person does on its page."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import psutil
import pytest
from playwright.sync_api import expect
from scenes import encoded

expect.set_options(timeout=30_000)

HOSTILE = "&lt;img src=x&gt;.png" if sys.platform == "win32" else "<img src=x onerror=alert(1)>.png"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


class Served:
    def __init__(self, folder, process, verify):
        self.folder, self.process = folder, process
        self.address = process.stdout.readline().strip()
        origin, self.token = self.address.split("/?token=")
        self.port = int(origin.rpartition(":")[2])
        self.origin = re.sub("//.*:", "//127.0.0.1:", origin)
        headers = {"Authorization": f"Bearer {self.token}"}
        self.client = httpx.Client(
            base_url=self.origin, headers=headers, timeout=120, trust_env=False, verify=verify
        )

    def get(self, path, **parameters):
        return self.client.get(f"/api/{path}", params=parameters).raise_for_status().json()

    def post(self, path, **body):
        return self.client.post(f"/api/{path}", json=body)

    def id_of(self, name):
        return self.get("pictures", pattern=name)["pictures"][0]["id"]

    def wait_for(self, pictures):
        for _ in range(1800):
            status = self.get("status")
            if status["pictures"] == pictures and not status["indexing"]:
                return self
            time.sleep(0.1)
        pytest.fail(f"the server stopped at {status}")

    def processes(self):
        return [own := psutil.Process(self.process.pid), *own.children(recursive=True)]

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def serving(folder, *options, env=None, verify=True):
    command = [sys.executable, "-m", "lookalike", "serve", folder, "--no-browser", "--port", "0"]
    with subprocess.Popen(
        [*command, *map(str, options)], stdout=subprocess.PIPE, text=True, env=env
    ) as process:
        try:
            served = Served(folder, process, verify)
            with served.client:
                yield served
        finally:
            process.kill()


def cards(page):
    return page.locator("main .card .open")


def card(page, name):
    return page.locator(".card").filter(has=page.get_by_role("link", name=name, exact=True))


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def tab(page, name):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=name).click()


def chips(page):
    return page.locator(".chip > .clipped")


def expect_first(page, name):
    expect(cards(page).first).to_have_attribute("aria-label", re.compile(name))
    expect(cards(page).first).to_be_visible()


def use_tool(page, name, tool):
    """Point at a card, and click one of the buttons that then appear."""
    card(page, name).hover()
    page.get_by_label(f"{tool} {name}", exact=True).click()


def upload(page, *images):
    files = [{"name": "a.png", "mimeType": "image/png", "buffer": encoded(x)} for x in images]
    with page.expect_file_chooser() as chooser:
        button(page, "Search by a picture").click()
    chooser.value.set_files(files)
    expect(chips(page).first).to_contain_text("Example")


def type_words(page, words, enter=True):
    page.get_by_role("combobox", name="Search").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(words)
    if enter:
        page.keyboard.press("Enter")


def refine(page, **choices):
    button(page, "Filters and options").click()
    for name, value in choices.items():
        page.locator(f"#refine select[name={name}]").select_option(value)
    button(page, "Show pictures").click()


def _points(element, shares):
    expect(element).to_be_visible()
    box = element.bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]


def drag(page, element, *shares):
    """With the mouse, through points that are given as shares of an element."""
    first, *rest = _points(element, shares)
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point, steps=2)
    page.mouse.up()


def touch(page, element, *steps, hold=None):
    """With fingers. Each step has a point for each; `hold` is called before they lift."""
    session = page.context.new_cdp_session(page)
    for number, step in enumerate(steps):
        points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(_points(element, step))]
        kind = "touchMove" if number else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    if hold:
        hold()
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def notice(page):
    return page.locator("#notice")


def eventually(page, expression, argument=None):
    """Wait until a function in the page gives something true, and give that."""
    for _ in range(600):
        if value := page.evaluate(expression, argument):
            return value
        page.wait_for_timeout(50)
    pytest.fail(f"never true: {expression}")
