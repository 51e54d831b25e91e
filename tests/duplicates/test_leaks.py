import os
import shutil

import pytest
from edits import edited
from PIL import ImageOps
from platforms import needs_links
from samples import drawn, fish
from scenes import names, scene, write_scenes

from lookalike import Collection, InputError


def test_against_reports_only_what_both_folders_hold(folder, indexed, tmp_path):
    scene(0).save(folder / "within.jpg")
    drawn(fish, 0).save(folder / "fish.png")
    tests = write_scenes(tmp_path / "tests", [2, 20])
    (tests / "crop.jpg").write_bytes(edited(folder / "3.png", "stretched crop", 0))
    ImageOps.mirror(drawn(fish, 0)).save(tests / "mirrored.png")
    indexed.update()
    Collection(tests, profile="classic").update()
    groups = indexed.duplicates(tests)
    assert sorted(sorted(names(group)) for group in groups) == [
        ["2.png", "2.png"],
        ["3.png", "crop.jpg"],
        ["fish.png", "mirrored.png"],
    ]
    for first, second in groups:
        assert (first.match, second.match) == (second.path, first.path)
        assert 0.5 <= first.score == second.score <= 1


def test_either_folder_may_lie_inside_the_other(folder, indexed):
    (old := folder / "old").mkdir()
    shutil.copy(folder / "0.png", old / "a.png")
    shutil.copy(folder / "1.png", folder / "within.png")
    indexed.update()
    for ours, theirs in ((folder, old), (old, folder)):
        assert list(map(names, Collection(ours).duplicates(theirs))) == [["0.png", "a.png"]]
    with pytest.raises(InputError, match="on both sides"):
        indexed.duplicates(folder)


@needs_links
def test_a_link_is_a_leak_and_frees_no_space(folder, indexed, tmp_path):
    (tests := tmp_path / "tests").mkdir()
    os.link(folder / "0.png", tests / "hard.png")
    (tests / "soft.png").symlink_to(folder / "1.png")
    Collection(tests, profile="classic").update()
    groups = indexed.duplicates(tests)
    assert sorted(sorted(names(x)) for x in groups) == [
        ["0.png", "hard.png"],
        ["1.png", "soft.png"],
    ]
    assert [(x.members[1].is_link, x.spare_bytes) for x in groups] == [(True, 0)] * 2
