"""How searching and `duplicates` grow with the number of whole synthetic rows.

python benchmarks/scale.py WORK_FOLDER search|duplicates [COUNT]...

It uses a temporary store, of about 40 KB a row.
"""

import multiprocessing
import re
import sys
from dataclasses import replace
from pathlib import Path

import faiss
import numpy as np
from data import pictures, print_head, print_row
from synthetic import LATER_PASSES, Mixer
from timing import empty_store, median_seconds, seconds

from lookalike import Auto, Collection, Query
from lookalike.ranking.query import Example

OFFLINE, QUERIES, TOP = "/synthetic", 20, 20
WORDS = ["a red bus", "an elephant", "a yellow flower", "a striped cloth", "a beach", "a logo"]


def milliseconds(taken):
    return f"{taken * 1000:.3g} ms"


def searched_apart():
    """Runs in a new process, so that its private memory is that of searching alone."""
    collection, examples = Collection(OFFLINE), pictures("things")[::QUERIES]
    taken = [
        median_seconds(collection.search, examples),
        median_seconds(lambda words: collection.search(text=words), WORDS),
        median_seconds(lambda example: collection.search(example, inside=True), examples),
    ]
    private = re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())
    return [*map(milliseconds, taken), f"{int(private[1]) * 1024 / 1e6:.0f} MB"]


def recall(exact, found):
    return float(np.mean([np.isin(*pair).mean() for pair in zip(exact, found, strict=True)]))


def ranked(snapshot, vectors):
    """The time of ranking alone, and its share of the top that exact candidates give."""
    queries = [Query([Example({x: v[i] for x, v in vectors.items()})]) for i in range(QUERIES)]
    exact, found = (
        [Auto().rank(query, each, k=TOP).rows for query in queries]
        for each in (replace(snapshot, index=None), snapshot)
    )
    taken = median_seconds(lambda query: Auto().rank(query, snapshot, k=TOP), queries)
    return taken, recall(exact, found)


def faiss_seconds(matrix, queries, wanted):
    """IVF-PQ with exact rescoring, with the fewest probes that reach the recall `wanted`."""
    cells = round(len(matrix) ** 0.5)
    coarse = faiss.index_factory(matrix.shape[1], f"IVF{cells},PQ192x4fs")
    index = faiss.IndexRefineFlat(coarse)
    index.train(matrix[: 40 * cells])
    index.add(matrix)
    index.k_factor, exact = 10, index.refine_index.search(queries, TOP)[1]
    while coarse.nprobe < cells and recall(exact, index.search(queries, TOP)[1]) < wanted:
        coarse.nprobe *= 2
    return median_seconds(lambda query: index.search(query[None], TOP), queries)


def adding_one(mixer, collection, count):
    """From a committed row to a collection that finds it."""
    taken = []
    for number in range(count, count + 9):
        mixer.fill(collection, number, number + 1)
        taken.append(seconds(collection._library.view))
    return np.median(taken)


def search(mixer, work, counts):
    print_head(
        *("Rows", "Building", "Adding a row", "By example", "By words", "Inside", "Memory"),
        *("Ranking alone", "Its recall", "Faiss IVF-PQ"),
    )
    for count in counts:
        with empty_store():
            collection = Collection(OFFLINE, profile="best")
            mixer.fill(collection, 0, count)
            building = seconds(collection._library.view)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                searches = pool.apply(searched_apart)
            snapshot, (vectors, _) = collection._library.view().snapshot, mixer.vectors(QUERIES, 1)
            taken, share = ranked(snapshot, vectors)
            theirs = faiss_seconds(snapshot.vectors["meaning"], vectors["meaning"], share)
            adding = milliseconds(adding_one(mixer, collection, count))
            times = milliseconds(taken), share, milliseconds(theirs)
            print_row(f"{count:,}", f"{building:.1f} s", adding, *searches, *times)


def duplicates(mixer, work, counts):
    print_head("Rows", "`duplicates`", "Again", "Groups, of one planted in 100 rows")
    for count in counts:
        with empty_store():
            collection = Collection(work / f"rows-{count}", profile="best", skip=LATER_PASSES)
            mixer.fill(collection, 0, count, with_files=True)
            collection.update()
            taken = [f"{seconds(collection.duplicates):.1f} s" for _ in range(2)]
            print_row(f"{count:,}", *taken, len(collection.duplicates()))


if __name__ == "__main__":
    work, table, *counts = sys.argv[1:]
    run = {"search": search, "duplicates": duplicates}[table]
    run(Mixer(), Path(work).resolve(), list(map(int, counts)) or [10_000, 100_000])
