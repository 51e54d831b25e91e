import os
import shutil
from contextlib import ExitStack
from datetime import datetime

import pytest
from browsing import HOSTILE, cards, serving
from PIL import ExifTags, Image
from playwright.sync_api import expect, sync_playwright
from scenes import scene, write_scenes
from writings import page_of, write_film


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


def date_files(paths, year):
    for number, path in enumerate(sorted(paths)):
        os.utime(path, (moment := datetime(year, 6, 20).timestamp() - number, moment))


def in_florence():
    exif = Image.Exif()
    exif[ExifTags.Base.Make], exif[ExifTags.Base.Model] = "Canon", "Canon EOS 6D"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2008:10:22 16:28:39"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (43, 46, 23), 3: "E", 4: (11, 15, 21)})
    return exif


@pytest.fixture(scope="session")
def site(samples, model, tmp_path_factory):
    """The samples, a year for each kind, and a few special files. Tests leave it as it is."""
    folder = tmp_path_factory.mktemp("site").resolve() / "pictures"
    shutil.copytree(samples, folder / "drawn")
    for year, kind in enumerate(sorted((folder / "drawn").iterdir()), 2011):
        date_files(kind.iterdir(), year)
    scene(0).save(folder / "scene.png")
    scene(0, (200, 150)).save(folder / "scene-small.jpg")
    scene(1).save(folder / HOSTILE)
    scene(2, (3000, 1500)).save(folder / "large.jpg")
    scene(3, (1600, 2000)).save(folder / "scan.tif")
    scene(4).save(folder / "florence.jpg", exif=in_florence())
    (folder / "active.svg").write_text('<svg width="9" height="9"><script>alert(1)</script></svg>')
    page_of(["Shopping list", "ricotta and spinach", "two lemons"]).save(folder / "shopping.png")
    write_film(folder / "trip.webm", [(scene(5), 2), (scene(6), 2), (scene(7), 2)], codec="VP80")
    (folder / "broken.jpg").write_text("no picture")
    date_files(folder.glob("*.*"), 2020)
    with serving(folder) as served:
        yield served.wait_for(65)


@pytest.fixture
def messy(tmp_path, home, serve):
    """A server of its own, on a picture in three folders and another with a smaller copy."""
    folder = write_scenes(tmp_path.resolve() / "pictures", [2], (640, 480))
    for year, name in enumerate(("album", "backup", "mail"), 2001):
        date_files(write_scenes(folder / name, [300]).iterdir(), year)
    scene(2, (400, 300)).save(folder / "2-small.jpg", quality=80)
    return serve(folder, "--profile", "classic").wait_for(5)


@pytest.fixture(scope="session")
def browser(lacking):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        lacking("Chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a server's page, which must end with no error, alert or request to anywhere else."""
    faults = []

    def on_console(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def visit(served, fragment="", **options):
        permissions = ["clipboard-read", "clipboard-write"]
        options = {"viewport": {"width": 1280, "height": 800}, "locale": "en-GB"} | options
        context = stack.enter_context(browser.new_context(permissions=permissions, **options))
        page, own = context.new_page(), (served.origin, "blob:", "data:")
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda alert: faults.append(alert.message))
        page.on("request", lambda x: x.url.startswith(own) or faults.append(x.url))
        page.on("response", lambda x: x.status == 500 and faults.append(x.url))
        page.goto(f"{served.origin}/?token={served.token}#{fragment}")
        return page

    with ExitStack() as stack:
        yield visit
    assert faults == []


@pytest.fixture
def page(site, visit):
    page = visit(site)
    expect(cards(page).first).to_be_visible()
    return page
