"""Random histories of cleaning, kill -9, edits, restoring and emptying lose nothing."""

import multiprocessing
import os
import random
import signal
from collections import Counter

import pytest
from killed_cleaning import run_until_killed
from platforms import needs_posix

from lookalike import Collection

pytestmark = needs_posix("SIGKILL and no trash that a test can look into")

SEEDS, STEPS = 12, 14
FOLDERS = ["", "2008", "2008/summer", "phone", "backup/2008"]


class History:
    def __init__(self, seed, top):
        self.random, self.folder, self.data = random.Random(seed), top / "pictures", top / "data"
        self.environment = {"HOME": str(top), "XDG_DATA_HOME": str(self.data)}
        self.contents = [self.random.randbytes(self.random.choice([50, 70_000])) for _ in range(5)]
        for _ in range(22):
            self.add()
        self.collection, self.kills = Collection(self.folder, profile="classic"), 0

    def in_place(self):
        files = (x for x in self.folder.rglob("*.jpg") if ".lookalike-held" not in x.parts)
        return {x: x.read_bytes() for x in sorted(files) if not x.is_symlink()}

    def held(self):
        return [x.read_bytes() for x in self.folder.glob(".lookalike-held/**/*.jpg")]

    def everything(self):
        trashed = [x.read_bytes() for x in self.data.glob("Trash/files/*")]
        return Counter([*self.in_place().values(), *self.held(), *trashed])

    def links_that_work(self):
        return {x for x in self.folder.rglob("*.jpg") if x.is_symlink() and x.exists()}

    def free_name(self):
        """Few names are drawn from, so new files often take the name of a held one."""
        while True:
            name = f"{self.random.choice(FOLDERS)}/{self.random.randrange(12)}.jpg".lstrip("/")
            if not (path := self.folder / name).exists() and not path.is_symlink():
                path.parent.mkdir(parents=True, exist_ok=True)
                return path

    def add(self):
        self.free_name().write_bytes(self.random.choice(self.contents))

    def edit(self, likely=()):
        """What a user might do at any time, and most harmfully to a file of a plan."""
        if not self.in_place():
            self.add()
        files = list(self.in_place())
        path = self.random.choice([x for x in likely if x in files] or files)
        kind = self.random.choice(["add", "add", "rewrite", "delete", "move", "link", "relink"])
        if kind == "add":
            self.add()
        elif kind == "rewrite":  # Only the last byte changes, and the size and time stay.
            status, data = path.stat(), path.read_bytes()
            path.write_bytes(data[:-1] + bytes([(data[-1] + 1) % 256]))
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        elif kind == "move":
            path.rename(self.free_name())
        elif kind == "link":
            self.free_name().symlink_to(path)
        else:
            twins = [x for x in files if x != path and x.read_bytes() == path.read_bytes()]
            path.unlink()
            if kind == "relink" and twins:
                path.symlink_to(self.random.choice(twins))

    def step(self, processes):
        kind = self.random.choice(["clean", "clean", "restore", "empty"])
        step = "restore" if kind == "restore" else self.collection.clean(empty=kind == "empty")
        planned = [] if kind == "restore" else [y for x in step.files for y in (x.path, x.kept)]
        for _ in range(self.random.randrange(4)):
            self.edit(planned)
        before, all_before, links = self.in_place(), self.everything(), self.links_that_work()
        held_before, events = Counter(self.held()), self.random.randint(1, 6 * len(planned) + 20)
        arguments = step, self.folder, self.environment, events
        process = processes.Process(target=run_until_killed, args=arguments)
        process.start()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        self.kills += process.exitcode != 0
        after = self.in_place()
        assert self.everything() == all_before, "a byte was lost"
        assert set(before.values()) <= set(after.values()), "a group has no file left in place"
        assert all(after[x] == before[x] for x in after.keys() & before), "a file was overwritten"
        assert links <= self.links_that_work(), "a link was broken"
        if kind == "empty":
            assert after == before
            assert set(held_before - Counter(self.held())) <= set(after.values())
        return Counter({kind: len(after) != len(before) or held_before != Counter(self.held())})


@pytest.fixture(scope="module")
def processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["lookalike.public", "pytest"])
    return context


def test_no_history_loses_a_byte_or_a_whole_group(processes, tmp_path, shared_home):
    effective, kills = Counter(), 0
    for seed in range(SEEDS):
        history = History(seed, tmp_path.resolve() / str(seed))
        history.environment["LOOKALIKE_HOME"] = str(shared_home)
        for _ in range(STEPS):
            effective += history.step(processes)
        outcome = history.collection.restore()
        assert all(os.path.lexists(file.path) for file in outcome.left)
        assert len(history.held()) == len(outcome.left)
        assert (history.folder / ".lookalike-held").exists() == bool(outcome.left)
        kills += history.kills
    assert (
        kills > 2 * SEEDS and min(effective[x] for x in ("clean", "restore", "empty")) > SEEDS / 2
    )
