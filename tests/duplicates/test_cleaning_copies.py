"""Cleaning of copies that are only worse, and of members that the user has chosen."""

import shutil

import pytest
from PIL import Image
from PIL.ExifTags import Base
from scenes import scene

from lookalike import Collection

SIZE = (640, 480)


@pytest.fixture
def top(tmp_path, home):
    top = tmp_path.resolve() / "pictures"
    (top / "mail").mkdir(parents=True)
    original, tags = scene(1, SIZE), Image.Exif()
    tags[Base.ImageDescription] = "Grandmother, 1962"
    original.save(top / "original.jpg", quality=95)
    original.resize((320, 240), Image.LANCZOS).save(top / "mail/small.jpg", quality=80)
    shutil.copy(top / "mail/small.jpg", top / "mail/small again.jpg")
    original.resize((400, 300), Image.LANCZOS).save(top / "titled.jpg", quality=80, exif=tags)
    original.crop((60, 40, 560, 420)).save(top / "crop.jpg", quality=95)
    scene(2, SIZE).save(top / "other.jpg")
    return top


def indexed(*folders):
    collection = Collection(*folders, profile="classic")
    collection.update()
    return collection


def moves(result):
    return {file.path.name: file.kept.name for file in result.files}


def reasons(result):
    return {file.path.name: file.reason for file in result.left}


def test_only_copies_that_are_just_worse_and_say_nothing_more_are_taken(top):
    photos = indexed(top)
    assert moves(photos.clean()) == {"small again.jpg": "small.jpg"}
    outcome = photos.clean(copies=True).apply()
    assert moves(outcome) == {"small.jpg": "original.jpg", "small again.jpg": "original.jpg"}
    assert "ImageDescription" in reasons(outcome)["titled.jpg"]
    assert "not just worse" in reasons(outcome)["crop.jpg"]
    assert len(photos.restore().files) == 2


def test_keeping_a_worse_copy_does_not_make_the_original_spare(top):
    assert not indexed(top).clean(copies=True, keep=[top / "mail"]).files


def test_the_better_file_may_lie_in_a_kept_folder_outside(top):
    shutil.move(top / "mail", top.parent)
    indexed(top)
    plan = indexed(top.parent / "mail").clean(copies=True, keep=[top])
    assert moves(plan) == {"small.jpg": "original.jpg", "small again.jpg": "original.jpg"}


def test_a_file_that_was_replaced_since_indexing_is_not_relied_on(top):
    photos = indexed(top)
    scene(3, SIZE).save(top / "original.jpg")
    assert "original.jpg" not in moves(photos.clean(copies=True).apply()).values()


def test_marked_files_are_not_spare(top):
    photos = indexed(top)
    photos.mark_distinct([top / "original.jpg", *(top / "mail").iterdir(), top / "titled.jpg"])
    assert not photos.clean().files and not photos.clean(copies=True).files


def test_the_users_choice_overrules_ours_but_not_the_safeguards(top):
    photos = indexed(top)
    files = {file.path.stem: file for file in photos.pictures()}
    chosen = [[files[x] for x in ("crop", "original", "titled")], [files["small"], files["crop"]]]
    plan = photos.clean(chosen=[*chosen, [files["original"], files["other"]]])
    assert moves(plan) == {"original.jpg": "crop.jpg"} and list(reasons(plan)) == ["titled.jpg"]
    assert moves(plan.apply()) == moves(plan)
