import re

import pytest
from playwright.sync_api import expect
from samples import drawn, fish, star
from scenes import encoded, scene

expect.set_options(timeout=30_000)


def expect_first(page, name):
    expect(page.locator("main .card .name").first).to_have_text(re.compile(name))


def upload(page, image):
    expect(page.locator("main .card").first).to_be_visible()
    file = {"name": "example.png", "mimeType": "image/png", "buffer": encoded(image)}
    page.get_by_label("Example picture").set_input_files(file)


def type_words(page, words):
    expect(page.locator("main .card").first).to_be_visible()
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")


def drag(page, element, *points):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    for number, (x, y) in enumerate(points):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if not number:
            page.mouse.down()
    page.mouse.up()


def test_scrolling_reaches_every_picture_and_names_stay_text(page):
    expect(page.locator(".card").first).to_be_visible()
    page.keyboard.press("End")
    expect(page.locator(".card")).to_have_count(60)
    page.get_by_label("Details of <img").press("Enter")  # A click would race the scrolling.
    expect(page.get_by_role("dialog").locator("h2").first).to_have_text(re.compile("^<img src=x"))
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_upload_words_back_forward_and_reload(page):
    upload(page, drawn(fish, "new"))
    expect_first(page, "fish")
    page.reload()
    expect_first(page, "fish")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#query")).to_be_hidden()
    type_words(page, "a heart")
    expect_first(page, "heart")
    page.reload()
    page.go_back()
    page.go_back()
    expect_first(page, "fish")
    page.go_forward()
    page.go_forward()
    page.reload()
    expect_first(page, "heart")
    expect(page.get_by_role("searchbox")).to_have_value("a heart")


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_a_dropped_or_pasted_picture(way, page):
    expect(page.locator(".card").first).to_be_visible()
    page.evaluate(
        """([way, bytes]) => {
            const data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], "a.png"));
            dispatchEvent(way === "drop"
                ? new DragEvent(way, { dataTransfer: data })
                : new ClipboardEvent(way, { clipboardData: data }));
        }""",
        [way, list(encoded(drawn(fish, "new")))],
    )
    expect_first(page, "fish")


def test_a_dragged_box_searches_by_region(page):
    both = drawn(star, "new").crop((0, 0, 512, 256))
    both.paste(drawn(fish, "new"), (256, 0))
    upload(page, both)
    for left, name in ((0.01, "star"), (0.51, "fish")):
        expect(page.locator(".selectable img")).to_be_visible()
        drag(page, page.locator(".selectable"), (left, 0.02), (left + 0.48, 0.98))
        expect_first(page, name)
    assert "region=" in page.url


def test_feedback_moves_the_search(page):
    type_words(page, "a shape")
    for label in ("More like flower-1", "More like flower-2", "Less like star-1"):
        page.get_by_label(label).click(force=True)
    page.get_by_role("button", name="Search again with 3 marks").click()
    expect(page.locator(".chip")).to_have_count(2)
    expect_first(page, "flower")


def test_a_copy_has_a_badge_a_stack_and_a_detail_view(page, site):
    upload(page, scene(0).crop((40, 30, 260, 200)))
    card = page.locator(".card").first
    expect(card.locator(".badge")).to_have_text(["copy", "+1"])
    card.get_by_label("Details").click(force=True)
    expect(page.locator("dialog .framed img")).to_have_count(2)
    expect(page.locator("dialog .box:visible")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == (site.folder / "scene.png").read_bytes()


def test_a_sketch_is_an_example(page):
    expect(page.locator(".card").first).to_be_visible()
    page.get_by_role("button", name="Sketch").click()
    corners = [(0.5, 0.1), (0.6, 0.38), (0.9, 0.38), (0.66, 0.56), (0.75, 0.86), (0.5, 0.68)]
    drag(page, page.locator("canvas"), *corners, *((1 - x, y) for x, y in corners[-2::-1]))
    page.get_by_role("dialog").get_by_role("button", name="Search").click()
    expect_first(page, "star")


def test_the_keyboard_filters_and_compare(page):
    page.get_by_label("Search from scene.png").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#query")).to_be_visible()
    page.get_by_role("button", name="Options").click()
    page.get_by_label("Name like").fill("dots-*")
    page.keyboard.press("Tab")
    expect(page.locator(".card")).to_have_count(8)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".compare .card")).to_have_count(16)


def test_the_map_marks_the_example_and_opens_its_cells(page):
    upload(page, drawn(fish, "new"))
    expect_first(page, "fish")
    page.get_by_role("button", name="Map").click()
    expect(page.locator(".ring")).to_have_count(3)
    cell = page.locator(".mosaic button").last
    count = int(cell.get_attribute("title").split()[0])
    cell.click()
    expect(page.locator(".atlas .card")).to_have_count(count)


def test_not_duplicates_is_honoured_by_the_command(page, site, run):
    page.get_by_role("button", name="Duplicates").click()
    expect(page.locator(".group .name")).to_have_text(["scene.png", "scene-small.jpg"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert "scene-small.jpg" in download.value.path().read_text()
    page.get_by_role("button", name="Not duplicates").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert run("duplicates", site.folder, "--no-update").stdout == ""
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".group .grid")).to_be_visible()


@pytest.mark.parametrize("view", ["Search", "Compare", "Map", "Duplicates"])
def test_nothing_overflows_a_phone(view, page):
    page.set_viewport_size({"width": 360, "height": 720})
    page.get_by_label("Search from scene.png").click()
    page.get_by_role("navigation").get_by_role("button", name=view).click()
    expect(page.locator("main .card").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
