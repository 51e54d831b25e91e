"""The main paths in Firefox, which Playwright cannot drive as Debian builds it."""

import shutil
import socket

import pytest
from samples import drawn, fish

pytest.importorskip("marionette_driver", reason="it has no wheels for this system")

from marionette_driver import Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette


class Firefox(Marionette):
    def until(self, expression, *arguments):
        """Wait until JavaScript gives something true, and give that."""
        wait = Wait(self, 60, ignored_exceptions=(NoSuchElementException, StaleElementException))
        script = f"return {expression}"
        return wait.until(lambda _: self.execute_script(script, arguments), message=expression)

    def shown(self, selector):
        return self.until(
            "[...document.querySelectorAll(arguments[0])].find((x) =>"
            " x.checkVisibility({visibilityProperty: true}))",
            selector,
        )

    def press(self, *keys):
        sequence = self.actions.sequence("key", "keyboard")
        for key in keys:
            sequence.key_down(key).key_up(key)
        sequence.perform()

    def expect_first(self, name):
        self.until(
            "document.querySelector('.results .open')?.ariaLabel.startsWith(arguments[0])", name
        )


@pytest.fixture
def firefox(lacking, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        lacking("Firefox is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    firefox = Firefox(bin=program, port=port, headless=True, gecko_log=str(tmp_path / "log"))
    try:
        firefox.start_session({"strictFileInteractability": False})
        firefox.set_window_rect(width=1280, height=900)
        yield firefox
    finally:
        firefox.cleanup()


def test_browse_search_view_select_and_review(firefox, site, tmp_path):
    firefox.navigate(site.address)
    firefox.shown(".open[aria-label='large.jpg']").click()
    firefox.until("document.querySelector('.stage img')?.naturalWidth === 3000")
    firefox.press("z")
    firefox.until("document.querySelector('.stage .content').offsetWidth === 3000")
    firefox.press(Keys.ARROW_RIGHT)
    firefox.shown(".viewer h2[title='scan.tif']")
    firefox.go_back()
    firefox.until("!document.querySelector('dialog')")

    firefox.shown("#words").send_keys("a heart" + Keys.ENTER)
    firefox.expect_first("heart")
    drawn(fish, "new").save(tmp_path / "fish.png")
    firefox.find_element("id", "file").send_keys(str(tmp_path / "fish.png"))
    firefox.expect_first("fish")
    firefox.shown(".enlarge").click()
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    surface = firefox.shown(".surface")
    mouse.pointer_move(-300, -250, origin=surface).pointer_down()
    mouse.pointer_move(300, 250, origin=surface).pointer_up().perform()
    firefox.shown(".foot .primary").click()
    firefox.shown("[aria-label='Remove This part']")
    firefox.expect_first("fish")

    firefox.press(Keys.ARROW_RIGHT, *[Keys.ARROW_DOWN] * 5, " ")
    firefox.shown(".card.selected")
    place = "[Math.round(scrollY), document.activeElement.ariaLabel].join()"
    before = firefox.until(f"scrollY > 0 && {place}")
    firefox.refresh()
    firefox.until(f"{place} === arguments[0]", before)

    firefox.shown("#tabs [data-key=Map]").click()
    firefox.shown(".ring")
    firefox.shown("#tabs [data-key=Duplicates]").click()
    firefox.shown(".facts b[title$='scene-small.jpg']")
    firefox.press("d")
    firefox.shown(".pane.difference")
    firefox.shown(".toolbar .primary").click()
    firefox.shown(".clean h3")
