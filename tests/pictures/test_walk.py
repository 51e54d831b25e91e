import os
import threading
import time
from pathlib import Path

from lookalike.pictures.walk import reaches, walk


def make(root, *paths):
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()


def found(root, *exclude):
    return sorted(Path(x).relative_to(root).as_posix() for x in walk(str(root), exclude).files)


def test_hidden_files_thumbnails_and_trash_are_passed_over(tmp_path):
    make(tmp_path, "a.JPG", "b/c.png", "notes.txt", ".d.png", "._a.JPG", ".Trash-1000/e.png")
    make(tmp_path, "b/@eaDir/f.jpg", "$RECYCLE.BIN/g.jpg", "#recycle/h.jpg")
    assert found(tmp_path) == ["a.JPG", "b/c.png"]


def test_patterns_exclude_names_and_paths(tmp_path):
    make(tmp_path, "a.png", "b.GIF", "old/c.png", "x/old/d.png", "x/y/e.png")
    assert found(tmp_path, "*.gif", "old/") == ["a.png", "x/y/e.png"]
    assert found(tmp_path, "x\\y", "?.png") == ["b.GIF"]


def test_links_are_followed_once_and_loops_end(tmp_path):
    make(tmp_path, "root/real/a.png", "elsewhere/b.png", "sibling/c.png")
    root = tmp_path / "root"
    (root / "alias").symlink_to(root / "real")
    (root / "real" / "loop").symlink_to(root)
    (root / "up").symlink_to(tmp_path)
    (root / "out").symlink_to(tmp_path / "elsewhere")
    (root / "self").symlink_to(root / "self")
    assert found(root) == ["out/b.png", "real/a.png"]


def test_a_slow_drive_is_walked_on_several_threads(tmp_path, monkeypatch):
    make(tmp_path, *(f"{number}/a.png" for number in range(12)))
    threads, scandir = set(), os.scandir

    def slowly(path):
        threads.add(threading.get_ident())
        time.sleep(0.05)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", slowly)
    assert len(found(tmp_path)) == 12 and len(threads) > 2


def test_pipes_and_dangling_links_get_a_reason(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    (tmp_path / "gone.png").symlink_to(tmp_path / "nothing")
    listing = walk(str(tmp_path))
    assert not listing.files
    assert sorted(listing.problems.values()) == ["a link that leads nowhere", "not a regular file"]


def test_a_subfolder_is_listed_as_the_whole_walk_lists_it(tmp_path):
    make(tmp_path, "root/a.png", "root/x/b.png", "root/x/y/c.png", "root/x/y/old/d.png")
    make(tmp_path, "root/z/e.png", "drive/f.png", "other/g.png", "root/.hidden/h.png")
    root = tmp_path / "root"
    links = {
        "x/y/z": "root/z",
        "x/y/f": "drive",
        "g": "other",
        "x/g": "other",
        "x/h": "root/.hidden",
    }
    for link, target in links.items():
        (root / link).symlink_to(tmp_path / target)
    whole = walk(str(root), ["x/y/old"])
    for name in ("x", "x/y", "x/y/old", "x/y/f", "z", ".hidden", "missing"):
        part = walk(str(root), ["x/y/old"], whole.anchors, str(root / name))
        assert set(part.files) == {x for x in whole.files if Path(x).is_relative_to(root / name)}
        assert (part.anchors, part.offline) == (whole.anchors, [])


def test_a_subfolder_of_a_drive_that_is_away_is_offline(tmp_path):
    make(tmp_path, "root/a.png", "drive/trip/b.png")
    root = tmp_path / "root"
    (root / "drive").symlink_to(tmp_path / "drive")
    anchors = walk(str(root)).anchors
    (tmp_path / "drive").rename(tmp_path / "unplugged")
    part = walk(str(root), (), anchors, str(root / "drive" / "trip"))
    assert (part.files, part.offline, part.anchors) == ({}, [str(root / "drive")], anchors)


def test_names_alone_say_whether_a_walk_reaches_a_folder(tmp_path):
    names = ["", "a/b", "a/.b/c", "a/@eaDir", "old/c", "../elsewhere"]
    reached = [reaches(str(tmp_path), ["old"], os.path.normpath(tmp_path / x)) for x in names]
    assert reached == [True, True, False, False, False, False]
