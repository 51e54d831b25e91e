"""What both papers' protocols share: a labelled folder in, tables and numbers out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.catalogue.view import View
from lookalike.errors import InputError
from lookalike.evaluation.judgements import from_subfolders
from lookalike.evaluation.tables import Table


@dataclass(frozen=True)
class FigureData:
    """What the figures of Paik et al. are drawn from.

    Each pair holds our numbers, with one entry for each draw, and then the paper's.

    Attributes:
        paths: The pictures of two classes.
        cells: Precision and recall of the map alone, for one, two and three rings of cells.
        fusion: The 11-point precision without fusion, and with each of those.
    """

    paths: Sequence[str]
    cells: tuple[Floats, Floats]
    fusion: tuple[Floats, Floats]


@dataclass(frozen=True)
class Reproduction:
    """A paper's experiment, repeated on a folder.

    Attributes:
        title: Names the paper.
        tables: The paper's tables, with our numbers beside its own.
        results: The headline numbers, unrounded.
        figures: What the paper's figures are drawn from, if it has any.
    """

    title: str
    tables: Sequence[Table]
    results: Mapping[str, Any]
    figures: FigureData | None = None

    def as_dict(self) -> dict[str, Any]:
        """Give the results and tables, ready for JSON."""
        return {**self.results, "tables": [table._asdict() for table in self.tables]}


def rows_by_class(view: View, least: int, classes_needed: int) -> list[Rows]:
    """The distinct pictures of each class subfolder that has `least`, in an order of their own."""
    files, rows = view.listing
    classes = from_subfolders([f.path for f in files], view.roots).classes
    # A picture that lies in two classes counts for the first.
    rows, first = np.unique(rows, return_index=True)
    classes = classes[first]
    groups = [rows[classes == number] for number in np.unique(classes[classes >= 0])]
    groups = [
        group[view.snapshot.order[group].argsort()] for group in groups if len(group) >= least
    ]
    if len(groups) < classes_needed:
        raise InputError(
            f"this needs {classes_needed} class subfolders of at least {least} different pictures; "
            f"there are {len(groups)}"
        )
    return groups


def spread(values: Floats | Array) -> str:
    """Give the mean and the standard deviation, as text for a table."""
    return f"{np.mean(values):.3f} ± {np.std(values):.3f}"
