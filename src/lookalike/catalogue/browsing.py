"""Reach a collection's pictures without a query."""

import numpy as np

from lookalike.arrays import Array
from lookalike.catalogue.files import PictureFile, id_of, present
from lookalike.catalogue.filters import Filter
from lookalike.catalogue.library import Library
from lookalike.catalogue.selection import Selection, seconds_of_file, select
from lookalike.catalogue.view import View
from lookalike.store.files import File, Files

_MOST_DIGITS = 18
"""Of a content's id. SQLite's integers end just past it."""


def page(view: View, where: Filter, start: int, count: int | None) -> list[PictureFile]:
    """`count` of the files that `newest_first` gives, from number `start`, less deleted ones."""
    files = newest_first(view, where)[start : None if count is None else start + count]
    return [*map(PictureFile.of, view.present(files))]


def newest_first(view: View, where: Filter) -> list[File]:
    """The files that pass a filter, by their date. No file is looked at."""
    return view.cached(_passing, select(view, where)) if where else view.cached(_by_date)


def _by_date(view: View) -> list[File]:
    return sorted(view.listing[0], key=lambda file: (-seconds_of_file(file), -file.modified))


def _passing(view: View, selection: Selection) -> list[File]:
    return selection.passing(view.cached(_by_date))


def find(library: Library, id: str) -> PictureFile:
    """The file with this id.

    Raises:
        KeyError: If the collection holds none.
    """
    content, scopes = id.partition("-")[0], library.scopes()
    if content.isdecimal() and len(content) <= _MOST_DIGITS:
        holders = Files(library.database).holding(scopes, [int(content)])
        for file in present((file for file in holders if id_of(file) == id), scopes):
            return PictureFile.of(file)
    raise KeyError(id)


def export(view: View) -> dict[str, Array]:
    """`paths`, and for each descriptor a matrix with one row for each path."""
    files, rows = view.listing
    vectors = {name: matrix[rows] for name, matrix in view.snapshot.vectors.items()}
    return {"paths": np.array([file.path for file in files], str), **vectors}
