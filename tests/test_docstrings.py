import ast
import doctest
import importlib
import re
from pathlib import Path

import numpy as np
import pytest
from samples import draw_demo

import lookalike

SOURCE = Path(lookalike.__file__).parent
FILES = sorted(SOURCE.rglob("*.py"))
WITH_EXAMPLES = [path for path in FILES if ">>> " in path.read_text(encoding="utf-8")]
DEFINITION = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def public_definitions(node):
    """A module or class itself, and the classes, functions and methods that it offers."""
    yield node
    for child in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(child, DEFINITION) and not child.name.startswith("_"):
            yield from public_definitions(child)


def lacking_a_summary(code):
    return [
        getattr(node, "name", "the module")
        for node in public_definitions(ast.parse(code))
        if not re.match(r"(?!(Attributes|Args|Returns|Raises):)\S", ast.get_docstring(node) or "")
    ]


def module_of(path):
    parts = path.relative_to(SOURCE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def test_a_missing_summary_is_noticed():
    code = 'class A:\n    """Attributes:\n    x: Y.\n    """\n    def f(): ...\n    def _g(): ...'
    assert lacking_a_summary(code) == ["the module", "A", "f"]


def test_every_public_name_has_a_docstring_that_opens_with_a_summary():
    lacking = {module_of(x): lacking_a_summary(x.read_text(encoding="utf-8")) for x in FILES}
    assert {module: names for module, names in lacking.items() if names} == {}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    draw_demo(folder)
    photos = lookalike.Collection(folder / "pictures", profile="classic")
    photos.update()
    return folder, photos


@pytest.mark.parametrize("module", [module_of(x) for x in WITH_EXAMPLES])
def test_the_examples_in_docstrings_run(module, demo, monkeypatch):
    folder, photos = demo
    monkeypatch.chdir(folder)
    names = {name: getattr(lookalike, name) for name in lookalike.__all__}
    module = importlib.import_module(module)
    results = doctest.testmod(module, globs=names | {"np": np, "photos": photos} | vars(module))
    assert results.attempted and not results.failed
