"""A folder that is away is not a deleted one; a deleted or forgotten picture is gone."""

import errno
import os

import pytest
from scenes import names, scene, write_scenes

from lookalike import Collection, InputError
from lookalike.store import forgetting


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_folder_is_searched_offline_and_comes_back_whole(
    leaves_mount_point, folder, indexed
):
    away = folder.rename(folder.with_name("away"))
    if leaves_mount_point:
        folder.mkdir()
    assert indexed.update().removed == 0 and indexed.status()[0].offline
    hits = Collection(folder).search(folder / "0.png")
    assert [hit.offline for hit in hits] == [True] * 5
    assert indexed.preview(hits[0]).startswith(b"\xff\xd8")
    if leaves_mount_point:
        folder.rmdir()
    away.rename(folder)
    assert indexed.update().described == 0
    assert [hit.offline for hit in indexed.search(scene(9))] == [False] * 6


def test_a_linked_drive_that_is_away_keeps_its_pictures(folder, indexed, tmp_path):
    (folder / "drive").symlink_to(write_scenes(tmp_path / "drive", [7]))
    indexed.update()
    (tmp_path / "drive").rename(tmp_path / "away")
    assert indexed.update().removed == 0
    assert names(hit for hit in indexed.search(scene(9)) if hit.offline) == ["7.png"]


def test_an_unreadable_subfolder_keeps_its_pictures(folder, indexed, monkeypatch):
    locked, scandir = write_scenes(folder / "locked", [7]), os.scandir

    def refuse(path):
        if path == str(locked):  # Permission bits would not stop the superuser.
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    indexed.update()
    monkeypatch.setattr(os, "scandir", refuse)
    report = indexed.update()
    assert report.skipped == [(str(locked), "the folder cannot be read: permission denied")]
    assert report.removed == 0 and "7.png" in names(indexed.search(scene(9)))


def test_a_deleted_picture_is_no_hit_even_before_an_update(folder, indexed):
    (folder / "1.png").unlink()
    assert sorted(names(indexed.search(scene(1)))) == ["0.png", "2.png", "3.png", "4.png", "5.png"]


def test_a_folder_that_was_emptied_is_empty(folder, indexed):
    for path in folder.iterdir():
        path.unlink()
    assert indexed.update().removed == 6 and indexed.search(scene(1)) == []


def traces(collection, file):
    vector = collection.export()["rays"][0].tobytes()
    return [
        collection.preview(file)[700:760],
        bytes.fromhex(file.sha256),
        vector,
        os.fsencode(file.path),
    ]


def held(home, traces):
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    return [trace in stored for trace in traces]


def test_forget_leaves_no_trace_and_spares_other_folders(folder, indexed, home, tmp_path):
    other = Collection(write_scenes(tmp_path / "other", [5, 6]), profile="classic")
    other.update()
    [first] = (file for file in indexed.pictures() if file.path.name == "0.png")
    secrets = traces(indexed, first)
    assert all(held(home, secrets))
    assert indexed.forget() == 6
    assert not any(held(home, [*secrets, os.fsencode(folder)]))
    assert len(other.search(scene(9))) == 2
    with pytest.raises(InputError, match="not indexed"):
        indexed.search(scene(9))


def test_the_results_of_a_deleted_picture_expire(folder, indexed, monkeypatch):
    def described_on_return():
        (folder / "0.png").unlink()
        indexed.update()
        write_scenes(folder, [0])
        return indexed.update().described

    assert described_on_return() == 0
    monkeypatch.setattr(forgetting, "ORPHAN_SECONDS", -1)
    assert described_on_return() == 1
