import gc
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from scenes import names, scene, write_scenes

from lookalike import Collection, StoreError
from lookalike.store import database, schema

# Commits after every few files, and says when it starts and how many files it has committed.
INDEXER = """
import sys
from lookalike import Collection
from lookalike.indexing import jobs, reading
jobs.COMMIT_SECONDS, reading.BATCH_FILES = 0.02, 2
collection = Collection(sys.argv[1], profile="classic")
def progress(done, total):
    print(collection.status()[0].pictures, flush=True)
print(0, flush=True)
collection.update(progress=progress)
"""


def indexer(folder, preamble="", **options):
    command = [sys.executable, "-c", preamble + INDEXER, folder]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_twenty_kills_lose_nothing(folder, fresh, assert_same):
    moments, interrupted = random.Random(0), 0
    for round in range(20):
        write_scenes(folder, range(6 + 12 * round, 18 + 12 * round), (120, 90))
        process = indexer(folder)
        process.stdout.readline()
        time.sleep(moments.uniform(0, 0.4))
        process.kill()
        committed = max(map(int, [0, *process.communicate()[0].split()]))
        interrupted += process.returncode != 0
        assert sum(x.pictures for x in Collection(folder).status()) >= committed
    collection = Collection(folder, profile="classic")
    assert collection.update().skipped == [] and interrupted >= 5
    assert_same(collection, fresh(folder))
    assert collection._library.database.run("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("room", [20_000, 300_000, 900_000])
def test_a_full_disk_gets_advice_and_loses_nothing(room, folder, fresh, assert_same):
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of files")
    write_scenes(folder, range(6, 40))
    process = indexer(
        folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    out, errors = process.communicate()
    assert b"Free some space" in errors.splitlines()[-1]
    collection = Collection(folder, profile="classic")
    assert collection.update().described <= 40 - max(map(int, [0, *out.split()]))
    assert_same(collection, fresh(folder))


def test_two_indexers_and_a_searcher_work_at_once(folder, indexed, fresh, assert_same):
    write_scenes(folder, range(6, 60), (120, 90))
    processes, seen = [indexer(folder), indexer(folder)], []
    while any(process.poll() is None for process in processes):
        seen.append(len(indexed.search(folder / "0.png", k=None, by=["palette"])))
        time.sleep(0.02)
    assert [process.communicate()[1] for process in processes] == [b"", b""]
    assert seen == sorted(seen) and len(set(seen)) > 2
    assert_same(indexed, fresh(folder))


@pytest.mark.parametrize("damage", ["delete", "shorten", "overwrite"])
def test_a_damaged_derived_file_is_rebuilt(damage, folder, home):
    Collection(folder, profile="classic").update()
    expected = names(Collection(folder).search(scene(9)))
    for index in range(0, 15, 2):
        gc.collect()  # Windows would not let go of a file that is still mapped.
        path = sorted(x for x in home.rglob("*.bin") if x.stat().st_size)[index]
        size = path.stat().st_size
        path.unlink()
        if damage != "delete":
            path.write_bytes(b"\xff" * (size // 2 if damage == "shorten" else size))
        assert names(Collection(folder).search(scene(9))) == expected


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_database_is_reported_and_left_alone(start, folder, home, run):
    run("index", folder, "--profile", "classic")
    path = home / "store.sqlite"
    damaged = path.read_bytes()[:start].ljust(path.stat().st_size, b"\x55")
    path.write_bytes(damaged)
    assert "is damaged" in run("index", folder, status=1).stderr
    assert path.read_bytes() == damaged


def test_a_newer_schema_is_refused(folder, indexed, home):
    with closing(sqlite3.connect(home / "store.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="upgrade"):
        Collection(folder)


def test_an_sqlite_that_is_too_old_is_named(folder, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StoreError, match=r"needs 3\.34"):
        Collection(folder)


def test_a_later_step_migrates_and_keeps_all(folder, indexed, monkeypatch):
    step = ("CREATE TABLE later (x)",)
    monkeypatch.setattr(database, "MIGRATIONS", (*schema.MIGRATIONS, step))
    collection = Collection(folder)
    assert collection._library.database.run("SELECT * FROM later") == []
    assert collection.update().described == 0 and len(collection.pictures()) == 6
