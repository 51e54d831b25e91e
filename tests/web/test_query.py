"""The query is in plain sight, and each part of it can be taken away."""

import re

import pytest
from browsing import (
    PHONE,
    button,
    cards,
    chips,
    drag,
    expect_first,
    notice,
    refine,
    tab,
    touch,
    type_words,
    upload,
    use_tool,
)
from playwright.sync_api import expect
from samples import drawn, fish, star
from scenes import encoded


def star_beside_fish():
    both = drawn(star, "new").crop((0, 0, 512, 256))
    both.paste(drawn(fish, "new"), (256, 0))
    return both


def draw_box(page, left):
    button(page, "Enlarge example").click()
    drag(page, page.locator(".surface"), (left, 0.02), (left + 0.48, 0.98))
    button(page, "Search for this part").click()


def test_words_start_afresh_unless_they_are_added_and_every_mark_can_be_removed(site, visit):
    page = visit(site, f"like={site.id_of('star-0.png')}")
    expect_first(page, "star")
    type_words(page, "a heart")
    expect(chips(page)).to_have_text(["a heart"])
    expect_first(page, "heart")
    use_tool(page, "heart-1.png", "More like")
    use_tool(page, "heart-2.png", "Less like")
    expect(chips(page)).to_have_text(["Example", "Less like", "a heart"])
    button(page, "Remove a heart").click()
    type_words(page, "red", enter=False)
    page.get_by_role("option", name="Add to the example").click()
    expect(chips(page)).to_have_text(["Example", "Less like", "red"])
    button(page, "Remove Example").click()
    button(page, "Remove Less like").click()
    expect(chips(page)).to_have_text(["red"])


def test_a_refused_upload_leaves_the_query_alone(page):
    type_words(page, "a heart")
    file = {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"no picture"}
    page.get_by_label("Example pictures").set_input_files(file)
    expect(notice(page)).to_contain_text("notes.jpg was not used")
    expect(chips(page)).to_have_text(["a heart"])
    type_words(page, "a star")
    expect_first(page, "star")


def test_a_box_and_marks_hold_together_and_outlast_an_option(page):
    upload(page, star_beside_fish())
    draw_box(page, 0.01)
    expect_first(page, "star")
    draw_box(page, 0.51)
    expect_first(page, "fish")
    use_tool(page, "fish-1.png", "More like")
    type_words(page, "not yet sent", enter=False)
    with page.expect_request(re.compile("search.*like=.*like=.*region=.*format=png")):
        refine(page, format="png")
    expect(chips(page)).to_have_text(["Example 1", "This part", "Example 2", "PNG"])
    expect(page.get_by_role("combobox", name="Search")).to_have_value("not yet sent")
    expect_first(page, "fish")
    button(page, "Remove Example 1").click()
    expect(chips(page)).to_have_text(["Example", "PNG"])


def test_each_view_shows_only_the_parts_that_it_uses(site, visit):
    page = visit(site, f"like={site.id_of('star-0.png')}&method=rrf&format=png")
    everything = ["Example", "Method: rrf", "PNG"]
    expect(chips(page)).to_have_text(everything)
    for view, used in {"Compare": ["Example", "PNG"], "Map": ["Example"], "Duplicates": []}.items():
        tab(page, view)
        expect(chips(page)).to_have_text(used)
    tab(page, "Pictures")
    expect(chips(page)).to_have_text(everything)


def test_the_map_and_the_rays_follow_a_box(page):
    upload(page, star_beside_fish())
    tab(page, "Map")
    for left, name in ((0.01, "star"), (0.51, "fish")):
        draw_box(page, left)
        expect_first(page, name)
    expect(page.locator(".ring")).to_have_count(3)
    page.goto(page.url.replace("view=map", "method=two-stage"))
    with page.expect_request(re.compile(r"upload-\w+/details\?region=")):
        cards(page).first.click()
    expect(page.get_by_role("img", name="Edges on eight rays")).to_have_count(2)


