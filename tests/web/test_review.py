"""Reviewing duplicates, and cleaning up."""

import io
import shutil

import numpy as np
from browsing import button, downloaded, eventually, notice, tab
from PIL import Image
from playwright.sync_api import expect
from scenes import scene

ARE_SHARP = "() => [...document.querySelectorAll('.still img')].every((x) => x.naturalWidth > 224)"


def folders(page):
    return page.locator(".facts > span.clipped")


def brightness(page):
    pane = Image.open(io.BytesIO(page.locator(".pane").screenshot()))
    return np.asarray(pane)[20:-60, 20:-20, :3].mean()


def on_disk(served):
    return sorted(x.parent.name for x in served.folder.glob("[!.]*/300.png"))


def test_members_are_told_apart_zoomed_together_and_laid_over_each_other(messy, visit):
    page = visit(messy, "view=duplicates")
    expect(folders(page)).to_have_text(["pictures/album", "pictures/backup", "pictures/mail"])
    expect(page.locator(".facts").first).to_contain_text("2001")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".facts b")).to_have_text(["2.png", "2-small.jpg"])
    reason = messy.get("duplicates")["groups"][1]["reason"]
    expect(page.locator(".facts .good")).to_have_text(f"Best: {reason}")
    page.locator(".pane").last.hover(position={"x": 60, "y": 200})
    page.mouse.wheel(0, -350)
    expect(page.locator(".pane.zoomed")).to_have_count(2)
    left, right = page.locator(".content").evaluate_all("(all) => all.map((x) => x.style.cssText)")
    assert left == right
    page.keyboard.press("f")
    for name in ("2-small.jpg", "2.png"):
        eventually(
            page, "(x) => document.querySelector('.pane > .note').innerText.endsWith(x)", name
        )
    page.keyboard.press("d")
    eventually(page, ARE_SHARP)
    assert 2 < brightness(page) < 80, "a smaller copy differs, but only at its edges"
    page.keyboard.press("ArrowLeft")
    eventually(page, ARE_SHARP)
    assert brightness(page) < 1, "identical files must differ nowhere"
    table = downloaded(page, button(page, "Export CSV")).read_text(encoding="utf-8")
    assert table.startswith("\ufeff") and "2-small.jpg" in table


def test_marks_take_out_a_member_or_a_group_and_can_be_undone_later(messy, visit, run):
    page = visit(messy, "view=duplicates")
    expect(folders(page)).to_have_count(3)
    page.keyboard.press("Shift+Digit3")
    expect(folders(page)).to_have_text(["pictures/album", "pictures/backup"])
    button(notice(page), "Undo").click()
    expect(folders(page)).to_have_count(3)
    page.keyboard.press("j")
    page.keyboard.press("n")
    expect(page.locator(".stepper h2")).to_have_text("1 of 1")
    assert "2-small" not in run("duplicates", messy.folder, "--no-update").stdout
    page.reload()
    button(page, "Marked").click()
    button(page, "Take back").click()
    expect(page.locator("main")).to_contain_text("No marks")
    button(page, "Copies").click()
    expect(page.locator(".stepper h2")).to_have_text("1 of 2")
    (messy.folder / "album" / "300.png").unlink()
    expect(folders(page)).to_have_text(["pictures/backup", "pictures/mail"])


def test_cleaning_shows_its_plan_asks_once_and_is_undone_later(messy, visit):
    page, everywhere = visit(messy, "view=duplicates"), ["album", "backup", "mail"]
    dialog = page.get_by_role("dialog")
    button(page, "Clean up…").click()
    expect(dialog.locator("li b")).to_have_text(
        ["pictures/backup/300.png", "pictures/mail/300.png"]
    )
    button(page, "Also worse copies").click()
    expect(dialog).to_contain_text("2-small.jpg")
    button(page, "Cancel").click()
    expect(dialog).to_have_count(0)
    page.keyboard.press("3")
    expect(folders(page).first).to_have_text("pictures/mail")
    page.keyboard.press("c")
    expect(button(page, "Set aside 2 files")).to_be_visible()
    assert on_disk(messy) == everywhere
    button(page, "Set aside 2 files").click()
    button(page, "Done").click()
    assert on_disk(messy) == ["mail"]
    expect(page.locator(".stepper h2")).to_have_text("1 of 1")
    page.reload()
    button(page, "Set aside").click()
    button(page, "Put back").click()
    expect(notice(page)).to_have_text("Put back 2 files")
    assert on_disk(messy) == everywhere


def test_a_plan_is_carried_out_once_and_spares_what_has_changed(messy):
    id = messy.post("clean/plan").json()["id"]
    shutil.copy(messy.folder / "2.png", messy.folder / "mail" / "300.png")
    outcome = messy.post("clean/apply", id=id).json()
    assert (len(outcome["files"]), len(outcome["left"])) == (1, 1)
    assert on_disk(messy) == ["album", "mail"]
    assert messy.post("clean/apply", id=id).status_code == 410


def test_it_claims_nothing_before_anything_is_indexed(folder, serve, visit, run):
    page = visit(serve(folder, "--profile", "classic", "--no-update"))
    for view in ("Pictures", "Map", "Compare", "Duplicates"):
        tab(page, view)
        expect(page.locator("main h2")).to_have_text("Nothing is indexed")
    scene(9).save(folder / "9.png")
    run("index", folder, "--profile", "classic")
    expect(page.locator("main .message")).to_contain_text("No duplicates foundAmong the 7 indexed")
