"""The dates, places, cameras and formats that a collection holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lookalike.catalogue.places import place_of_code
from lookalike.catalogue.selection import seconds_of_file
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
    """

    months: dict[str, int]
    places: dict[str, int]
    regions: dict[str, int]
    countries: dict[str, int]
    cameras: dict[str, int]
    formats: dict[str, int]


def facets_of(files: Sequence[File]) -> Facets:
    """Count the values of some files."""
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
    )


def _counted(values: Iterable[str | None]) -> dict[str, int]:
    return dict(Counter(filter(None, values)).most_common())
