import ast
import subprocess
import sys
from pathlib import Path

import pytest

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
