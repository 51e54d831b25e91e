import gc
import shutil
from itertools import combinations

import pytest
from scenes import names, scene, write_scenes

from lookalike import Collection, indexed_folders


@pytest.fixture
def trip(folder):
    """A subfolder of an indexed folder."""
    trip = write_scenes(folder / "trip", [10, 11])
    Collection(folder, profile="classic").update()
    return trip


def test_a_subfolder_is_a_view_of_its_parents_index(folder, trip):
    view = Collection(trip)
    assert (view.profile, len(view)) == ("classic", 2)
    assert names(view.search(scene(0))) != [] and "0.png" not in names(view.search(scene(0)))
    write_scenes(trip, [12])
    (trip / "10.png").unlink()
    Collection(folder).update()
    assert sorted(names(view.pictures())) == ["11.png", "12.png"]
    assert [status.folder for status in indexed_folders()] == [str(folder)]


def test_updating_a_subfolder_updates_that_part_of_its_parent(folder, trip):
    write_scenes(trip, [12])
    write_scenes(folder, [20])
    assert Collection(trip).update().added == 1
    assert len(Collection(folder)) == 9
    assert len(indexed_folders()) == 1


def test_a_subfolder_follows_its_parents_profile_unless_given_one(folder, trip, model):
    Collection(trip).update()
    Collection(folder, profile="fast").update()
    assert Collection(trip).profile == "fast"
    Collection(trip, profile="classic").update()
    assert (Collection(trip).profile, Collection(folder).profile) == ("classic", "fast")


@pytest.mark.parametrize("stand_in", [False, True], ids=["missing", "an empty mount point"])
def test_searching_an_unmounted_subfolder_removes_nothing(folder, trip, stand_in):
    away = shutil.move(trip, folder.with_name("away"))
    if stand_in:
        trip.mkdir()
    assert Collection(trip).update().removed == 0
    if stand_in:
        trip.rmdir()
    else:
        assert [hit.offline for hit in Collection(trip).search(scene(10))] == [True, True]
    shutil.move(away, trip)
    assert len(Collection(folder).pictures()) == 8


def test_a_parent_takes_over_a_subfolder_that_was_indexed_first(folder):
    trip = write_scenes(folder / "trip", [10, 11])
    Collection(trip, profile="classic").update()
    report = Collection(folder, profile="classic").update()
    assert (report.added, report.described) == (6, 6)
    assert [status.pictures for status in indexed_folders()] == [8]


def test_combinations_of_folders_do_not_pile_up(tmp_path, home):
    def derived_bytes():
        return sum(path.stat().st_size for path in home.glob("derived/*/*"))

    folders = [write_scenes(tmp_path / str(x), [2 * x, 2 * x + 1], (80, 60)) for x in range(5)]
    for folder in folders:
        Collection(folder, profile="classic").update()
    alone = derived_bytes()
    for count in (2, 3, 4):
        for some in combinations(folders, count):
            assert len(Collection(*some).pictures()) == 2 * count
            gc.collect()  # Windows deletes no file that is still mapped.
    assert alone < derived_bytes() <= 3 * alone
    assert len(Collection(*folders[:2]).search(scene(0))) == 4
