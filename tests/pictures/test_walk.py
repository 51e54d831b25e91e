import os
import stat
import subprocess
import threading
import time
import unicodedata
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from platforms import needs_links, needs_posix

from lookalike.pictures.spelling import true_path
from lookalike.pictures.walk import Stamp, reaches, walk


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


@needs_links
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


@needs_posix("named pipes")
def test_pipes_and_dangling_links_get_a_reason(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    (tmp_path / "gone.png").symlink_to(tmp_path / "nothing")
    listing = walk(str(tmp_path))
    assert not listing.files
    assert sorted(listing.problems.values()) == ["a link that leads nowhere", "not a regular file"]


@needs_links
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


@needs_links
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


def altered(status, **fields):
    known = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
    return SimpleNamespace(**known | fields)


@pytest.fixture
def attributes(monkeypatch):
    """Fields to add to the listed status of files, by name, as another system would."""
    by_name, scandir = {}, os.scandir

    class Entry:
        def __init__(self, entry):
            self.entry = entry

        def __getattr__(self, name):
            return getattr(self.entry, name)

        def stat(self, **options):
            return altered(self.entry.stat(**options), **by_name.get(self.name, {}))

    monkeypatch.setattr(os, "scandir", lambda path: nullcontext(list(map(Entry, scandir(path)))))
    yield by_name
    monkeypatch.undo()


def test_online_only_files_are_counted_and_not_listed(tmp_path, attributes):
    make(tmp_path, "here.jpg", "onedrive.jpg", "icloud.jpg", ".old.jpg.icloud", ".a.txt.icloud")
    attributes["onedrive.jpg"] = {"st_file_attributes": 0x400020}
    attributes["icloud.jpg"] = {"st_flags": 0x40000060}
    attributes["here.jpg"] = {"st_file_attributes": 0x80420}  # OneDrive's "always keep".
    listing = walk(str(tmp_path))
    assert list(listing.files) == [str(tmp_path / "here.jpg")]
    assert sorted(Path(x).stem for x in listing.offline) == ["icloud", "old", "onedrive"]
    assert listing.problems == {str(tmp_path): "3 files are online only, and not downloaded"}


def test_the_hidden_attributes_of_windows_and_macos_count(tmp_path, attributes):
    make(tmp_path, "a.jpg", "Folder.jpg", "AppData/b.jpg", "Library/c.jpg")
    attributes["Folder.jpg"] = attributes["AppData"] = {"st_file_attributes": 0x2}
    attributes["Library"] = {"st_flags": stat.UF_HIDDEN}
    assert found(tmp_path) == ["a.jpg"] and found(tmp_path / "AppData") == ["b.jpg"]


@pytest.mark.skipif(os.name != "nt", reason="only Windows has the command attrib")
def test_what_windows_hides_is_not_walked(tmp_path):
    make(tmp_path, "a.jpg", "b.jpg")
    subprocess.run(["attrib", "+h", tmp_path / "b.jpg"], check=True)
    assert found(tmp_path) == ["a.jpg"]


def test_only_the_originals_of_an_apple_library_are_listed(tmp_path):
    new, old = "Photos Library.photoslibrary", "iPhoto.photolibrary"
    make(tmp_path, f"{new}/originals/0/a.heic", f"{new}/resources/derivatives/masters/0/a.jpeg")
    make(tmp_path, f"{old}/Masters/b.jpg", f"{old}/Thumbnails/b.jpg")
    assert found(tmp_path) == [f"{new}/originals/0/a.heic", f"{old}/Masters/b.jpg"]
    assert found(tmp_path / new) == ["originals/0/a.heic"]


@pytest.mark.parametrize("litter", [".DS_Store", "desktop.ini", "NOT MOUNTED", "2024/.keep"])
def test_a_mount_point_with_stray_files_is_still_away(litter, tmp_path):
    make(tmp_path, "drive/a.png")
    drive = str(tmp_path / "drive")
    anchors = walk(drive).anchors
    os.rename(drive, tmp_path / "unplugged")
    make(tmp_path / "drive", litter)
    assert walk(drive, (), anchors).offline == [drive]
    make(tmp_path / "drive", "new/b.png")
    assert walk(drive, (), anchors).offline == []


@pytest.mark.parametrize(("typed", "stored"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_pattern_matches_either_form_of_an_accent(typed, stored, tmp_path):
    make(tmp_path, "a.png", unicodedata.normalize(stored, "Café/b.png"))
    assert found(tmp_path, unicodedata.normalize(typed, "Café")) == ["a.png"]


def test_repeating_inode_numbers_hide_no_folder(tmp_path, monkeypatch):
    make(tmp_path, "a/x/1.png", "b/x/1.png", "c/2.png")
    for size, path in enumerate(tmp_path.rglob("*.png")):
        path.write_bytes(bytes(size))
    real = os.stat
    monkeypatch.setattr(os, "stat", lambda *x, **more: altered(real(*x, **more), st_ino=7))
    assert found(tmp_path) == ["a/x/1.png", "b/x/1.png", "c/2.png"]


def test_a_path_is_spelt_as_the_disk_has_it(tmp_path, monkeypatch):
    make(tmp_path, "Pictures/Trip/a.png")
    typed, stored = tmp_path / "pictures" / "TRIP", tmp_path / "Pictures" / "Trip"
    if not typed.exists():
        assert true_path(typed) == str(typed)
        monkeypatch.setattr(os.path, "exists", lambda path: True)  # As if case did not matter.
    assert true_path(typed) == str(stored)


@pytest.mark.parametrize("year", [1601, 2300])
def test_a_stamp_fits_in_64_bits(year, tmp_path):
    moment = (year - 1970) * 365 * 86400 * 10**9
    stamp = Stamp.of(altered(tmp_path.stat(), st_mtime_ns=moment, st_ctime_ns=moment))
    assert stamp.modified == stamp.changed == (2**63 - 1) * (1 if year > 1970 else -1)


def test_a_caller_may_want_other_files(tmp_path):
    make(tmp_path, "a.png", "b.mov")
    assert list(walk(str(tmp_path), wanted=lambda x: x.endswith("mov")).files) == [
        str(tmp_path / "b.mov")
    ]
