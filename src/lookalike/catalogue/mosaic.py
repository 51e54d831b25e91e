"""A collection laid out on a self-organising map."""

from dataclasses import dataclass

import numpy as np

from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.view import View
from lookalike.ranking.maps import map_of
from lookalike.ranking.query import Example
from lookalike.ranking.som import MapOptions
from lookalike.records import Record
from lookalike.store.files import File

_CONSIDERED = 24


@dataclass(frozen=True)
class Cell(Record):
    """A cell of the map that holds pictures.

    Attributes:
        row, column: Its place, from zero.
        count: How many files it holds.
        picture: The one that lies nearest to the cell's own weights.
    """

    row: int
    column: int
    count: int
    picture: PictureFile


@dataclass(frozen=True)
class Mosaic(Record):
    """A collection on a self-organising map.

    Attributes:
        size: Cells along a side.
        cells: Those that hold pictures.
        marked: The (row, column) of the example's cell, if there was one.
    """

    size: int
    cells: list[Cell]
    marked: tuple[int, int] | None = None


def make_mosaic(view: View, options: MapOptions, example: Example | None) -> Mosaic:
    """The map's filled cells, with that of `example` marked."""
    snapshot, cells = view.snapshot, []
    if not len(snapshot.live):
        return Mosaic(0, [])
    som = map_of(snapshot, options)
    for number, count, typical in view.cached(_cells, options):
        if shown := next((file for each in typical for file in view.present([each])), None):
            cells.append(Cell(*divmod(number, som.size), count, PictureFile.of(shown)))
    if example is None:
        return Mosaic(som.size, cells)
    [[row, column]] = som.place({name: example.vectors[name][None] for name in som.by}).tolist()
    return Mosaic(som.size, cells, (row, column))


def _cells(view: View, options: MapOptions) -> list[tuple[int, int, list[File]]]:
    """Each filled cell's number, its count, and some of its files, the most typical first."""
    (files, rows), snapshot, cells = view.listing, view.snapshot, []
    som = map_of(snapshot, options)
    numbers = som.cells[rows] @ np.array([som.size, 1])
    order = np.lexsort((snapshot.order[rows], numbers))
    for members in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        some, number = members[:_CONSIDERED], int(numbers[members[0]])
        vectors = som.joined({name: snapshot.vectors[name][rows[some]] for name in som.by})
        distances = np.square(vectors - som.weights[divmod(number, som.size)]).sum(1)
        cells.append((number, len(members), [files[i] for i in some[distances.argsort()]]))
    return cells


def files_in_cell(view: View, options: MapOptions, cell: tuple[int, int]) -> list[File]:
    """The files in the cell (row, column)."""
    files, rows = view.listing
    if not files:
        return []
    inside = (map_of(view.snapshot, options).cells[rows] == cell).all(1)
    return [files[i] for i in np.flatnonzero(inside)]
