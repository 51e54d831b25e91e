"""The dates, places, cameras, formats and subfolders that a collection holds."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from lookalike.catalogue.places import place_of_code
from lookalike.catalogue.selection import seconds_of_file
from lookalike.pictures.walk import is_within
from lookalike.records import Record
from lookalike.store.files import File


@dataclass(frozen=True)
class Facets(Record):
    """How many files have each value. Every key can be given back to a `Filter`.

    Attributes:
        months: Such as `2008-10`, newest first, and so in the order of `Collection.pictures`.
        places: Such as `Florence, Tuscany, Italy`. These and the rest have the commonest first.
        regions: Such as `Tuscany, Italy`.
        countries: By their English names.
        cameras: By maker and model.
        formats: In lower case.
        folders: Subfolders at any depth, such as `2008/Italy`, in order of path.
    """

    months: dict[str, int]
    places: dict[str, int]
    regions: dict[str, int]
    countries: dict[str, int]
    cameras: dict[str, int]
    formats: dict[str, int]
    folders: dict[str, int]


def facets_of(files: Sequence[File], roots: Sequence[str]) -> Facets:
    """Count the values of some files, which lie in the folders `roots`."""
    dates = np.array([seconds_of_file(file) for file in files], "datetime64[s]")
    months, counts = np.unique(dates.astype("datetime64[M]"), return_counts=True)
    places = [place for file in files if (place := place_of_code(file.place))]
    return Facets(
        months=dict(zip(map(str, months[::-1]), counts[::-1].tolist(), strict=True)),
        places=_counted(map(str, places)),
        regions=_counted(place.region and f"{place.region}, {place.country}" for place in places),
        countries=_counted(place.country for place in places),
        cameras=_counted(file.facts.camera for file in files),
        formats=_counted(file.format for file in files),
        folders=_subfolders(files, roots),
    )


def _subfolders(files: Sequence[File], roots: Sequence[str]) -> dict[str, int]:
    counts = Counter[tuple[str, ...]]()
    for folder, count in Counter(file.path.rpartition(os.sep)[0] for file in files).items():
        for root in (x for x in roots if is_within(folder, x)):
            parts = PurePath(folder).relative_to(root).parts
            counts.update({parts[:depth]: count for depth in range(1, len(parts) + 1)})
    return {"/".join(parts): counts[parts] for parts in sorted(counts)}


def _counted(values: Iterable[str | None]) -> dict[str, int]:
    return dict(Counter(filter(None, values)).most_common())
