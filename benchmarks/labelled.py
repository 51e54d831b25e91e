"""The labelled sets as indexed collections and as snapshots, for the benchmarks of ranking."""

from dataclasses import replace
from functools import cache

import numpy as np
from data import DATA, print_row

from lookalike import Collection, Query
from lookalike.evaluation.metrics import average_precision
from lookalike.ranking.neighbours import with_lists

NO_QUOTES = dict.fromkeys(map(ord, '"„“”«»'))


@cache
def indexed(profile, *names, model=None):
    """Some sets, by name or by path, as one collection. No writing is read."""
    collection = Collection(*(DATA / name for name in names), profile=profile, model=model)
    collection.update(passes=["pictures"])
    return collection


@cache
def labelled(*names, profile="best", model=None):
    """A snapshot in order of content hash, and the folder of each row's first file."""
    view = indexed(profile, *names, model=model)._library.view()
    files, rows = view.listing
    _, first = np.unique(view.snapshot.order[rows], return_index=True)
    classes = np.array([files[i].path.rpartition("/")[0] for i in first])
    return with_lists(view.snapshot.subset(rows[first])), classes


def part(snapshot, classes, mask):
    return with_lists(snapshot.subset(np.flatnonzero(mask))), classes[mask]


def from_outside(snapshot, row):
    """A row as an example that the searched collection does not hold."""
    return replace(snapshot.example(row), row=None)


def class_name(folder):
    return str(folder).rpartition("/")[2].replace("_", " ")


def captions(language):
    """Pairs of a file's name and its caption, less quotes, which would ask for writing."""
    lines = (DATA / "captions" / "captions.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return [(name, text.translate(NO_QUOTES)) for name, own, text in rows if own == language]


def scored(gains):
    """Average precision, and whether the first hit is right."""
    return average_precision(gains), gains[0]


def precision(ranker, snapshot, classes, queries):
    """The mean of `scored` over pairs of an example and its class."""

    def score(example, label):
        rows = ranker.rank(Query([example]), snapshot).rows
        return scored(classes[rows[rows != example.row]] == label)

    return np.mean([score(*query) for query in queries], 0)


def members(snapshot, classes, rows):
    return [(snapshot.example(row), classes[row]) for row in rows]


def row(title, values):
    print_row(title, *values, np.mean(values))


def paired_row(title, pairs):
    """One row of cells that hold mAP and the share of right first hits."""
    print_row(title, *(f"{a:.3f} / {b:.3f}" for a, b in [*pairs, np.mean(pairs, 0)]))
