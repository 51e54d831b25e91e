"""Pack a small store, with the pictures that it describes, for tests/test_released.py.

Run it with the released commit on PYTHONPATH, and with leave to make the folder /archive:

    python tests/released/write_store.py tests/released/schema-1.tar.xz
"""

import os
import shutil
import sys
import tarfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from scenes import scene

from lookalike import Collection, Descriptor, each
from lookalike.ranking.snapshot import Tuning

TOP = Path("/archive")
SIZE = (160, 120)


def mean_colour(picture):
    return picture.rgb.mean((0, 1)) / np.float32(255)


def draw(folder, seeds):
    (folder / "drafts").mkdir(parents=True)
    for seed in seeds:
        scene(seed, SIZE).save(folder / f"{seed}.jpg", quality=90)
    scene(99, SIZE).save(folder / "drafts" / "draft.jpg")


def write_store():
    draw(TOP / "photos", range(4))
    for seed in (0, 1):
        scene(seed, SIZE).save(TOP / "photos" / f"{seed}-again.jpg", quality=70)
    photos = Collection(TOP / "photos", profile="fast", exclude=["drafts"])
    photos.update()
    groups = photos.duplicates()
    assert len(groups) == 2
    photos.mark_distinct(next(x for x in groups if x.best.path.name == "0.jpg").members)
    photos._library.keep_tuning(Tuning(weights={"palette": 2.5}))
    draw(TOP / "art", range(10, 12))
    own = Descriptor("mean-colour", "own", each(mean_colour), half_precision=True)
    Collection(TOP / "art", profile="classic", descriptors=[own]).update()
    Collection(TOP / "art" / "drafts").pictures()  # Reading a subfolder gives it a record.
    photos._library.database.scrub()


def without_owner(member):
    is_kept = not member.name.endswith(("-shm", "-wal", ".lock"))
    return member.replace(uname="", gname="", uid=0, gid=0, deep=False) if is_kept else None


if __name__ == "__main__":
    TOP.mkdir()
    try:
        os.environ["LOOKALIKE_HOME"] = str(TOP / "store")
        write_store()
        with tarfile.open(sys.argv[1], "w:xz") as archive:
            archive.add(TOP, ".", filter=without_owner)
    finally:
        shutil.rmtree(TOP)
