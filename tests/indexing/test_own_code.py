"""A user's descriptor or encoder while a folder is indexed."""

import os

import numpy as np
import pytest
from scenes import names, scene, write_scenes

from lookalike import Collection, Descriptor, Encoder, ModelError


def means(pictures):
    return np.array([picture.rgb.mean((0, 1)) for picture in pictures])


def with_own(kind, folder, function):
    if kind == "encoder":
        return Collection(folder, model=Encoder("own", "1", function))
    return Collection(folder, profile="classic", descriptors=[Descriptor("own", "own", function)])


@pytest.mark.parametrize("kind", ["descriptor", "encoder"])
def test_it_gets_real_batches_in_the_calling_process(kind, folder):
    write_scenes(folder, range(6, 30), (60, 40))
    calls = []
    with_own(kind, folder, lambda x: calls.append((len(x), os.getpid())) or means(x)).update()
    assert sorted(calls) == [(size, os.getpid()) for size in (6, 12, 12)]


@pytest.mark.parametrize("kind", ["descriptor", "encoder"])
@pytest.mark.parametrize(("fault", "reason"), [(lambda: np.nan, "NaN"), (lambda: 1 / 0, "by zero")])
def test_a_fault_skips_that_file_and_names_it_until_it_is_mended(kind, fault, reason, folder):
    scene(7, (50, 50)).save(folder / "square.png")

    def faulty(pictures):
        return means(pictures) * [[fault() if x.size == (50, 50) else 1] for x in pictures]

    collection = with_own(kind, folder, faulty)
    report = collection.update()
    [(path, why)] = report.skipped
    assert report.added == 6 and path == str(folder / "square.png") and reason in why
    assert len(collection.search(scene(9))) == 6
    before = collection.status()
    assert collection.update().skipped == report.skipped and collection.status() == before
    assert "square.png" in names(Collection(folder, profile="classic").search(scene(9)))
    mended = with_own(kind, folder, means)
    assert mended.update().described == 1 and len(mended.search(scene(9))) == 7


def test_a_model_that_cannot_run_ends_the_update_and_blames_no_file(folder):
    def missing(pictures):
        raise ModelError("no model")

    with pytest.raises(ModelError):
        with_own("encoder", folder, missing).update()
    assert with_own("encoder", folder, means).update().added == 6
