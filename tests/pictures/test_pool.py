import io
import os
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import faults
import numpy as np
import psutil
import pytest
from processes import eventually, has_ended
from scenes import scene

from lookalike import LookalikeError, UnreadablePicture
from lookalike.pictures.decode import decode
from lookalike.pictures.pool import decode_in_worker
from lookalike.pictures.pool import pool as limits
from lookalike.pictures.pool.pool import Pool


@pytest.fixture
def pool():
    with closing(Pool(2)) as pool:
        yield pool


def script(tmp_path, text):
    path = tmp_path / "script.py"
    path.write_text(
        f"import os, sys\nsys.path.append({str(Path(faults.__file__).parent)!r})\nimport faults\n"
        f"from lookalike.pictures.pool import run_in_worker\n{text}"
    )
    return [sys.executable, str(path)]


def test_a_worker_decodes_as_this_process_would(tmp_path, monkeypatch):
    scene(1).save(tmp_path / "a.png")
    monkeypatch.chdir(tmp_path)
    expected = decode("a.png", side=100)
    for source in ("a.png", Path("a.png"), Path("a.png").read_bytes(), scene(1)):
        np.testing.assert_array_equal(decode_in_worker(source, side=100).rgb, expected.rgb)
    with pytest.raises(UnreadablePicture, match="not a picture"):
        decode_in_worker(b"hello")


def test_a_worker_serves_on_after_noise_and_errors(pool, capfd):
    pid = pool.run(os.getpid)
    assert pool.run(faults.grumble) == "clean" and capfd.readouterr() == ("", "")
    with pytest.raises(FileNotFoundError):
        pool.run(io.open, ["missing"])
    assert pool.run(os.getpid) == pid != os.getpid()


def test_a_crash_costs_one_call_and_only_if_it_repeats(pool, tmp_path):
    with pytest.raises(UnreadablePicture, match="crashed"):
        pool.run(faults.crash)
    assert pool.run(faults.crash_once, [tmp_path / "marker"]) == "survived"


def test_a_worker_that_hangs_is_killed(pool):
    pid = pool.run(os.getpid)
    with pytest.raises(UnreadablePicture, match="hung"):
        pool.run(faults.hang, seconds=0.01)
    assert eventually(lambda: has_ended(pid)) and pool.run(os.getpid) != pid


def test_starting_does_not_count_against_a_call(pool):
    with pytest.raises(UnreadablePicture, match="hung"):
        pool.run(faults.hang, seconds=0.01)


def test_a_call_can_be_cancelled(pool):
    pid, cancelled = pool.run(os.getpid), threading.Event()
    threading.Timer(0.5, cancelled.set).start()
    with pytest.raises(CancelledError):
        pool.run(faults.hang, cancelled=cancelled)
    assert eventually(lambda: has_ended(pid))


def test_workers_take_turns_with_memory_and_none_gets_too_much(pool, monkeypatch):
    monkeypatch.setattr(limits, "USUAL_MEMORY", 100 * 1024**2)
    with ThreadPoolExecutor() as threads:
        first, second = sorted(threads.map(lambda _: pool.run(faults.take_memory, [250]), "ab"))
    assert first[1] < second[0]
    monkeypatch.setattr(limits, "MOST_MEMORY", 200 * 1024**2)
    with pytest.raises(UnreadablePicture, match="over 200 MiB of memory"):
        pool.run(faults.take_memory, [400])


def test_large_uploads_share_one_worker(pool):
    upload = bytes(20 * 1024**2)
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(lambda _: pool.run(len, [upload]), range(4))) == {len(upload)}
    assert len(pool._idle) == 1


def test_a_worker_that_cannot_start_blames_no_file(pool, monkeypatch):
    monkeypatch.setattr(sys, "path", [])
    with pytest.raises(LookalikeError, match=r"cannot start.*No module named") as caught:
        pool.run(os.getpid)
    assert not isinstance(caught.value, UnreadablePicture)


def test_no_process_outlives_a_parent_that_is_killed(tmp_path):
    marker = tmp_path / "pid"
    parent = subprocess.Popen(script(tmp_path, f"run_in_worker(faults.hang, {str(marker)!r})"))
    assert eventually(lambda: marker.exists() and marker.read_text())
    family = {int(marker.read_text())} | {x.pid for x in psutil.Process(parent.pid).children()}
    parent.kill()
    parent.wait()
    assert eventually(lambda: all(map(has_ended, family)))


def test_a_script_needs_no_main_guard(tmp_path):
    command = script(tmp_path, "print('once', run_in_worker(os.getpid))")
    word, pid = subprocess.check_output(command).split()
    assert word == b"once" and eventually(lambda: has_ended(int(pid)))


@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_the_children_of_multiprocessing_get_workers_of_their_own(method, tmp_path):
    if method == "fork" and os.name == "nt":
        pytest.skip("Windows does not fork")
    text = f"""
import multiprocessing
if __name__ == "__main__":
    print(run_in_worker(os.getpid))
    with multiprocessing.get_context({method!r}).Pool(1) as children:
        print(children.apply(run_in_worker, [os.getpid]))
    print(run_in_worker(os.getpid))
"""
    before, childs, after = subprocess.check_output(script(tmp_path, text)).split()
    assert before == after != childs and eventually(lambda: has_ended(int(childs)))
