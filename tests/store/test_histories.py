"""However an index came to be, it agrees with a fresh one."""

import random
import shutil
from itertools import count

import numpy as np
import pytest
from samples import KINDS, drawn

from lookalike import Collection
from lookalike.derived import compressed
from lookalike.ranking import diffusion


def change(folder, rng, serial):
    path, new = rng.choice(sorted(folder.rglob("*.png"))), folder / f"new-{serial}.png"
    action = rng.choice(["add", "add", "edit", "move", "copy", "delete", "delete"])
    if action in ("add", "edit"):
        drawn(rng.choice(KINDS), serial).save(new if action == "add" else path)
    elif action == "delete":
        path.unlink()
    else:
        (shutil.move if action == "move" else shutil.copy)(path, new)


def overlap(first, second, examples):
    found = [
        [{hit.path for hit in x.search(path, options={"copies": False})} for x in (first, second)]
        for path in examples
    ]
    return np.mean([len(ours & theirs) / 20 for ours, theirs in found])


@pytest.mark.parametrize("seed", range(2))
def test_adding_editing_moving_and_deleting(seed, samples, folder, fresh, assert_same):
    shutil.copytree(samples, folder, dirs_exist_ok=True)
    rng, serials, collection = (
        random.Random(seed),
        count(100),
        Collection(folder, profile="classic"),
    )
    for _ in range(4):
        for _ in range(6):
            collection.update()
            for _ in range(rng.randint(1, 4)):
                change(folder, rng, next(serials))
        collection.update()
        expected, examples = fresh(folder), rng.sample(sorted(folder.rglob("*.png")), 5)
        assert_same(collection, expected)
        for name in ("palette", "rays", "gradient"):
            ours, theirs = (x.search(examples[0], None, by=[name]) for x in (collection, expected))
            assert [hit.path for hit in ours] == [hit.path for hit in theirs]
        assert overlap(collection, expected, examples) >= 0.95


def test_many_deletions_compact_the_matrices(folder, fresh, assert_same):
    for number in range(100):
        drawn(KINDS[0], number).reduce(4).save(folder / f"star-{number}.png")
    collection = Collection(folder, profile="classic")
    collection.update()
    for path in sorted(folder.glob("star-*"))[:90]:
        path.unlink()
    collection.update()
    assert len(collection._library.view().snapshot.alive) == 16
    assert_same(collection, fresh(folder))


def test_a_compressed_index_switches_itself_on_and_follows_changes(folder, fresh, monkeypatch):
    rng = random.Random(0)
    for number in range(420):
        drawn(KINDS[number % 7], number).reduce(4).save(folder / f"drawn-{number}.png")
    collection = Collection(folder, profile="classic")
    with monkeypatch.context() as patch:
        patch.setattr(compressed, "LEAST_ROWS", 300)
        patch.setattr(compressed, "MAX_TAIL", 100)
        collection.update()
        for serial in range(1000, 1010):
            change(folder, rng, serial)
        collection.update()
    exact = fresh(folder)
    assert collection._library.view().snapshot.index and not exact._library.view().snapshot.index
    monkeypatch.setattr(diffusion, "WHOLE_GRAPH", 100)
    assert overlap(collection, exact, sorted(folder.glob("*.png"))[::-30]) >= 0.95
