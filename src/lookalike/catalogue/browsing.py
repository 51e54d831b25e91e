"""Reach a collection's pictures without a query."""

from itertools import islice

import numpy as np

from lookalike.arrays import Array
from lookalike.catalogue.files import PictureFile, id_of, present
from lookalike.catalogue.filters import Filter
from lookalike.catalogue.library import Library
from lookalike.catalogue.view import View
from lookalike.store.files import File, Files

_MOST_DIGITS = 18
"""Of a content's id. SQLite's integers end just past it."""


def page(library: Library, where: Filter, start: int, count: int | None) -> list[PictureFile]:
    """The files that pass a filter, newest first: `count` of them, from number `start`."""
    view = library.view()
    passing = filter(where.test(library.roots), view.cached(_newest_first))
    files = (file for record in passing for file in view.present([record]))
    return [*map(PictureFile.of, islice(files, start, None if count is None else start + count))]


def _newest_first(view: View) -> list[File]:
    return sorted(view.listing[0], key=lambda file: -file.modified)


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
