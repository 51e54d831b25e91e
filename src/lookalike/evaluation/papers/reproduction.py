"""What both papers' protocols share: a labelled folder in, tables and figures out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.catalogue.view import View
from lookalike.errors import InputError
from lookalike.evaluation.judgements import from_subfolders
from lookalike.evaluation.pages import write_page
from lookalike.evaluation.tables import Table


@dataclass(frozen=True)
class Reproduction:
    """`figures` are PNG files by title; `results` are the headline numbers, unrounded."""

    title: str
    tables: Sequence[Table]
    results: Mapping[str, Any]
    figures: Mapping[str, bytes] = field(default_factory=dict)

    def write(self, folder: Path) -> Path:
        values = {"title": self.title, "tables": self.tables, "figures": self.figures}
        write_page(folder / "report.html", "report.html", **values, worst=(), unmatched=())
        return folder / "report.html"

    def as_dict(self) -> dict[str, Any]:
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
    return f"{np.mean(values):.3f} ± {np.std(values):.3f}"
