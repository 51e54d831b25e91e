import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lookalike

SOURCE = Path(__file__).parent.parent / "src" / "lookalike"
LAYERS = [
    "arrays", "cores", "errors", "arguments", "records", "caching",
    "pictures", "encoders", "descriptors", "store", "indexing",
    "ranking", "copies", "derived", "catalogue", "search", "duplicates", "evaluation", "reports",
    "collection", "public", "__init__", "web", "cli", "__main__",
]  # fmt: skip


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def layer_of(path):
    return path.relative_to(SOURCE).parts[0].removesuffix(".py")


def test_a_package_imports_only_from_those_before_it():
    for path in SOURCE.rglob("*.py"):
        for module in imports(path):
            top, layer, *_ = [*module.split("."), "__init__"]
            if top == "lookalike":
                assert LAYERS.index(layer) <= LAYERS.index(layer_of(path)), f"{path}: {module}"


@pytest.mark.parametrize(
    ("library", "owners"),
    [
        ("sqlite3", {"store"}),
        ("onnxruntime", {"encoders"}),
        ("typer", {"cli"}),
        ("pickle", {"pictures"}),
    ],
)
def test_a_library_is_known_to_one_package(library, owners):
    users = {layer_of(path) for path in SOURCE.rglob("*.py") if library in imports(path)}
    assert users == owners


def private_names(code, shell):
    """What a shell reaches for beyond the public names, the reports and its own package."""
    open_modules = ("lookalike.errors", "lookalike.reports", f"lookalike.{shell}")
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Attribute) and re.match("_(?!_)", node.attr):
            if ast.unparse(node.value) not in ("self", "cls", "os", "sys"):
                yield ast.unparse(node)
        elif isinstance(node, ast.Import):
            yield from (x.name for x in node.names if x.name.startswith("lookalike."))
        elif isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "lookalike":
            for name in (alias.name for alias in node.names):
                path = f"{node.module}.{name}"
                is_public = node.module == "lookalike" and name in lookalike.__all__
                is_open = path.startswith(open_modules) or path == "lookalike.web.server.Server"
                if name.startswith("_") or not (is_public or is_open):
                    yield path


@pytest.mark.parametrize("shell", ["cli", "web"])
def test_a_shell_uses_public_names_alone(shell):
    used = {
        f"{path.name}: {name}"
        for path in (SOURCE / shell).rglob("*.py")
        for name in private_names(path.read_text(encoding="utf-8"), shell)
    }
    assert not used


@pytest.mark.parametrize(
    "code",
    [
        "collection._library.view()",
        "from lookalike.store.database import Database",
        "from lookalike import store",
        "import lookalike.catalogue.library",
        "from lookalike.reports.text import _ESCAPES",
    ],
)
def test_a_private_name_in_a_shell_is_noticed(code):
    assert list(private_names(code, "cli"))


def loaded_by(code):
    program = f"import sys\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_help_needs_no_heavy_library():
    assert not loaded_by("import lookalike.cli.main; lookalike.start_worker") & {
        "numpy",
        "cv2",
        "PIL",
        "rich",
    }


def test_a_search_by_colour_loads_no_model_and_no_statistics(best, samples):
    example = samples / "star" / "star-0.png"
    loaded = loaded_by(
        "from lookalike import Collection\nfrom PIL import Image\n"
        f"Collection({best.folders[0]!r}).search(Image.open({str(example)!r}), by='colour')"
    )
    assert not loaded & {"onnxruntime", "scipy", "matplotlib", "faiss", "huggingface_hub"}
