import numpy as np
from scenes import write_scenes

from lookalike import Collection
from lookalike.ranking.maps import map_of
from lookalike.ranking.som import MapOptions


def test_every_picture_lies_in_one_cell_and_an_example_marks_its_own(classic, samples):
    example = samples / "fish" / "fish-1.png"
    mosaic = classic.map(["shape"], 4, example)
    cells = [classic.cell(cell.row, cell.column, ["shape"], 4) for cell in mosaic.cells]
    assert [cell.count for cell in mosaic.cells] == list(map(len, cells))
    assert len({file.path for files in cells for file in files}) == 56
    assert example in [file.path for file in classic.cell(*mosaic.marked, ["shape"], 4)]


def test_new_pictures_are_placed_until_enough_has_changed_to_retrain(folder):
    def som_with(count):
        collection = Collection(write_scenes(folder, range(count)), profile="classic")
        collection.update()
        with collection._library.ranking() as view:
            return map_of(view.snapshot, MapOptions(size=4))

    first, placed, retrained = som_with(20), som_with(22), som_with(30)
    assert np.array_equal(first.weights, placed.weights) and len(placed.cells) == 22
    assert not np.array_equal(first.weights, retrained.weights)
