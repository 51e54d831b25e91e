"""Scrolling, history, a folder that changes, and a server that goes away."""

import hashlib
import os
import re
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browsing import button, cards, drag, eventually, expect_first, serving, tab, upload
from playwright.sync_api import expect
from scenes import encoded, scene, write_scenes

MANY = 3000
TOP_CARD = """() => {
    const below = document.querySelector("header").offsetHeight;
    const card = [...document.querySelectorAll(".card")].find((x) => {
        const {top, bottom} = x.getBoundingClientRect();
        return bottom > below && top < below + 99;
    });
    return card && [card.dataset.id, Math.round(card.getBoundingClientRect().top)];
}"""
IS_AT = """([id, top]) => Math.abs(
    document.querySelector(`[data-id="${id}"]`)?.getBoundingClientRect().top - top) <= 1"""


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """A hundred files in each of thirty years, with twelve contents between them."""
    folder = tmp_path_factory.mktemp("many").resolve()
    contents = [encoded(scene(i, (40 + 8 * i, 80)), "JPEG") for i in range(12)]
    for i in range(MANY):
        (path := folder / f"n{i}.jpg").write_bytes(contents[i % len(contents)])
        os.utime(path, (moment := datetime(2020 - i // 100, 6, 20).timestamp() - i, moment))
    with serving(folder, "--profile", "classic") as served:
        yield served.wait_for(MANY)


def scroll(page, pixels):
    """With the wheel. Gives the top card and its height in the window."""
    expect(cards(page).first).to_be_visible()
    eventually(page, "() => scrollY + innerHeight + 1 < document.documentElement.scrollHeight")
    page.evaluate("window.rests = false; onscrollend = () => (window.rests = true); null")
    page.mouse.move(600, 500)
    page.mouse.wheel(0, pixels)
    eventually(page, "() => window.rests && !document.querySelector('.pending')")
    return eventually(page, TOP_CARD)


def test_the_timeline_keeps_few_cards_in_proportion_and_has_a_scrubber(many, visit):
    page = visit(many)
    for _ in range(4):
        scroll(page, 20_000)
        assert 0 < cards(page).count() < 200
    eventually(page, "() => [...document.images].every((x) => x.complete)")
    shapes = page.locator(".card img").evaluate_all(
        "(all) => all.map((x) => x.width / x.height / (x.naturalWidth / x.naturalHeight))"
    )
    assert shapes == pytest.approx([1] * len(shapes), abs=0.03)
    scrubber = page.get_by_role("slider", name="Date")
    drag(page, scrubber, (0.5, 0.1), (0.5, 0.517))
    year = int(scrubber.get_attribute("aria-valuetext").removeprefix("June "))
    assert 2004 <= year <= 2006
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("heading", name=f"June {year - 1}")).to_be_in_viewport()
    cards(page).first.focus()
    page.keyboard.press("End")
    expect(page.get_by_role("link", name=f"n{MANY - 1}.jpg")).to_be_focused()
    expect(page.get_by_role("link", name=f"n{MANY - 1}.jpg")).to_be_in_viewport()


@pytest.mark.parametrize("view", ["timeline", "results"])
def test_back_forward_and_reload_restore_the_scroll_and_the_focus(view, many, visit):
    page = visit(many, f"like={many.id_of('n0.jpg')}&stack=no" if view == "results" else "")
    for _ in range(3):  # Further pages of results load as the end comes near.
        top = scroll(page, 1500)
    focused = page.locator(f"[data-id='{top[0]}'] + .card .open").get_attribute("aria-label")
    page.get_by_role("link", name=focused, exact=True).focus()
    top = eventually(page, TOP_CARD)

    def expect_restored():
        eventually(page, IS_AT, top)
        expect(page.get_by_role("link", name=focused, exact=True)).to_be_focused()

    page.keyboard.press("s")
    expect(page.locator(".results .card").first).to_be_in_viewport()
    page.go_back()
    expect_restored()
    page.reload()
    expect_restored()
    page.go_back()
    page.go_forward()
    expect_restored()


def test_back_closes_a_dialog_and_escape_leaves_no_step_behind(page):
    tab(page, "Compare")
    for name in ("Search by a sketch", "Filters and options"):
        button(page, name).click()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("button", name="Status").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        re.compile("broken.jpg.*not a picture", re.I)
    )
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.go_back()
    expect(page.locator(".timeline")).to_be_visible()


def test_new_pictures_arrive_without_moving_what_is_in_view(many, visit):
    page = visit(many)
    top = scroll(page, 9000)
    write_scenes(many.folder / "new", range(20, 27))
    expect(page.get_by_role("button", name="Status: 3,007 pictures")).to_be_visible()
    eventually(page, "() => document.querySelector('.scrubber').ariaValueMax === '30'")
    assert page.evaluate(IS_AT, top)
    page.keyboard.press("Home")
    expect_first(page, r"^2\d.png")


def test_views_recover_when_the_server_returns_and_an_upload_outlasts_it(
    folder, indexed, serve, visit
):
    served = serve(folder, "--no-update")
    page = visit(served)
    upload(page, scene(3).crop((20, 20, 300, 220)))
    expect_first(page, "3.png")
    served.stop()
    expect(page.locator("#trouble")).to_contain_text("does not answer")
    expect_first(page, "3.png")
    tab(page, "Map")
    expect(page.locator("main")).to_contain_text("That did not work")
    serve(folder, "--no-update", "--port", served.port)
    expect(page.locator(".ring")).to_have_count(3)
    expect(page.locator("#trouble")).to_be_hidden()
    tab(page, "Pictures")
    page.reload()
    expect_first(page, "3.png")


def test_the_map_zooms_and_keeps_its_place(site, visit):
    page = visit(site, "view=map")
    mosaic = page.locator(".mosaic")
    expect(cards(page).first).to_be_visible()
    whole = mosaic.bounding_box()
    cell = mosaic.get_by_role("button").last
    cell.hover()
    page.mouse.wheel(0, -400)
    expect(page.locator(".pane.zoomed")).to_be_visible()
    zoomed = mosaic.bounding_box()
    assert zoomed["width"] > 2 * whole["width"]
    page.mouse.down(), page.mouse.up()
    count = int(cell.get_attribute("title").split()[0])
    expect(cell).to_have_attribute("aria-pressed", "true")
    expect(cards(page)).to_have_count(count)
    tab(page, "Pictures")
    page.go_back()
    page.reload()
    expect(cards(page)).to_have_count(count)
    assert mosaic.bounding_box() == pytest.approx(zoomed, abs=1)


class StallingHub(BaseHTTPRequestHandler):
    """Serves a model's small files whole, and stops part of the way through its weights."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", self.path.split("/")[-2])
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", 10**8 if "safetensors" in self.path else 2)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(bytes(25 * 10**6) if "safetensors" in self.path else b"{}")
        if "safetensors" in self.path:
            self.server.released.wait()


def test_the_first_start_shows_the_models_download(folder, serve, visit, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), StallingHub) as hub:
        hub.released = threading.Event()
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": "0"}
        env |= dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "LOOKALIKE_CACHE"), str(tmp_path / "hub"))
        env |= {"HF_HUB_DOWNLOAD_TIMEOUT": "120", "LOOKALIKE_MODEL": ""}
        try:
            page = visit(serve(folder, env=os.environ | env), "dialog=status")
            for part in (page.locator("main"), page.get_by_role("dialog")):
                expect(part).to_contain_text(re.compile(r"Downloading the model2\d\.\d MB of "))
        finally:
            hub.released.set()
            hub.shutdown()
