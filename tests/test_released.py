"""A store that the release of schema 1 really wrote. released/write_store.py says how."""

import hashlib
import json
import os
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from scenes import names, scene

from lookalike import Collection, Descriptor, InputError, each, indexed_folders

ARCHIVE = Path(__file__).parent / "released" / "schema-1.tar.xz"
SIGLIP = "google/siglip-base-patch16-224"
PHOTOS = ["0-again.jpg", "0.jpg", "1-again.jpg", "1.jpg", "2.jpg", "3.jpg"]
TUNED_DESCRIPTORS = [
    "cooccurrence", "edges", "gradient", "grain", "grey-histogram", "meaning", "min-max",
    "outline", "palette", "patterns", "rays", "second-order",
]  # fmt: skip


def relocate(store, top):
    """Make the store's paths those of this copy, as if it had been written here."""

    def moved(path):
        return str(top.joinpath(*os.fsdecode(path).split("/")[2:]))

    with closing(sqlite3.connect(store / "store.sqlite")) as connection, connection:
        connection.create_function("moved", 1, lambda path: os.fsencode(moved(path)))
        connection.execute("UPDATE files SET path = moved(path)")
        for id, anchors in connection.execute("SELECT id, anchors FROM folders").fetchall():
            anchors = json.dumps({moved(path): x for path, x in json.loads(anchors).items()})
            connection.execute(
                "UPDATE folders SET path = moved(path), anchors = ? WHERE id = ?", (anchors, id)
            )
        for key, roots in connection.execute("SELECT key, roots FROM shelves").fetchall():
            roots = json.dumps([moved(root) for root in json.loads(roots)])
            connection.execute("UPDATE shelves SET roots = ? WHERE key = ?", (roots, key))
        roots = [str(top / "photos")]
        key = hashlib.sha256(json.dumps([roots, "fast", TUNED_DESCRIPTORS]).encode()).hexdigest()
        connection.execute(
            "UPDATE settings SET key = ?, roots = ?", (f"tuning:{key[:20]}", json.dumps(roots))
        )


@pytest.fixture
def top(tmp_path, monkeypatch):
    top = tmp_path.resolve() / "archive"
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(top, filter="data")
    relocate(top / "store", top)
    monkeypatch.setenv("LOOKALIKE_HOME", str(top / "store"))
    monkeypatch.delenv("LOOKALIKE_MODEL", raising=False)
    return top


@pytest.fixture(params=["present", "offline"])
def offline(request, top):
    if request.param == "offline":
        for name in ("photos", "art"):
            shutil.move(top / name, top / f"unplugged-{name}")
    return request.param == "offline"


@pytest.mark.parametrize("updated", [False, True], ids=["as it is", "after an update"])
def test_a_folder_opens_whole(top, offline, updated, model):
    photos = Collection(top / "photos")
    if updated:
        report = photos.update()
        assert (report.added, report.removed, report.described) == (0, 0, 0)
    [status] = photos.status()
    assert (status.profile, status.model, status.exclude) == ("fast", SIGLIP, ["drafts"])
    assert (status.pictures, status.offline) == (6, offline)
    files = photos.pictures()
    assert sorted(names(files)) == PHOTOS
    assert all(file.offline == offline for file in files)
    assert all(photos.preview(file).startswith(b"\xff\xd8") for file in files)
    assert photos._library.tuning.weights == {"palette": 2.5}
    assert names(photos.search(top / "photos" / "1.jpg", k=1)) == ["1-again.jpg"]
    assert names(photos.search(scene(2, (160, 120)), k=1)) == ["2.jpg"]
    assert len(photos.search(text="coloured triangles")) == 6


def test_a_mark_of_not_duplicates_holds(top, model):
    photos = Collection(top / "photos")
    photos.update()
    assert [sorted(names(group)) for group in photos.duplicates()] == [["1-again.jpg", "1.jpg"]]


def test_a_descriptor_of_the_users_own_keeps_its_vectors(top, offline):
    def never(picture):
        raise AssertionError("the stored vectors should serve")

    own = Descriptor("mean-colour", "own", each(never), half_precision=True)
    art = Collection(top / "art", descriptors=[own])
    assert art.update().described == 0
    exported = art.export()
    expected = np.asarray(scene(10, (160, 120))).mean((0, 1)) / 255
    assert Path(exported["paths"][0]).name == "10.jpg"
    assert exported["mean-colour"][0] == pytest.approx(expected, abs=0.01)


def test_a_subfolder_that_had_a_record_of_its_own_rejoins_its_parent(top):
    drafts = Collection(top / "art" / "drafts")
    assert names(drafts.pictures()) == ["draft.jpg"]
    scene(50).save(top / "art" / "drafts" / "new.png")
    Collection(top / "art").update()
    assert sorted(names(drafts.pictures())) == ["draft.jpg", "new.png"]
    assert [Path(status.folder).name for status in indexed_folders()] == ["art", "photos"]


def test_naming_another_model_does_not_empty_an_offline_folder(top, model):
    shutil.move(top / "photos", top / "unplugged")
    newer = Collection(top / "photos", model="google/siglip2-base-patch16-224")
    newer.update()
    with pytest.raises(InputError, match="offline"):
        newer.pictures()
    assert sorted(names(Collection(top / "photos").pictures())) == PHOTOS
