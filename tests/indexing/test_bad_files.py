"""No file stops indexing or a search, and none is tried for ever."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest
from platforms import needs_posix
from processes import eventually, has_ended
from scenes import scene

from lookalike import Collection, UnreadablePicture
from lookalike.indexing import batches, reading
from lookalike.pictures.pool import POOL, pool
from lookalike.pictures.signature import signature
from lookalike.store.database import Database


@pytest.fixture
def faulty_decoder(tmp_path, monkeypatch):
    """Make every worker from now on run a statement when it is to decode 3.png's picture."""

    def install(statement):
        (tmp_path / "sitecustomize.py").write_text(
            "import sys\nif 'serving' in ' '.join(sys.orig_argv):\n"
            "    import faults\n    from lookalike.pictures import decode as module\n"
            "    real = module.decode\n"
            "    def decode(source, *rest, **more):\n"
            "        data = source if isinstance(source, bytes) else open(source, 'rb').read()\n"
            f"        if data.endswith(b'faulty'): {statement}\n"
            "        return real(source, *rest, **more)\n"
            "    module.decode = decode\n"
        )
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
        POOL.close()

    yield install
    POOL.close()


@pytest.fixture
def bad(folder):
    with (folder / "3.png").open("ab") as stream:
        stream.write(b"faulty")
    return folder / "3.png"


@pytest.mark.parametrize(("fault", "reason"), [("crash", "crashed on it"), ("hang", "hung for")])
def test_a_faulty_decoder_costs_one_file(fault, reason, bad, faulty_decoder, monkeypatch):
    faulty_decoder(f"faults.{fault}()")
    if fault == "hang":
        monkeypatch.setattr(pool, "PATIENCE_SECONDS", 5.0)
    collection = Collection(bad.parent, profile="classic")
    report = collection.update()
    [(path, why)] = report.skipped
    assert report.added == 5 and path == str(bad) and reason in why
    with pytest.raises(UnreadablePicture, match=reason):
        collection.search(bad.read_bytes())
    assert len(collection.search((bad.parent / "0.png").read_bytes() + b"\0")) == 5


@pytest.mark.parametrize("end", ["kill", pytest.param("interrupt", marks=needs_posix("SIGINT"))])
def test_an_indexer_ends_whole_while_a_decoder_hangs(end, bad, faulty_decoder, tmp_path):
    marker = tmp_path / "pid"
    faulty_decoder(f"faults.hang({str(marker)!r})")
    program = "import sys, lookalike; lookalike.Collection(sys.argv[1], profile='classic').update()"
    indexer = subprocess.Popen([sys.executable, "-c", program, bad.parent], stderr=subprocess.PIPE)
    assert eventually(lambda: marker.exists() and marker.read_text())
    family = {int(marker.read_text())} | {x.pid for x in psutil.Process(indexer.pid).children()}
    indexer.kill() if end == "kill" else indexer.send_signal(2)
    indexer.communicate(timeout=30)
    assert eventually(lambda: all(map(has_ended, family)))


def test_a_server_names_the_file_goes_on_and_leaves_no_process(bad, faulty_decoder):
    faulty_decoder("faults.hang() if b'hang' in data[-10:] else faults.crash()")
    program = (
        "from lookalike.pictures.pool import pool; pool.PATIENCE_SECONDS = 5\n"
        "from lookalike.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, "serve", bad.parent, "--profile=classic"]
    server = subprocess.Popen([*command, "--no-browser", "--port=0"], stdout=subprocess.PIPE)
    try:
        origin, token = server.stdout.readline().decode().strip().split("/?token=")
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(base_url=origin, headers=headers, timeout=120, trust_env=False) as client:
            assert eventually(lambda: client.get("/api/status").json()["pictures"] == 5)
            [(path, why)] = Collection(bad.parent).status()[0].skipped
            assert path == str(bad) and "crashed" in why
            good = (bad.parent / "0.png").read_bytes()
            for ending, reason in ((b"faulty", "crashed"), (b"hangfaulty", "hung")):
                answer = client.post("/api/search", content=good + ending)
                assert answer.is_client_error and reason in answer.text
            assert len(client.post("/api/search", content=good + b"\0").json()["hits"]) == 5
        family = [child.pid for child in psutil.Process(server.pid).children()]
    finally:
        server.kill()
        server.communicate()
    assert family and eventually(lambda: all(map(has_ended, family)))


def test_nested_groups_in_an_svg_kill_nothing(folder):
    groups = "<g>" * 3000 + '<rect width="20" height="30"/>' + "</g>" * 3000
    (folder / "deep.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{groups}</svg>')
    report = Collection(folder, profile="classic").update()
    assert report.added >= 6 and report.added + len(report.skipped) == 7


def test_failed_files_and_our_own_sheets_are_not_tried_or_committed_again(folder, indexed):
    (folder / "empty.jpg").touch()
    (folder / "text.png").write_text("hello")
    scene(7).save(folder / "sheet.png", exif=signature())
    first, before, calls = indexed.update(), indexed.status(), []
    assert first.added == 0 and [Path(x).stem for x, _ in first.skipped] == ["empty", "text"]
    assert indexed.update(progress=lambda *counts: calls.append(counts)).skipped == first.skipped
    assert indexed.status() == before and not calls


def test_a_passing_failure_is_tried_again_and_committed_once(folder, indexed, monkeypatch):
    def fail(path):
        raise OSError(5, "Input/output error")

    scene(7).save(folder / "7.png")
    with monkeypatch.context() as patch:
        patch.setattr(reading, "file_hash", fail)
        assert indexed.update().skipped == [(str(folder / "7.png"), "input/output error")]
        before = indexed.status()
        assert len(indexed.update().skipped) == 1 and indexed.status() == before
    assert indexed.update().added == 1


@pytest.mark.parametrize("year", [1601, 2300])
def test_a_file_of_any_date_is_indexed_once(year, folder, indexed):
    os.utime(folder / "0.png", ((year - 1969) * 31_556_952,) * 2)
    assert indexed.update().skipped == [] and indexed.update().changed == 0
    assert all(file.is_current for file in indexed.pictures())


def test_an_indexed_file_that_is_locked_stays_until_it_can_be_read(folder, indexed, monkeypatch):
    def locked(*arguments):
        raise UnreadablePicture("permission denied")

    with (database := Database()).transaction():
        database.run("UPDATE contents SET current_recipe = NULL")
    with monkeypatch.context() as patch:
        patch.setattr(reading, "open_file", locked)
        patch.setattr(batches, "run_in_worker", locked)
        assert len(indexed.update().skipped) == len(indexed.search(scene(9))) == 6
    assert indexed.update().described == 6
