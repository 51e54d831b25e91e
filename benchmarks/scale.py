"""Growth, and ranking among a million synthetic rows beside Faiss's flat index.

python benchmarks/scale.py [growth] [million]

Both use a temporary store; a million rows need 20 GB of disk.
"""

import multiprocessing
import re
import sys
from dataclasses import replace
from pathlib import Path

import faiss
import numpy as np
from data import print_head, print_row
from synthetic import Mixer
from timing import empty_store, median_seconds, seconds

from lookalike import Auto, Collection, Query
from lookalike.ranking.query import Example

FOLDER, QUERIES = "/synthetic", 100


def adding_one(mixer, collection, count):
    """From a committed row to a collection that finds it."""
    taken = []
    for number in range(count, count + 9):
        mixer.fill(collection, number, number + 1, with_prints=False)
        taken.append(seconds(collection._library.view))
    return f"{np.median(taken) * 1000:.0f} ms"


def growth(mixer):
    print_head("Rows", "Building the index", "`duplicates`", "Adding one row")
    for count in (10_000, 100_000):
        with empty_store():
            collection = Collection(FOLDER, profile="best")
            mixer.fill(collection, 0, count, with_prints=True)
            taken = [
                f"{seconds(x):.1f} s" for x in (collection._library.view, collection.duplicates)
            ]
            print_row(f"{count:,}", *taken, adding_one(mixer, collection, count))


def top(snapshot, query):
    return Auto().rank(query, snapshot, k=20).rows


def ranked_apart(queries):
    """Runs in a new process, so that its private memory is that of searching alone."""
    snapshot = Collection(FOLDER)._library.view().snapshot
    found = [top(snapshot, query) for query in queries]
    taken = median_seconds(lambda query: top(snapshot, query), queries)
    private = re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())
    return found, taken, int(private[1]) * 1024 / 1e6


def million(mixer, count=1_000_000):
    # Half are new synthetic rows and half real pictures; none is in the store.
    made, _ = mixer.vectors(QUERIES // 2, count + 100)
    sources = [(vectors, row) for vectors in (made, mixer.real) for row in range(QUERIES // 2)]
    queries = [Query([Example({x: v[row] for x, v in each.items()})]) for each, row in sources]
    with empty_store():
        collection = Collection(FOLDER, profile="best")
        mixer.fill(collection, 0, count, with_prints=False)
        collection._library.view()
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            found, ours, private = pool.apply(ranked_apart, [queries])
        snapshot = collection._library.view().snapshot
        exact = [top(replace(snapshot, index=None), query) for query in queries]
        shared = np.mean([np.isin(*pair).mean() for pair in zip(exact, found, strict=True)])
        flat = faiss.IndexFlatIP(768)
        flat.add(snapshot.vectors["meaning"])
        theirs = median_seconds(lambda x: flat.search(x[None], 20), made["meaning"])
        print_head(f"{count:,} rows", "")
        print_row("`auto` ranks a query", f"{ours * 1000:.1f} ms")
        print_row("The flat index scans", f"{theirs * 1000:.0f} ms, {theirs / ours:.1f} times that")
        print_row("Share of the top 20 that exact candidates give", shared)
        print_row("Private memory", f"{private:.0f} MB")


if __name__ == "__main__":
    for table in (growth, million):
        if table.__name__ in sys.argv or len(sys.argv) == 1:
            table(Mixer())
