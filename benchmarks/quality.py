"""Mean average precision on the five sets: every method, and `auto` under harder conditions.

python benchmarks/quality.py [methods] [conditions] [feedback] [search]
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
from data import FOLDERS, SETS, print_head, print_row

from lookalike import Auto, Collection, Descriptor, Plain, Query, cosine
from lookalike.descriptors.distances import unit
from lookalike.descriptors.table import CLASSIC
from lookalike.evaluation.metrics import average_precision
from lookalike.ranking import auto
from lookalike.ranking.methods import METHODS
from lookalike.ranking.neighbours import with_lists
from lookalike.ranking.query import Example

MEANING, AUTO = Plain("meaning"), Auto()
STAGES = {
    "`meaning` alone": MEANING,
    "`meaning` and fusion": Auto(graph=False),
    "`meaning` and the graph": Auto(fusion=False),
    "`auto`": AUTO,
}


@cache
def indexed(profile, *folders):
    collection = Collection(*folders, profile=profile)
    collection.update()
    return collection


def labelled(*folders):
    """A snapshot in order of content hash, and each row's class."""
    view = indexed("best", *folders)._library.view()
    files, rows = view.listing
    _, first = np.unique(view.snapshot.order[rows], return_index=True)
    classes = np.unique([files[i].path.rpartition("/")[0] for i in first], return_inverse=True)[1]
    return view.snapshot.subset(rows[first]), classes


def part(snapshot, classes, mask):
    return with_lists(snapshot.subset(np.flatnonzero(mask))), classes[mask]


def precision(ranker, snapshot, classes, queries=None):
    def score(example, label):
        rows = ranker.rank(Query([example]), snapshot).rows
        return average_precision(classes[rows[rows != example.row]] == label)

    queries = queries or [(snapshot.example(row), classes[row]) for row in snapshot.live]
    return np.mean([score(*query) for query in queries])


def row(title, values):
    print_row(title, *values, np.mean(values))


def methods():
    others = {f"`{name}`": name for name in METHODS if name not in ("auto", "weighted")}
    alone = {f"`{each.name}` alone": each.name for each in CLASSIC}
    classic = {"`classic`: fusion": Auto(graph=False), "`classic`: `auto`": AUTO}
    fast = {"`fast`: `meaning` alone": MEANING, "`fast`: `auto`": AUTO}
    nearest = {}
    print_head("mAP", *SETS, "Mean")
    for profile, rankers in (
        ("best", STAGES | others),
        ("fast", fast),
        ("classic", classic | alone),
    ):
        for title, ranker in rankers.items():
            scores = [indexed(profile, x).evaluate({"": ranker}).methods[""] for x in FOLDERS]
            row(title, [each["map"] for each in scores])
            nearest[title] = [each["nn_accuracy"] for each in scores]
    print_head("Precision at 1", *SETS, "Mean")
    for title in ("`meaning` alone", "`auto`"):
        row(title, nearest[title])


def places_in_class(classes):
    return np.array([(classes[:row] == label).sum() for row, label in enumerate(classes)])


def held_out(ranker, snapshot, classes):
    out = places_in_class(classes) % 5 == 0
    queries = [(Example(snapshot.example(x).vectors), classes[x]) for x in np.flatnonzero(out)]
    return precision(ranker, *part(snapshot, classes, ~out), queries)


def four_a_class(ranker, snapshot, classes):
    draws = places_in_class(classes) // 4
    return np.mean([precision(ranker, *part(snapshot, classes, draws == x)) for x in range(3)])


def with_noise(snapshot):
    random, names = np.random.default_rng(0), [f"noise-{number}" for number in range(10)]
    descriptors = {name: Descriptor(name, name, None, cosine) for name in names}
    vectors = {name: unit(random.standard_normal((len(snapshot.live), 32))) for name in names}
    descriptors["meaning"], vectors["meaning"] = (
        x["meaning"] for x in (snapshot.descriptors, snapshot.vectors)
    )
    return with_lists(replace(snapshot, descriptors=descriptors, vectors=vectors))


def conditions():
    sets = [labelled(folder) for folder in FOLDERS]
    print_head("mAP", *SETS, "Mean")
    for title, protocol in (("A fifth held out", held_out), ("Four a class", four_a_class)):
        for name, ranker in (("`meaning`", MEANING), ("`auto`", AUTO)):
            row(f"{title}: {name}", [protocol(ranker, *each) for each in sets])
    snapshot, classes = labelled(*FOLDERS)
    snapshot = with_lists(snapshot)
    print_head("The five sets in one folder", "mAP")
    for title, ranker in STAGES.items():
        print_row(title, precision(ranker, snapshot, classes))
    noisy = precision(AUTO, with_noise(snapshot), classes)
    print_row("`auto` on `meaning` and ten descriptors of noise", noisy)
    auto.WHOLE_GRAPH, usual = 0, auto.WHOLE_GRAPH
    print_row("`auto` with the regional graph of large folders", precision(AUTO, snapshot, classes))
    auto.WHOLE_GRAPH = usual


def with_feedback(snapshot, classes, query):
    """Average precision among the pictures beyond the top 20, before and after judging those."""
    first = AUTO.rank(Query([snapshot.example(query)]), snapshot).rows
    seen, relevant = first[:21], classes == classes[query]
    likes, unlikes = (list(map(snapshot.example, seen[x[seen]])) for x in (relevant, ~relevant))
    rests = [x[~np.isin(x, seen)] for x in (first, AUTO.rank(Query(likes, unlikes), snapshot).rows)]
    return [average_precision(relevant[x]) if relevant[x].any() else np.nan for x in rests]


def feedback():
    print_head("mAP beyond the top 20", "Before feedback", "After")
    for name, folder in zip(SETS, FOLDERS, strict=True):
        snapshot, classes = labelled(folder)
        snapshot = with_lists(snapshot)
        scores = [with_feedback(snapshot, classes, query) for query in snapshot.live[::3]]
        print_row(name, *np.nanmean(scores, 0))


def search():
    """Through `Collection.search`, which also verifies copies."""
    scores = []
    for folder in FOLDERS:
        collection = indexed("best", folder)
        lists = ((file, collection.search(file, None)) for file in collection.pictures())
        gains = [
            np.array([x.path.parent == file.path.parent for x in hits]) for file, hits in lists
        ]
        scores.append(np.mean([[average_precision(x), x[0]] for x in gains], 0))
    print_head("`Collection.search`", *SETS, "Mean")
    row("mAP", [each[0] for each in scores])
    row("Precision at 1", [each[1] for each in scores])


if __name__ == "__main__":
    for table in (methods, conditions, feedback, search):
        if table.__name__ in sys.argv or len(sys.argv) == 1:
            table()
