"""Encoders and descriptors from outside the package."""

import shutil

import cv2
import numpy as np
import pytest
from PIL import ImageColor
from scenes import names, scene, write_scenes
from scipy.spatial.distance import cdist

from lookalike import Collection, Descriptor, Encoder, InputError, ModelError, cosine
from lookalike.derived import compressed


def tiny(pictures):
    """Not of length one, and longer for a brighter picture."""
    return np.array(
        [cv2.resize(x.rgb, (4, 4), interpolation=cv2.INTER_AREA).ravel() for x in pictures]
    )


def named_colours(texts):
    return np.array([np.tile(ImageColor.getrgb(text), 16) for text in texts])


TINY = Encoder("tiny", "1", tiny, named_colours)
MIRRORED = Encoder("mirrored", "1", lambda pictures: -1.0 * tiny(pictures)[:, ::-1] + 300)


def nearest_by_cosine(collection, name, example):
    exported = collection.export()
    [distances] = cdist([example], exported[name], "cosine")
    return [exported["paths"][row] for row in distances.argsort()]


def test_auto_ranks_on_an_encoder_from_outside(folder):
    for colour in ("red", "blue"):
        image = scene(0)
        image.paste(colour, (0, 0, 320, 200))
        image.save(folder / f"{colour}.png")
    collection = Collection(folder, model=TINY)
    collection.update()
    assert (collection.model, collection.status()[0].model) == ("tiny", "tiny")
    assert collection.export()["meaning"].shape == (8, 48)
    example = scene(30)
    example.paste("#0010e0", (0, 20, 320, 240))
    [hit] = collection.search(example, k=1)
    assert hit.path.name == "blue.png"
    assert hit.evidence["meaning"]["weight"] > 0.3
    assert names(collection.search(text="red", k=1)) == ["red.png"]


def test_a_folder_keeps_its_encoder_until_another_is_named(folder):
    Collection(folder, model=TINY).update()
    with pytest.raises(ModelError, match="'tiny', which is not at hand"):
        Collection(folder).update()
    assert len(Collection(folder)) == 6
    other = Collection(folder, model=MIRRORED)
    assert other.update().described == 6
    assert other.status()[0].model == "mirrored"
    with pytest.raises(InputError, match="knows no words"):
        other.search(text="red")
    assert Collection(folder, model=TINY).update().described == 0


def test_folders_used_together_share_the_first_ones_encoder(folder, model, caplog):
    other = write_scenes(folder.with_name("a-second"), [10, 11])
    Collection(folder, profile="fast").update()
    Collection(other, model=TINY).update()
    both = Collection(folder, other)
    assert (both.profile, both.model) == ("fast", model.id)
    with pytest.raises(InputError, match="a-second is not indexed with"):
        both.search(scene(10))
    assert both.update().described == 2
    assert "a-second keeps the profile best of tiny" in caplog.text
    assert names(both.search(scene(10), k=1)) == ["10.png"]
    assert [status.model for status in both.status()] == ["tiny", model.id]
    assert Collection(other, model=TINY).update().described == 0


def test_an_offline_folder_that_lacks_the_encoder_is_named(folder):
    other = write_scenes(folder.with_name("drive"), [10, 11])
    Collection(other, profile="classic").update()
    shutil.rmtree(other)
    both = Collection(folder, other, model=TINY)
    both.update()
    with pytest.raises(InputError, match=r"drive is not indexed with .* tiny; it is offline"):
        both.search(scene(10))
    assert len(Collection(other).search(scene(10))) == 2


@pytest.mark.parametrize("distance", ["cosine", cosine])
def test_cosine_ignores_the_length_of_vectors(folder, distance):
    own = Descriptor("tiny", "tiny", tiny, distance)
    collection = Collection(folder, profile="classic", descriptors=[own])
    collection.update()
    example = np.asarray(scene(20))
    hits = collection.search(example, by="tiny")
    vector = cv2.resize(example, (4, 4), interpolation=cv2.INTER_AREA).ravel()
    assert [str(hit.path) for hit in hits] == nearest_by_cosine(collection, "tiny", vector)


@pytest.mark.parametrize("distance", ["cosine", "euclidean"])
@pytest.mark.parametrize("compress", [False, True])
def test_a_descriptor_can_be_the_base_of_the_graph(samples, home, monkeypatch, distance, compress):
    if compress:
        monkeypatch.setattr(compressed, "LEAST_ROWS", 20)
        monkeypatch.setattr(compressed, "MAX_TAIL", 5)
    own = Descriptor("tiny", "tiny", tiny, distance, automatic=False)
    collection = Collection(samples, profile="classic", descriptors=[own], base="tiny")
    collection.update()
    view = collection._library.view()
    assert bool(view.snapshot.index) == compress
    vectors = view.snapshot.vectors["tiny"]
    assert (
        view.neighbours(0)[:3] == cdist(vectors[:1], vectors, distance)[0].argsort()[1:4].tolist()
    )
    [hit] = collection.search(samples / "town" / "town-0.png", k=1)
    assert hit.evidence["tiny"]["weight"] > 0.3


def test_a_change_of_precision_describes_again(folder):
    for half_precision in (False, True):
        own = Descriptor("tiny", "tiny", tiny, half_precision=half_precision)
        collection = Collection(folder, profile="classic", descriptors=[own])
        assert collection.update().described == 6
        assert collection.export()["tiny"].shape == (6, 48)
