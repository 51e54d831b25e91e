import os
import shutil
import signal
import subprocess
import sys
from functools import partialmethod
from pathlib import Path

import pytest
from data import DATA
from pillow_heif import HeifFile
from platforms import skipping_what_is_missing
from samples import draw_collection
from scenes import write_scenes

from lookalike import Collection, ModelError
from lookalike.encoders.table import DEFAULT_MODEL, load_encoder


def pytest_configure():
    # A background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Tests write HEIF files, and the threads of that encoder crash under Wine.
    one_thread = {"x265:pools": "none", "x265:frame-threads": "1"}
    HeifFile.save = partialmethod(HeifFile.save, enc_params=one_thread)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    with skipping_what_is_missing():
        return (yield)


def pytest_runtest_setup(item):
    if item.get_closest_marker("data") and not DATA.is_dir():
        pytest.skip("LOOKALIKE_DATA names no folder")
    if item.get_closest_marker("peers") and "LOOKALIKE_PEERS" not in os.environ:
        pytest.skip("LOOKALIKE_PEERS is not set")
    if item.get_closest_marker("install") and "CI" not in os.environ:
        pytest.skip("CI is not set")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """No test ever sees the store of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        home = tmp_path_factory.mktemp("shared") / "home"
        patch.setenv("LOOKALIKE_HOME", str(home))
        yield home


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    """An empty store."""
    home = tmp_path_factory.mktemp("own") / "home"
    monkeypatch.setenv("LOOKALIKE_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def lacking():
    """Call with the reason why a test cannot run here. In CI, that is a failure."""
    return pytest.fail if "CI" in os.environ else pytest.skip


@pytest.fixture(scope="session")
def model(lacking):
    model = load_encoder(DEFAULT_MODEL, "best")
    try:
        model.prepare()
    except ModelError as error:
        if "cannot download" not in str(error):
            raise
        lacking(str(error))
    return model


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """Seven class subfolders of eight drawings. Never change it."""
    return draw_collection(tmp_path_factory.mktemp("samples").resolve())


@pytest.fixture(scope="session")
def classic(samples):
    collection = Collection(samples, profile="classic")
    collection.update()
    return collection


@pytest.fixture(scope="session")
def best(samples, model, tmp_path_factory):
    folder = shutil.copytree(samples, tmp_path_factory.mktemp("best") / "pictures")
    collection = Collection(folder, profile="best")
    collection.update()
    return collection


@pytest.fixture
def folder(tmp_path, home):
    """Six unrelated pictures, 0.png to 5.png, for one test to change."""
    return write_scenes(tmp_path.resolve() / "pictures", range(6))


@pytest.fixture
def indexed(folder):
    collection = Collection(folder, profile="classic")
    collection.update()
    return collection


@pytest.fixture
def run(tmp_path):
    """Run the command in a process of its own, and check how it ends."""

    def run(*arguments, status=0, env=None, input="", cwd=tmp_path):
        command = [sys.executable, "-m", "lookalike", *map(str, arguments)]
        result = subprocess.run(
            command,
            capture_output=True,
            input=input,
            cwd=cwd,
            env=os.environ | (env or {}),
            encoding="utf-8",
            errors="surrogateescape",
        )
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def plain_script():
    python = Path(os.environ["LOOKALIKE_PEERS"], "bin", "python")
    script = Path(__file__).parent.parent / "benchmarks" / "peers" / "plain_script.py"
    return lambda *arguments: subprocess.run([python, script, *arguments], check=True)
