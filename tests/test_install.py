import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.install
ROOT = Path(__file__).parent.parent


def test_a_wheel_and_a_git_url_each_install_a_working_search(tmp_path, folder, model):
    def call(*command):
        return subprocess.check_output(list(map(str, command)), cwd=tmp_path, text=True)

    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--quiet", ROOT)
    [wheel] = tmp_path.glob("*.whl")
    shipped = {"py.typed", "web/static/main.js", "templates/report.html"}
    assert {f"lookalike/{name}" for name in shipped} <= set(zipfile.ZipFile(wheel).namelist())
    call(sys.executable, "-m", "venv", "fresh")
    pip, lookalike = (tmp_path / "fresh" / "bin" / name for name in ("pip", "lookalike"))
    for source in (wheel, f"git+{ROOT.as_uri()}"):
        call(pip, "install", "--quiet", "--no-compile", source)
        assert len(call(lookalike, "search", folder / "0.png", "--in", folder).splitlines()) == 5
        installed = {entry["name"] for entry in json.loads(call(pip, "list", "--format=json"))}
        assert "onnxruntime" in installed and not installed & {"torch", "transformers"}
        call(pip, "uninstall", "--quiet", "--yes", "lookalike")
