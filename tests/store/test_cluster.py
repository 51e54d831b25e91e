import os
import subprocess
import sys
import time

import pytest
from distributed import Client
from lengths import Lengths
from scenes import scene, write_scenes
from writings import page_of, write_film

from lookalike import Collection, Filter, LookalikeError
from lookalike.indexing import describing, schedule


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and two worker processes, started as the docs say."""
    processes = []

    def start(*arguments):
        shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", tmp_path / "s.json"]
        command = [sys.executable, "-m", "dask", *arguments, *shared]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        processes.append(
            subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.DEVNULL)
        )

    try:
        start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        while not (tmp_path / "s.json").exists() and processes[0].poll() is None:
            time.sleep(0.1)
        with Client(scheduler_file=str(tmp_path / "s.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_local_results_though_a_worker_dies(
    cluster, folder, fresh, assert_same, monkeypatch
):
    monkeypatch.setattr(schedule, "PASSES", [Lengths])
    monkeypatch.setattr(Lengths, "saved", {})
    scene(50).save(folder / "50.late", "PNG")
    address, workers = cluster
    write_scenes(folder, range(6, 50))
    (folder / "broken.png").write_text("hello")

    def kill_midway(done, total):
        if done >= 15:
            workers[0].kill()

    collection = Collection(folder, profile="classic")
    report = collection.update(cluster=address, progress=kill_midway)
    assert report.described == 51 and len(report.skipped) == 1 and workers[0].wait() != 0
    assert sorted(Lengths.saved.values()) == sorted(file.size for file in collection.pictures())
    assert_same(collection, fresh(folder))


def test_workers_run_the_model_and_refuse_other_versions(cluster, folder, model, monkeypatch):
    address, _ = cluster
    collection = Collection(folder, profile="best")
    assert collection.update(cluster=address).described == 6
    pixels = (folder / "0.png").read_bytes() + b"\0"
    assert collection.search(pixels, k=1, by=["meaning"])[0].score > 0.999
    monkeypatch.setattr(describing, "PREVIEW", "+preview:other")
    with pytest.raises(LookalikeError, match="other versions of: preview"):
        Collection(folder, profile="classic").update(cluster=address)


def test_writing_and_films_are_done_on_a_cluster(cluster, tmp_path, home):
    folder = write_scenes(tmp_path / "pictures", [])
    page_of(["Lasagne with ricotta"]).save(folder / "recipe.png")
    write_film(folder / "film.mp4", [(scene(0), 1), (scene(1), 1)])
    collection = Collection(folder, profile="classic", skip=[])
    assert collection.update(cluster=cluster[0]).left == {}
    assert collection.search(where=Filter(written="ricotta"))[0].path.name == "recipe.png"
    assert collection.search(scene(1), k=1)[0].time >= 1
