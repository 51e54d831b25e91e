"""Looking at pictures, and comparing methods."""

import re

from browsing import (
    HOSTILE,
    PHONE,
    button,
    card,
    cards,
    drag,
    eventually,
    expect_first,
    tab,
    touch,
    type_words,
    upload,
)
from playwright.sync_api import expect
from scenes import scene

from lookalike import METHODS

HAS_WIDTH = "(width) => document.querySelector('.stage img')?.naturalWidth === width"


def title(page):
    return page.get_by_role("dialog").get_by_role("heading", level=2)


def test_a_picture_fills_the_window_and_zooms_to_its_own_pixels(page):
    content = page.locator(".stage .content")
    for name, width in (("large.jpg", 3000), ("scan.tif", 1600)):
        card(page, name).click()
        expect(content).to_be_visible()
        fitted = content.bounding_box()
        assert fitted["width"] >= 950 or fitted["height"] >= 740
        page.locator(".stage").dblclick()
        expect(page.locator(".level")).to_have_text("100%")
        eventually(page, HAS_WIDTH, width)
        before = content.bounding_box()
        drag(page, page.locator(".stage"), (0.5, 0.5), (0.4, 0.5))
        assert round(before["x"] - content.bounding_box()["x"]) == 96
        page.keyboard.press("0")
        assert content.bounding_box() == fitted
        page.go_back()


def test_keys_step_through_the_grid_and_names_stay_text(page):
    names = cards(page).evaluate_all("(all) => all.map((x) => x.ariaLabel)")
    assert names[0] == HOSTILE
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    for name in names[:3]:
        expect(title(page)).to_have_text(name)
        page.keyboard.press("ArrowRight")
    page.reload()
    expect(title(page)).to_have_text(names[3])
    page.keyboard.press("ArrowLeft")
    expect(title(page)).to_have_text(names[2])
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name=names[2], exact=True)).to_be_focused()
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_on_a_phone_thumbnails_are_sharp_and_fingers_swipe_and_pinch(site, visit):
    page = visit(site, **PHONE, device_scale_factor=3)
    thumbnail = card(page, "large.jpg").locator("img")
    expect(thumbnail).to_have_attribute("src", re.compile("/view"))
    assert thumbnail.evaluate("(x) => x.naturalWidth / x.width") > 2.7
    card(page, "large.jpg").tap()
    stage, content = page.locator(".stage"), page.locator(".stage .content")
    expect(content).to_have_css("width", "390px")
    touch(page, stage, [(0.8, 0.5)], [(0.5, 0.5)], [(0.2, 0.5)])
    expect(title(page)).to_have_text("scan.tif")
    touch(page, stage, [(0.2, 0.5)], [(0.5, 0.5)], [(0.8, 0.5)])
    expect(title(page)).to_have_text("large.jpg")
    touch(page, stage, [(0.4, 0.5), (0.6, 0.5)], [(0.3, 0.5), (0.7, 0.5)], [(0.2, 0.5), (0.8, 0.5)])
    eventually(page, "() => document.querySelector('.stage .content').offsetWidth > 1100")
    touch(page, stage, [(0.8, 0.5)], [(0.5, 0.5)], [(0.2, 0.5)])
    expect(title(page)).to_have_text("large.jpg")


def test_a_hit_shows_its_reason_region_and_copies_but_no_plots(page):
    with page.expect_response(re.compile("api/search")) as answer:
        upload(page, scene(0, (200, 150)).crop((20, 15, 170, 130)))
    expect(page.locator(".card").first.locator(".badge")).to_have_text(["copy", "+1"])
    cards(page).first.click()
    viewer = page.get_by_role("dialog")
    expect(viewer.locator(".reason p")).to_have_text(answer.value.json()["hits"][0]["reason"])
    expect(viewer.locator(".box")).to_be_visible()
    expect(viewer).to_contain_text("2 copies, the best first")
    expect(viewer.locator(".file b")).to_have_text(["scene.png", "scene-small.jpg"])
    expect(viewer.locator(".plots")).to_have_count(0)
    expect(viewer).not_to_contain_text("percentile")
    viewer.locator(".file").last.click()
    expect(viewer.locator("dl")).to_contain_text(re.compile("200 . 150"))


def test_written_words_are_framed_and_a_film_opens_at_its_moment(page):
    type_words(page, "ricotta", enter=False)
    page.get_by_role("option", name="Written in the picture").click()
    expect(page.locator("main h2")).to_have_text("1 picture")
    card(page, "shopping.png").click()
    expect(page.locator(".reason")).to_contain_text("ricotta")
    box, whole = (page.locator(f".stage .{x}").bounding_box() for x in ("box", "content"))
    assert 70 < (box["y"] + box["height"] / 2 - whole["y"]) * 480 / whole["height"] < 100
    page.go_back()
    button(page, "Remove Written: ricotta").click()
    upload(page, scene(6))
    expect_first(page, "trip.webm")
    cards(page).first.click()
    assert 2 <= eventually(page, "() => document.querySelector('video')?.currentTime") < 4
    eventually(page, "() => document.querySelector('video').videoWidth === 320")


def test_compare_offers_only_methods_that_answer_and_keeps_its_labels_in_view(page):
    picker = page.get_by_label("Method on the right")

    def offered():
        return picker.locator("option").evaluate_all("(all) => all.map((x) => x.value)")

    type_words(page, "a heart")
    tab(page, "Compare")
    expect_first(page, "heart")
    assert offered() == ["auto", "no-graph"]
    upload(page, scene(0))
    expect_first(page, "scene")
    assert set(offered()) >= {*METHODS, "shape"}
    lines = set()
    for method in offered():
        picker.select_option(method)
        expect(page.locator(".compare .grid").last.locator(".badge").first).to_be_visible()
        lines.add(page.locator(".method p").last.inner_text())
    assert len(lines) == len(offered())
    page.keyboard.press("Escape"), page.mouse.move(600, 600), page.mouse.wheel(0, 600)
    eventually(page, "() => scrollY > 200")
    expect(picker).to_be_in_viewport()
    expect(button(page, "Enlarge example")).to_be_in_viewport()
