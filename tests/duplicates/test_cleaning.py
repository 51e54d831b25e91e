"""Cleaning of identical files: what moves, what never does, and the way back."""

import json
import os
import pickle
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from platforms import needs_links, needs_posix

from lookalike import Collection, InputError
from lookalike.duplicates import identical

HELD = ".lookalike-held"


@pytest.fixture
def top(tmp_path, home):
    return tmp_path.resolve() / "pictures"


def write(top, *names, data=b"one picture"):
    """Each file is a second newer than the one before."""
    for age, name in enumerate(names):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(data)
        os.utime(top / name, (1e9 + age, 1e9 + age))
    return Collection(top)


def tree(top):
    files = (path for path in top.rglob("*") if path.is_file())
    return {x.relative_to(top).as_posix(): (x.read_bytes(), x.stat().st_mtime_ns) for x in files}


def moves(result, top):
    return {x.path.relative_to(top).as_posix(): x.kept.name for x in result.files}


def reasons(result):
    return {x.path.name: x.reason for x in result.left}


def test_a_plan_changes_nothing_and_restore_undoes_its_moves(top):
    write(top, "film.mp4", "old/film.mp4", data=b"a film")
    write(top, "other.jpg", data=b"two picture")
    write(top, "empty.jpg", "void.jpg", data=b"")
    photos, before = write(top, "a (1).jpg", "a.jpg", "2008/é b.jpg"), tree(top)
    plan = pickle.loads(pickle.dumps(photos.clean()))
    wanted = {"a (1).jpg": "a.jpg", "2008/é b.jpg": "a.jpg", "old/film.mp4": "film.mp4"}
    assert (moves(plan, top), plan.bytes, tree(top)) == (wanted, 28, before)
    assert json.loads(json.dumps(plan.as_dict()))["bytes"] == 28
    assert moves(plan.apply(), top) == wanted
    assert {x for x in tree(top) if not x.startswith(HELD)} == before.keys() - wanted.keys()
    assert not photos.clean().files and not photos.status()
    assert {x.held_at.read_bytes() for x in photos.held()} == {b"one picture", b"a film"}
    assert moves(photos.restore(), top) == wanted
    assert tree(top) == before and not (top / HELD).exists()


def test_only_files_that_share_a_size_are_read(top, monkeypatch):
    write(top, "alone.jpg", data=b"short")
    write(top, "late.jpg", data=bytes(100_000) + b"x")
    photos, opened = write(top, "a.jpg", "b.mov", data=bytes(100_001)), set()

    def spy(path, mode):
        opened.add(Path(path).name)
        return open(path, mode)

    monkeypatch.setattr(identical, "open", spy, raising=False)
    [group] = photos.duplicates(identical=True)
    assert [(x.path.name, x.relation) for x in group] == [("a.jpg", "best"), ("b.mov", "identical")]
    assert group.spare_bytes == 100_001 and opened == {"a.jpg", "b.mov", "late.jpg"}


def test_keep_protects_a_folder_and_prefers_its_files(top):
    photos = write(top, "a.jpg", "album/b.jpg", "album/c.jpg", "album 2/d.jpg")
    plan = photos.clean(keep=top / "album")
    assert moves(plan, top) == {"a.jpg": "b.jpg", "album 2/d.jpg": "b.jpg"}
    assert reasons(plan) == {"c.jpg": "it is protected"}
    assert set(moves(photos.clean(keep=[top / "album/c.jpg"]), top).values()) == {"c.jpg"}
    with pytest.raises(InputError, match="albun"):
        photos.clean(keep=[top / "albun"])


def test_a_kept_folder_may_lie_outside_and_nothing_outside_moves(top):
    write(top, "inbox/a.jpg", "archive/b.jpg", "archive/c.jpg", "d.jpg")
    inbox = Collection(top / "inbox")
    assert not inbox.clean().files
    assert moves(inbox.clean(keep=[top / "archive"]).apply(), top) == {"inbox/a.jpg": "b.jpg"}
    assert not inbox.clean(keep=[top]).files


def test_excluded_files_are_no_part_of_it(top):
    write(top, "a.jpg", "b.jpg", "site/c.jpg")
    Collection(top, profile="classic", exclude=["site"]).update()
    assert moves(Collection(top).clean(), top) == {"b.jpg": "a.jpg"}


