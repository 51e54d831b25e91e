import os
import threading
import time
from pathlib import Path

from lookalike.pictures.walk import walk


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
