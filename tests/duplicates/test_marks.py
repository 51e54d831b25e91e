import shutil

import pytest
from scenes import names, scene, tagged

from lookalike import Collection, InputError


def groups(collection):
    collection.update()
    return sorted(sorted(names(group)) for group in collection.duplicates())


def marks(collection):
    return [(sorted(names(x.files)), sorted(names(x.apart_from))) for x in collection.marked()]


def test_a_mark_is_remembered_listed_and_taken_back(folder, indexed):
    scene(0).save(folder / "0.jpg")
    shutil.copy(folder / "1.png", folder / "again.png")
    scene(2).save(folder / "2.bmp")
    indexed.update()
    found = indexed.duplicates()
    for left, group in zip((2, 1, 0), found, strict=True):
        indexed.mark_distinct(group.members)
        assert len(Collection(folder).duplicates()) == left
    assert marks(indexed) == [(sorted(names(group)), []) for group in found]
    indexed.mark_distinct(found[0].members, False)
    assert indexed.unmark([group.best.path for group in found]) == 2
    assert indexed.duplicates() == found and indexed.marked() == []


@pytest.mark.parametrize("name", ["0.png", "again.png", "a.jpg"])
def test_one_member_can_be_taken_out(name, folder, indexed):
    shutil.copy(folder / "0.png", folder / "again.png")
    scene(0).save(folder / "a.jpg")
    scene(0, (200, 150)).save(folder / "b.jpg")
    [whole] = groups(indexed)
    indexed.mark_distinct(folder / name)
    rest = [x for x in whole if x != name]
    assert groups(indexed) == [rest] and marks(indexed) == [([name], rest)]
    with pytest.raises(InputError, match="in no group"):
        indexed.mark_distinct(folder / "3.png")


def test_a_mark_outlasts_a_move_and_new_tags(folder, indexed):
    scene(0).save(folder / "0.jpg")
    indexed.update()
    indexed.mark_distinct([folder / "0.png", folder / "0.jpg"])
    (folder / "0.jpg").unlink()
    (folder / "moved").mkdir()
    scene(0).save(folder / "moved" / "0.jpg", exif=tagged(caption="Summer"))
    assert groups(indexed) == [] and marks(indexed) == [(["0.jpg", "0.png"], [])]


def test_a_mark_hides_no_new_exact_copy(folder, indexed):
    scene(0).save(folder / "0.jpg")
    shutil.copy(folder / "1.png", folder / "wanted.png")
    indexed.update()
    for group in indexed.duplicates():
        indexed.mark_distinct(group.members)
    (folder / "wanted.png").rename(folder / "renamed.png")
    assert groups(indexed) == []
    (folder / "renamed.png").rename(folder / "wanted.png")
    shutil.copy(folder / "0.jpg", folder / "new.jpg")
    shutil.copy(folder / "1.png", folder / "new.png")
    assert groups(indexed) == [["0.jpg", "new.jpg"], ["1.png", "new.png"]]


def test_forgetting_a_folder_erases_its_marks(folder, indexed):
    shutil.copy(folder / "1.png", folder / "again.png")
    indexed.mark_distinct([folder / "1.png", folder / "again.png"])
    indexed.forget()
    assert groups(Collection(folder, profile="classic")) == [["1.png", "again.png"]]