def test_filters_come_from_the_collection_and_typed_ones_are_offered(page):
    refine(page, under="drawn/fish")
    expect(cards(page)).to_have_count(8)
    button(page, "Remove drawn/fish").click()
    type_words(page, "pictures/drawn/heart", enter=False)
    page.get_by_role("option", name="drawn/heart Folder, 8").click()
    expect(chips(page)).to_have_text(["drawn/heart"])
    button(page, "Remove drawn/heart").click()
    refine(page, camera="Canon EOS 6D", when="2008-10", place="Italy")
    expect(cards(page)).to_have_count(1)
    button(page, "Clear all").click()
    type_words(page, "a pattern in italy 2008")
    button(page, "Only 2008").click()
    button(page, "Only Italy").click()
    assert sorted(chips(page).all_inner_texts()) == ["2008", "Italy", "a pattern"]
    expect_first(page, "florence")


def test_good_matches_are_counted_and_none_is_said(page, site):
    hits = site.get("search", text="a heart", k=100, distinct=True)["hits"]
    good = [hit for hit in hits if hit["confidence"] >= 0.5]
    assert 1 < len(good) < len(hits)
    type_words(page, "a heart")
    expect(page.locator("main h2")).to_have_text([f"{len(good)} good matches", "Weaker matches"])
    assert (
        page.locator(".weak").first.bounding_box()["y"]
        > page.locator(".divider").bounding_box()["y"]
    )
    button(page, "Newest").click()
    expect(cards(page)).to_have_count(len(good))
    type_words(page, "a submarine in a harbour")
    expect(page.locator("main h2").first).to_have_text("No good match")


def test_inside_is_one_click_and_a_colour_is_a_chip(page):
    upload(page, drawn(fish, "new"))
    with page.expect_request(re.compile("search.*inside=true")):
        button(page, "Inside other pictures").click()
    expect(page.locator(".card .box").first).to_be_visible()
    button(page, "Clear all").click()
    button(page, "Filters and options").click()
    page.get_by_role("radio", name="teal").check()
    button(page, "Show pictures").click()
    expect(chips(page)).to_have_text(["teal"])
    expect(page.locator(".results .card").first).to_be_visible()


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_a_dropped_or_pasted_picture(way, page, tmp_path):
    (path := tmp_path / "fish.png").write_bytes(encoded(drawn(fish, "new")))
    if way == "drop":
        session = page.context.new_cdp_session(page)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send(
                "Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 400, "data": data}
            )
    else:
        page.evaluate(
            """(bytes) => navigator.clipboard.write([new ClipboardItem(
                {"image/png": new Blob([new Uint8Array(bytes)], {type: "image/png"})})])""",
            list(path.read_bytes()),
        )
        page.keyboard.press("ControlOrMeta+v")
    expect_first(page, "fish")


def test_a_sketch_has_undo_and_can_be_refined_with_a_finger(site, visit):
    page = visit(site, **PHONE)
    half = [(0.5, 0.1), (0.6, 0.38), (0.9, 0.38), (0.66, 0.56), (0.75, 0.86), (0.5, 0.68)]
    canvas, pixels = page.locator("canvas"), "(canvas) => canvas.toDataURL()"
    button(page, "Search by a sketch").tap()
    touch(page, canvas, *([point] for point in half))
    first = canvas.evaluate(pixels)
    touch(page, canvas, [(0.1, 0.1)], [(0.9, 0.9)])
    assert canvas.evaluate(pixels) != first
    button(page, "Undo").click()
    assert canvas.evaluate(pixels) == first
    button(page.get_by_role("dialog"), "Search").click()
    expect(chips(page)).to_have_text(["Example"])
    page.reload()
    button(page, "Enlarge example").tap()
    expect(button(page.get_by_role("dialog"), "Search")).to_be_enabled()
    assert canvas.evaluate(pixels) == first
    touch(page, canvas, *([(1 - x, y)] for x, y in half))
    button(page.get_by_role("dialog"), "Search").click()
    expect_first(page, "star")
    expect(chips(page)).to_have_text(["Example"])
