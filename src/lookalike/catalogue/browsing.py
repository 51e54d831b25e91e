"""Reach a collection's pictures without a query."""

from itertools import islice

import numpy as np

from lookalike.arrays import Array
from lookalike.catalogue.files import PictureFile, present
from lookalike.catalogue.filters import Filter
from lookalike.catalogue.library import Library
from lookalike.catalogue.view import View
from lookalike.indexing.describing import PREVIEW
from lookalike.store.files import Files
from lookalike.store.results import Results


def page(library: Library, where: Filter, start: int, count: int | None) -> list[PictureFile]:
    view = library.view()
    newest = view.snapshot.remember(
        "newest", lambda: sorted(view.listing[0], key=lambda file: -file.modified)
    )
    files = (
        f for record in filter(where.test(library.roots), newest) for f in view.present([record])
    )
    return list(islice(files, start, None if count is None else start + count))


def find(library: Library, id: str) -> PictureFile:
    content = id.partition("-")[0]
    if content.isdecimal() and len(content) < 19:
        records = Files(library.database).holding(library.folders(), [int(content)])
        for file in present(records, library.folders()):
            if file.id == id:
                return file
    raise KeyError(id)


def preview(library: Library, file: PictureFile) -> bytes:
    return Results(library.database).values(PREVIEW, [file.record.content])[file.record.content]


def export(view: View) -> dict[str, Array]:
    files, rows = view.listing
    vectors = {name: matrix[rows] for name, matrix in view.snapshot.vectors.items()}
    return {"paths": np.array([file.path for file in files], str), **vectors}
