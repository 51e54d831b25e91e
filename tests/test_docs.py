import re
from pathlib import Path

import pytest
import write_commands
import write_reference
from scenes import names, scene, write_scenes

from lookalike.descriptors.table import CLASSIC
from lookalike.encoders.weights import cache_folder
from lookalike.ranking.methods import METHODS, option_types
from lookalike.web.app import create_app

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def text(*pages):
    return "".join((ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8") for page in pages)


def missing(wanted, *pages):
    code = " ".join(re.findall("`([^`\n]+)`", text(*pages)))
    return set(wanted) - set(re.findall(r"[\w/{}.-]+", code))


def test_the_command_reference_is_current():
    assert text("commands").split() == write_commands.reference().split(), "run `make docs`"


def test_every_method_option_and_descriptor_is_documented():
    options = [option for make in METHODS.values() for option in option_types(make())]
    wanted = [*METHODS, *options, *(descriptor.name for descriptor in CLASSIC)]
    assert not missing(wanted, "searching", "paik", "abdulsalam")


def test_the_python_reference_is_current():
    assert text("reference").split() == write_reference.reference().split(), "run `make docs`"


def test_every_route_is_documented():
    assert not missing(create_app(None).openapi()["paths"], "web")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", ["docs/python.md", "tests/released/schema-1-python.md"])
def test_the_python_examples_run(page, model, home, tmp_path, monkeypatch, capsys):
    model.embed_words(["prepared before the home folder moves"])
    monkeypatch.setenv("LOOKALIKE_CACHE", str(cache_folder()))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    write_scenes(tmp_path / "Pictures", range(4))
    scene(5, (100, 300)).save("Pictures/tall.png")
    scene(6, (120, 320)).save("cat.jpg")
    page = (ROOT / page).read_text(encoding="utf-8")
    first, *others = re.findall("```python\n(.*?)```", page, re.DOTALL)
    exec(first, result := {})
    assert len(capsys.readouterr().out.splitlines()) == 5
    for example in others:
        exec(example, result)
        if "proportions" in example:
            assert names(result["hits"])[0] == "tall.png"
            assert result["hits"][0].evidence["layout"] == {"percentile": 100, "weight": 1}
    assert "layout" in result