def test_a_file_with_a_companion_stays_and_is_the_one_kept(top):
    photos = write(top, "bare.jpg", "raw/a.jpg", "live/b.jpg", "edited/c.jpg")
    for name in ("raw/a.CR2", "live/b.mov", "edited/c.jpg.xmp"):
        write(top, name, data=name.encode())
    plan = photos.clean()
    assert moves(plan, top) == {"bare.jpg": "a.jpg"}
    assert reasons(plan) == {
        "b.jpg": "it belongs with b.mov",
        "c.jpg": "it belongs with c.jpg.xmp",
    }


def test_another_programs_library_is_neither_cleaned_nor_relied_on(top):
    library = "Photos.photoslibrary"
    photos = write(top, f"{library}/originals/a.jpg", f"{library}/originals/b.jpg", "c.jpg")
    assert not photos.clean().files
    assert moves(photos.clean(keep=[top / library]), top) == {"c.jpg": "a.jpg"}
    [group] = photos.duplicates(identical=True)
    assert [path.name for path in group.paths] == ["a.jpg", "c.jpg"]


@needs_links
def test_links_their_targets_and_what_lies_behind_them_stay(top):
    photos = write(top, "a.jpg", "b.jpg", "c.jpg", "hard.jpg", "../outside/d.jpg")
    (top / "link.jpg").symlink_to("b.jpg")
    (top / ".wallpaper").symlink_to("c.jpg")
    (top / "elsewhere").symlink_to("../outside")
    os.link(top / "hard.jpg", top.parent / "hard.jpg")
    assert moves(photos.clean().apply(), top) == {"a.jpg": "b.jpg"}


@needs_links
def test_a_link_is_no_copy_and_no_file_to_rely_on(top):
    photos = write(top, "a.jpg", "../outside/b.jpg")
    (top / "0.jpg").symlink_to("a.jpg")
    assert not photos.duplicates(identical=True)
    (top / "0.jpg").unlink()
    (top / "0.jpg").symlink_to("../outside/b.jpg")
    assert not photos.clean().files


@needs_posix("extended attributes")
def test_tags_of_a_file_manager_are_not_lost(top):
    xattr = os if hasattr(os, "setxattr") else pytest.importorskip("xattr")

    photos = write(top, "a.jpg", "b.jpg", "c.jpg")
    try:
        xattr.setxattr(str(top / "b.jpg"), "user.xdg.tags", b"holiday")
        xattr.setxattr(str(top / "c.jpg"), "user.xdg.comment", b"Grandmother")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    plan = photos.clean()
    assert moves(plan, top) == {"a.jpg": "b.jpg"}
    assert "user.xdg.comment" in reasons(plan)["c.jpg"]


def relink(path, target):
    path.unlink()
    path.symlink_to(target)


def rewrite_in_secret(path):
    status = path.stat()
    path.write_bytes(b"one pictura")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda kept, spare: kept.unlink(), "the kept file is gone"),
        (lambda kept, spare: rewrite_in_secret(kept), "the kept file has changed"),
        (lambda kept, spare: rewrite_in_secret(spare), "it has changed"),
        (lambda kept, spare: spare.with_suffix(".xmp").touch(), "belongs with b.xmp"),
        (lambda kept, spare: (kept.unlink(), os.link(spare, kept)), "hard link"),
        pytest.param(lambda kept, spare: relink(kept, spare), "leads to it", marks=needs_links),
        pytest.param(
            lambda kept, spare: (kept.unlink(), os.mkfifo(kept)),
            "no regular file",
            marks=needs_posix("named pipes"),
        ),
    ],
)
def test_what_happened_since_the_plan_is_noticed(change, reason, top):
    write(top, "c.jpg", "d.jpg", data=b"another")
    plan = write(top, "a.jpg", "b.jpg").clean()
    change(top / "a.jpg", top / "b.jpg")
    outcome = plan.apply()
    assert moves(outcome, top) == {"d.jpg": "c.jpg"} and (top / "b.jpg").is_file()
    assert reason in reasons(outcome)["b.jpg"]


def test_two_plans_that_keep_each_others_spare_leave_one_file(top):
    photos = write(top, "a/a.jpg", "b/b.jpg")
    first, second = (photos.clean(keep=[top / name]) for name in "ab")
    assert first.apply().files and not second.apply().files and (top / "a/a.jpg").exists()


