"""Which pictures are relevant to which."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lookalike.arrays import Array


@dataclass(frozen=True)
class Judgements:
    """Pictures are positions in a list of `count` files.

    Attributes:
        labels: Pictures that share a label are relevant to each other.
        grades: Instead of labels: for each query, its judged pictures and their relevance.
        unmatched: Entries of a labels file that name no indexed picture.
    """

    count: int
    labels: Mapping[int, str] = field(default_factory=dict)
    grades: Mapping[int, Mapping[int, int]] = field(default_factory=dict)
    unmatched: Sequence[str] = ()

    @cached_property
    def classes(self) -> Array:
        """A number for each picture's label; -1 for none."""
        classes = np.full(self.count, -1)
        classes[list(self.labels)] = np.unique(list(self.labels.values()), return_inverse=True)[1]
        return classes

    @cached_property
    def queries(self) -> list[int]:
        """The pictures that have something to find."""
        sizes = Counter(self.labels.values())
        judged = [
            q
            for q, grades in self.grades.items()
            if any(g > 0 and x != q for x, g in grades.items())
        ]
        return sorted(judged or [x for x, label in self.labels.items() if sizes[label] > 1])

    def gains(self, query: int) -> Array:
        """Each picture's relevance to a query: zero, or its grade, which is one for a label."""
        if not self.grades:
            return np.asarray(self.classes == self.classes[query], int)
        gains = np.zeros(self.count, int)
        gains[list(self.grades[query])] = list(self.grades[query].values())
        return gains.clip(0)


def from_subfolders(paths: Sequence[str], roots: Sequence[str]) -> Judgements:
    """A picture's class is the folder that holds it."""
    top = roots[0] if len(roots) == 1 else _shared_parent(roots)
    parents = {position: os.path.dirname(path) for position, path in enumerate(paths)}
    labels = {
        x: parent.removeprefix(top).lstrip(os.sep) for x, parent in parents.items() if parent != top
    }
    return Judgements(len(paths), labels)


def _shared_parent(roots: Sequence[str]) -> str:
    parents = {os.path.dirname(root) for root in roots}
    return parents.pop() if len(parents) == 1 else ""
