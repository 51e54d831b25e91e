import os
import shutil

import pytest
from lengths import Lengths
from scenes import names, scene, write_scenes

from lookalike import Collection, InputError
from lookalike.indexing import schedule


@pytest.fixture(autouse=True)
def lengths(monkeypatch):
    """Make `Lengths` the only later pass, and give what it has saved."""
    monkeypatch.setattr(schedule, "PASSES", [Lengths])
    monkeypatch.setattr(Lengths, "saved", {})
    return Lengths.saved


def classic(folder, **options):
    return Collection(folder, profile="classic", **options)


def test_pictures_are_searchable_before_the_next_pass_starts(folder, lengths):
    collection, events = classic(folder), []

    def on_pass(name):
        events.append((name, len(collection.search(scene(9))) if events else 0))

    report = collection.update(on_pass=on_pass, progress=lambda *counts: events.append(counts))
    starts = [(event, events[i + 1]) for i, event in enumerate(events) if isinstance(event[0], str)]
    assert starts == [(("pictures", 0), (0, 6)), (("lengths", 6), (0, 6))]
    assert events[-1] == (6, 6) and report.left == {}
    assert sorted(lengths.values()) == sorted(path.stat().st_size for path in folder.iterdir())


def test_what_a_search_leaves_undone_is_counted_and_finished_later(folder):
    scene(7).save(folder / "7.late", "PNG")
    collection = classic(folder)
    report = collection.update(passes=["pictures"])
    assert (report.added, report.left, report.skipped) == (6, {"lengths": 7}, [])
    [before] = collection.status()
    collection.update(passes=["pictures"])
    assert collection.status() == [before] and before.left == {"lengths": 7}
    report = collection.update()
    assert (report.added, report.left) == (1, {})
    assert names(collection.search(scene(7), k=1)) == ["7.late"]


def test_an_interrupted_pass_resumes(folder, lengths):
    write_scenes(folder, range(6, 30), (60, 40))
    collection = classic(folder)
    collection.update(passes=[])

    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        collection.update(threads=1, progress=stop)
    left, totals = 30 - len(lengths), set()
    assert 0 < left < 30 and collection.status()[0].left == {"lengths": left}
    collection.update(progress=lambda done, total: totals.add(total))
    assert totals == {left} and len(lengths) == 30


def test_skipping_erases_and_is_remembered_until_it_is_reset(folder, lengths):
    scene(7).save(folder / "7.late", "PNG")
    classic(folder).update()
    assert classic(folder, skip="lengths").update().removed == 1 and not lengths
    assert Collection(folder).update().left == {} and not lengths
    assert Collection(folder).status()[0].skip == ["lengths"]
    assert Collection(folder, skip="").update().added == 1 and len(lengths) == 7


def test_a_subfolder_may_skip_what_its_parent_does(folder, lengths):
    write_scenes(folder / "private", [7, 8])
    classic(folder).update(passes=[])
    Collection(folder / "private", skip=["lengths"]).update()
    assert Collection(folder).status()[0].left == {"lengths": 6}
    assert Collection(folder).update().left == {} and len(lengths) == 6


def test_a_failure_is_named_once_and_costs_only_its_file(folder, lengths):
    scene(7).save(folder / "7.bmp")
    collection = classic(folder)
    assert collection.update().skipped == [(str(folder / "7.bmp"), "lengths: it is a bitmap")]
    assert collection.update().skipped == [] and len(collection) == len(lengths) == 7


def test_an_unforeseen_error_names_its_file_and_waits_for_the_next_run(folder, monkeypatch):
    collection = classic(folder)
    with monkeypatch.context() as patch:
        patch.setattr(Lengths, "work", staticmethod(lambda path, _: 1 // int(path[-5])))
        report = collection.update()
    [(path, reason)] = report.skipped
    assert path.endswith("0.png") and "by zero" in reason and report.left == {"lengths": 1}
    assert collection.update().left == {}


def test_files_that_are_away_or_have_changed_wait(folder, lengths):
    collection = classic(folder)
    collection.update(passes=[])
    os.rename(folder, away := folder.with_name("away"))
    assert collection.update().left == {"lengths": 6}
    os.rename(away, folder)
    report = collection.update(on_pass=lambda name: shutil.copy(folder / "1.png", folder / "0.png"))
    assert report.left == {"lengths": 1} and len(lengths) == 5


@pytest.mark.parametrize("skip", ["pictures", ["length"], 3, [None]])
def test_an_unknown_pass_is_refused(skip, folder):
    with pytest.raises(InputError, match="choose from lengths"):
        classic(folder, skip=skip)
