import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from playwright.sync_api import sync_playwright
from scenes import scene

HOSTILE = '<img src=x onerror="alert(1)">.png'


class Served:
    def __init__(self, folder, address):
        self.folder, self.address = folder, address
        self.origin, self.token = address.split("/?token=")
        headers = {"Authorization": f"Bearer {self.token}"}
        self.client = httpx.Client(
            base_url=self.origin, headers=headers, timeout=60, trust_env=False
        )

    def get(self, path, **parameters):
        return self.client.get(f"/api/{path}", params=parameters).raise_for_status().json()

    def id_of(self, name):
        return self.get("pictures", pattern=name)["pictures"][0]["id"]

    def wait_for(self, pictures):
        for _ in range(1200):
            status = self.get("status")
            if status["pictures"] == pictures and not status["indexing"]:
                return
            time.sleep(0.1)
        pytest.fail(f"the server stopped at {status}")


@contextmanager
def serving(folder, *options):
    command = [sys.executable, "-m", "lookalike", "serve", folder, "--no-browser", "--port", "0"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as process:
        try:
            served = Served(folder, process.stdout.readline().strip())
            with served.client:
                yield served
        finally:
            process.kill()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(serving(*arguments))


@pytest.fixture(scope="session")
def site(samples, model, tmp_path_factory):
    """The samples, a scene with a copy, a file named like a tag, and an SVG with a script."""
    folder = shutil.copytree(samples, tmp_path_factory.mktemp("site").resolve() / "pictures")
    scene(0).save(folder / "scene.png")
    scene(0, (200, 150)).save(folder / "scene-small.jpg")
    scene(1).save(folder / HOSTILE)
    (folder / "active.svg").write_text('<svg width="9" height="9"><script>alert(1)</script></svg>')
    with serving(folder) as served:
        served.wait_for(60)
        yield served


@pytest.fixture(scope="session")
def browser(lacking):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        lacking("Chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def page(browser, site):
    """The page, which must end with no console error, dialog, or request to anywhere else."""
    context, faults = browser.new_context(), []
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    for event in ("pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    own = (site.origin, "blob:", "data:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page.goto(site.address)
    yield page
    context.close()
    assert faults == []
