"""Selecting pictures and acting on them. No action may report a success that it did not have."""

import csv
import os
import shutil
import zipfile

import pytest
from browsing import (
    PHONE,
    button,
    card,
    cards,
    chips,
    downloaded,
    eventually,
    expect_first,
    notice,
    touch,
    use_tool,
)
from playwright.sync_api import expect

from lookalike import LookalikeError
from lookalike.web.reveal import reveal_file

COPIED_PICTURE = """async () => {
    const image = await createImageBitmap(
        await (await navigator.clipboard.read())[0].getType("image/png"));
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(image, 0, 0);
    return [image.width, image.height, context.getImageData(0, 0, 1, 1).data[3]];
}"""


def expect_selected(page, count):
    expect(page.locator("#selected b")).to_have_text(f"{count} selected")
    expect(page.locator(".card.selected")).to_have_count(count)


def test_click_shift_and_keys_select_and_the_bar_acts_on_that(site, visit):
    page = visit(site, "under=drawn/fish")
    use_tool(page, "fish-0.png", "Select")
    card(page, "fish-2.png").click(modifiers=["Shift"])
    expect_selected(page, 3)
    card(page, "fish-1.png").click()
    expect_selected(page, 2)
    for key in ("End", "Space", "Shift+ArrowLeft"):
        page.keyboard.press(key)
    expect_selected(page, 4)
    paths = [site.folder / "drawn" / "fish" / f"fish-{i}.png" for i in (0, 2, 7, 6)]
    button(page, "Copy paths").click()
    expect(notice(page)).to_have_text("Copied 4 paths")
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == list(map(str, paths))
    with zipfile.ZipFile(downloaded(page, button(page, "ZIP"))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files == {path.name: path.read_bytes() for path in paths}
    table = downloaded(page, button(page, "CSV")).read_text(encoding="utf-8")
    assert table.startswith("\ufeff")
    assert [row["path"] for row in csv.DictReader(table[1:].splitlines())] == list(map(str, paths))
    button(page.locator("#selected"), "Search").click()
    expect(chips(page)).to_have_count(5)
    expect(cards(page)).to_have_count(4)
    page.keyboard.press("ControlOrMeta+a")
    expect_selected(page, 4)
    page.keyboard.press("Escape")
    expect(page.locator("#selected")).to_be_hidden()


def test_a_long_press_selects(site, visit):
    page = visit(site, **PHONE)
    touch(page, card(page, "large.jpg"), [(0.5, 0.5)], hold=lambda: expect_selected(page, 1))
    card(page, "scan.tif").tap()
    expect_selected(page, 2)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_card_is_dragged_out_as_its_original_or_onto_the_search_box(page, site):
    page.evaluate(
        """addEventListener("dragstart", ({dataTransfer}) =>
            (window.dragged = ["text/plain", "DownloadURL"].map((x) => dataTransfer.getData(x))))"""
    )
    card(page, "scene.png").drag_to(page.get_by_role("combobox", name="Search"))
    path, download = eventually(page, "() => window.dragged")
    _, name, address = download.split(":", 2)
    assert (path, name) == (str(site.folder / "scene.png"), "scene.png")
    assert page.request.get(address).body() == (site.folder / name).read_bytes()
    expect_first(page, "scene-small")


@pytest.mark.parametrize(
    ("name", "copied"), [("scan.tif", [1600, 2000, 255]), ("star-0.png", [256, 256, 0])]
)
def test_a_copied_picture_keeps_its_size_and_transparency(name, copied, site, visit):
    page = visit(site, f"open={site.id_of(name)}")
    button(page, "Copy picture").click()
    expect(notice(page)).to_contain_text("Copied the picture")
    assert page.evaluate(COPIED_PICTURE) == copied


@pytest.fixture
def desktop(tmp_path, lacking):
    """A desktop for the real xdg-open. Its file manager notes the folder, or fails if told to."""
    if not shutil.which("xdg-open"):
        lacking("xdg-open is not on PATH")
    (manager := tmp_path / "manager").write_text(
        f'#!/bin/sh\n[ -e {tmp_path}/broken ] && exit 1\nprintf %s "$1" > {tmp_path}/opened\n'
    )
    manager.chmod(0o755)
    return {"BROWSER": str(manager), "DISPLAY": "", "WAYLAND_DISPLAY": "", "DE": "generic"} | {
        name: "" for name in os.environ if name.startswith(("XDG_", "DBUS_", "DESKTOP_", "KDE_"))
    }


def test_actions_tell_of_their_failures(desktop, folder, indexed, serve, visit, tmp_path):
    page = visit(serve(folder, "--no-update", env=os.environ | desktop))
    card(page, "0.png").click()
    with page.expect_response("**/reveal") as answer:
        button(page, "Show in folder").click()
    assert (answer.value.status, (tmp_path / "opened").read_text()) == (204, str(folder))
    (tmp_path / "broken").touch()
    button(page, "Show in folder").click()
    expect(notice(page)).to_contain_text("No file manager opened")
    assert (
        downloaded(page, button(page, "Download")).read_bytes() == (folder / "0.png").read_bytes()
    )
    (folder / "0.png").write_bytes(b"changed")
    for action in ("Download", "Copy picture"):
        notice(page).evaluate("(x) => x.replaceChildren()")
        button(page, action).click()
        expect(notice(page)).to_contain_text("has changed since it was indexed")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("ControlOrMeta+a")
    assert len(zipfile.ZipFile(downloaded(page, button(page, "ZIP"))).namelist()) == 5
    expect(notice(page)).to_contain_text("leaves out 1 file")


def test_a_missing_opener_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.platform", "linux")
    with pytest.raises(LookalikeError, match="xdg-open is not installed"):
        reveal_file(tmp_path / "a.png")
