import os
import shutil
import stat

import numpy as np
import pytest
from platforms import needs_posix
from scenes import names, scene, write_scenes

from lookalike import Collection, Descriptor, InputError, each
from lookalike.indexing import reading


def counts(report):
    return report.added, report.changed, report.removed, report.described


def test_a_second_run_reads_only_what_changed(folder, indexed, monkeypatch):
    read, file_hash = [], reading.file_hash
    monkeypatch.setattr(reading, "file_hash", lambda path: read.append(path) or file_hash(path))
    assert counts(indexed.update()) == (0, 0, 0, 0) and not read
    scene(7).save(folder / "7.png")
    scene(8).save(folder / "1.png")
    (folder / "2.png").unlink()
    assert counts(indexed.update()) == (1, 1, 1, 2) and len(read) == 2


@needs_posix("time of a file's last change that programs cannot set")
def test_an_edit_that_keeps_size_and_date_is_seen(folder, indexed):
    scene(7).save(folder / "a.bmp")
    indexed.update()
    before = (folder / "a.bmp").stat()
    scene(8).save(folder / "a.bmp")
    os.utime(folder / "a.bmp", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert indexed.update().described == 1


def test_moves_copies_subfolders_and_a_renamed_root_describe_nothing(folder, indexed):
    (folder / "sub").mkdir()
    (folder / "0.png").rename(folder / "sub" / "moved.png")
    shutil.copy(folder / "1.png", folder / "sub" / "copied.png")
    assert counts(indexed.update()) == (2, 0, 1, 0)
    subfolder = Collection(folder / "sub")
    assert subfolder.profile == "classic" and len(subfolder.search(scene(9))) == 2
    assert counts(subfolder.update()) == (0, 0, 0, 0)
    renamed = Collection(folder.rename(folder.with_name("renamed")), profile="classic")
    assert counts(renamed.update()) == (7, 0, 0, 0)


def test_several_folders_form_one_collection(folder, tmp_path):
    other = write_scenes(tmp_path / "other", [7, 8])
    collection = Collection(folder, other, write_scenes(folder / "sub", [9]), profile="classic")
    assert collection.update().added == len(collection.search(scene(20))) == 9


def test_a_new_version_of_a_descriptor_recomputes_it_alone(folder, indexed):
    calls = []

    def own(name, version):
        describe = each(lambda picture: calls.append(name) or picture.rgb.mean((0, 1)))
        return Descriptor(name, "own", describe, version=version)

    Collection(folder, descriptors=[own("a", "1"), own("b", "1")]).update()
    calls.clear()
    Collection(folder, descriptors=[own("a", "1"), own("b", "2")]).update()
    assert calls == ["b"] * 6


def test_newest_go_first_and_an_interrupted_run_resumes(folder):
    for number, path in enumerate(sorted(write_scenes(folder, range(10, 50)).iterdir())):
        os.utime(path, (1e9 + number, 1e9 + number))

    def stop(done, total):
        if done >= 5:
            raise KeyboardInterrupt

    collection = Collection(folder, profile="classic")
    with pytest.raises(KeyboardInterrupt):
        collection.update(threads=1, progress=stop)
    kept = names(collection.pictures())
    assert 5 <= len(kept) < 46 and kept == sorted(os.listdir(folder), reverse=True)[: len(kept)]
    assert collection.update().described == 46 - len(kept)


def test_bad_files_are_skipped_with_a_reason_until_they_are_mended(folder, indexed):
    (folder / "empty.jpg").touch()
    (folder / "text.png").write_text("hello")
    reasons = [reason for _, reason in indexed.update().skipped]
    assert reasons == ["the file is empty", "not a picture in a known format, or damaged"]
    scene(9).save(folder / "text.png", "JPEG")
    report = indexed.update()
    assert report.added == len(report.skipped) == 1


def test_files_that_vanish_or_change_during_the_run_are_never_filed_wrongly(folder, indexed):
    write_scenes(folder, [6, 7])

    def meddle(done, total):
        if not done and (folder / "6.png").exists():
            (folder / "6.png").unlink()
            scene(8).save(folder / "7.png")

    assert len(indexed.update(progress=meddle).skipped) == 2
    assert indexed.update().skipped == []
    [first] = indexed.search(scene(8), k=1)
    assert (first.path.name, first.relation) == ("7.png", "identical")


def test_exclusions_are_remembered(folder):
    assert Collection(folder, profile="classic", exclude=["[01].png"]).update().added == 4
    assert Collection(folder).update().added == 0
    assert Collection(folder, exclude=[]).update().added == 2


def test_one_addition_appends_to_the_matrices(folder, indexed, home):
    def matrix():
        path = max(home.rglob("*.bin"), key=lambda x: x.read_bytes().startswith(before))
        return path, np.fromfile(path, np.float32).size

    before = indexed._library.view().snapshot.vectors["palette"].tobytes()
    path, size = matrix()
    write_scenes(folder, [6])
    indexed.update()
    assert matrix() == (path, size * 7 // 6)


def test_pictures_are_untouched_and_the_store_is_private(folder, home):
    def state():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}

    before, collection = state(), Collection(folder, profile="classic")
    collection.update()
    collection.duplicates()
    collection.map()
    assert state() == before
    if os.name == "posix":  # Windows keeps a user's whole data folder private.
        assert not [x for x in [home, *home.rglob("*")] if stat.S_IMODE(x.stat().st_mode) & 0o077]


def test_a_folder_that_never_was_is_an_error(folder):
    with pytest.raises(InputError, match="there is no folder"):
        Collection(folder / "typo", profile="classic").update()
    with pytest.raises(InputError, match="is a file"):
        Collection(folder / "0.png", profile="classic").update()