def test_a_move_that_takes_the_kept_file_along_is_undone(top, monkeypatch):
    plan, rename = write(top, "a.jpg", "b.jpg").clean(), os.rename

    def as_on_a_share_that_is_mounted_twice(source, target):
        rename(source, target)
        (top / "a.jpg").unlink(missing_ok=True)

    monkeypatch.setattr(os, "rename", as_on_a_share_that_is_mounted_twice)
    assert "put back" in reasons(plan.apply())["b.jpg"] and set(tree(top)) == {"b.jpg"}


def test_a_file_is_held_on_its_own_drive(top, monkeypatch):
    photos, stat = write(top, "a.jpg", "b.jpg", "usb/2008/c.jpg"), Path.stat

    def with_a_drive_at_usb(path, **options):
        status = stat(path, **options)
        if "usb" not in path.parts or not path.is_dir():
            return status
        return os.stat_result((*status[:2], status.st_dev + 1, *status[3:]))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", with_a_drive_at_usb)
        photos.clean().apply()
    assert [x.held_at.relative_to(top).parts[0] for x in photos.held()] == [HELD, "usb"]
    assert len(photos.restore().files) == 2 and len(tree(top)) == 3


def test_restore_overwrites_nothing(top):
    photos = write(top, "a.jpg", "b.jpg", "gone/c.jpg")
    photos.clean().apply()
    (top / "gone").rmdir()
    (top / "b.jpg").write_bytes(b"new")
    outcome = photos.restore()
    assert list(moves(outcome, top)) == ["gone/c.jpg"] and (top / "b.jpg").read_bytes() == b"new"
    assert "another file has its name" in reasons(outcome)["b.jpg"]
    (top / "b.jpg").rename(top / "new.jpg")
    assert list(moves(photos.restore(), top)) == ["b.jpg"]


def test_restore_needs_no_store_no_journal_and_not_the_old_path(top):
    photos, before = write(top, "a.jpg", "x/b.jpg", "y/c.jpg"), tree(top)
    photos.clean().apply()
    photos.forget()
    moved = Path(shutil.move(top, top.with_name("remounted")))
    assert moves(Collection(moved / "x").restore(), moved) == {"x/b.jpg": "a.jpg"}
    next(moved.glob(f"{HELD}/*/journal.json")).write_text('{"y/c.jp')
    assert "journal" in reasons(Collection(moved).clean(empty=True))["c.jpg"]
    Collection(moved.parent).restore()
    assert tree(moved) == before


def test_a_part_of_a_plan_is_a_run_that_can_be_undone_alone(top):
    photos = write(top, "a.jpg", "b.jpg", "c.jpg")
    plan = photos.clean()
    first, _ = (replace(plan, files=(file,)).apply() for file in plan.files)
    assert list(moves(photos.restore(first.run), top)) == ["b.jpg"]
    assert [file.path.name for file in photos.held()] == ["c.jpg"]


@pytest.mark.skipif(sys.platform != "linux", reason="only here can a test have a trash of its own")
class TestEmptying:
    @pytest.fixture
    def empty(self, run, top):
        env = {"HOME": str(top.parent), "XDG_DATA_HOME": str(top.parent / "data")}
        return lambda *options, **more: run("clean", top, "--empty", *options, env=env, **more)

    def test_held_files_go_to_the_trash_only_while_their_kept_file_is_there(self, empty, top):
        write(top, "c.jpg", "d.jpg", data=b"another")
        write(top, "a.jpg", "b.jpg").clean().apply()
        write(top, "album/e.jpg").clean(keep=[top / "album"]).apply()  # This moves a.jpg too.
        (top / "c.jpg").write_bytes(b"edited!")
        before = tree(top)
        assert "2 files (22 bytes) would go" in empty().stderr and tree(top) == before
        assert "the kept file has changed" in empty("--apply").stdout
        assert set(tree(top.parent / "data/Trash/files")) == {"a.jpg", "b.jpg"}
        assert list(moves(Collection(top).restore(), top)) == ["d.jpg"]

    def test_a_drive_without_a_trash_is_refused(self, top, monkeypatch):
        import send2trash

        def refuse(path):
            raise send2trash.TrashPermissionError(path)

        monkeypatch.setattr(send2trash, "send2trash", refuse)
        photos = write(top, "a.jpg", "b.jpg")
        photos.clean().apply()
        with pytest.raises(InputError, match="no trash"):
            photos.clean(empty=True).apply()
        assert len(photos.restore().files) == 1
