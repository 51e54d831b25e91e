"""Every view, with axe-core, in both themes and on a phone."""

import shutil
import subprocess

import pytest
from browsing import PHONE, eventually
from playwright.sync_api import expect

SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((x) => ["serious", "critical"].includes(x.impact))
    .map((x) => `${x.id}: ${x.nodes[0].html} ${x.nodes[0].failureSummary}`)"""


@pytest.fixture(scope="module")
def axe(tmp_path_factory, lacking):
    if not (npm := shutil.which("npm")):
        lacking("npm is not on PATH")
    folder = tmp_path_factory.mktemp("axe")
    command = [npm, "install", "--silent", "--ignore-scripts", "--prefix", folder, "axe-core@4"]
    if subprocess.run(command).returncode:
        lacking("npm cannot fetch axe-core")
    return (folder / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "options", [{}, {**PHONE, "color_scheme": "dark"}], ids=["light-desktop", "dark-phone"]
)
def test_nothing_serious_and_nothing_overflows(options, axe, site, visit):
    page, like = visit(site, reduced_motion="reduce", **options), f"like={site.id_of('scene.png')}"
    page.evaluate(axe)
    faults = {}
    for fragment, shown in {
        "": ".timeline .card",
        f"{like}&after=2008": ".results .card",
        f"{like}&open={site.id_of('scene-small.jpg')}": ".viewer dl",
        f"{like}&dialog=box": ".surface",
        f"{like}&dialog=refine": ".fields",
        f"{like}&view=compare": ".compare .card",
        f"{like}&view=map": ".atlas .card",
        "view=duplicates": ".facts",
        "view=duplicates&dialog=clean": ".clean h3",
        "view=duplicates&kind=held": ".records h2",
        "view=duplicates&kind=held&dialog=status": ".files",
        "view=duplicates&kind=held&dialog=sketch": "canvas",
    }.items():
        page.evaluate("(fragment) => (location.hash = fragment)", fragment)
        expect(page.locator(shown).first).to_be_visible()
        eventually(page, "() => !document.querySelector('.unready')")
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        faults[fragment] = page.evaluate(SERIOUS)
    assert not {fragment: found for fragment, found in faults.items() if found}
