"""The quality of ranking on the ten labelled sets.

python benchmarks/quality.py [--every N] [--sets few-match|class] [search] [evidence] [together]
    [fast] [classic] [methods] [conditions] [feedback]

A cell is mean average precision / the share of first hits that are right. With `--every N`, only
every Nth picture is a query.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
from data import FEW_MATCH_SETS, SETS, print_head, print_row
from labelled import (
    from_outside,
    indexed,
    labelled,
    members,
    paired_row,
    part,
    precision,
    row,
    scored,
)

from lookalike import Auto, Plain, Query, best_first
from lookalike.descriptors.distances import unit
from lookalike.descriptors.table import CLASSIC
from lookalike.evaluation.metrics import average_precision
from lookalike.ranking.methods import METHODS, make_ranker

MEANING, AUTO = Plain("meaning"), Auto()
GROUPS = {"few-match": FEW_MATCH_SETS, "class": SETS}


def centred(snapshot):
    return unit(snapshot.vectors["meaning"] - snapshot.vectors["meaning"].mean(0))


def walks(snapshot, neighbours=10, damping=0.9):
    """Diffusion on the mutual-neighbour graph, with cubed cosines: Iscen et al., 2017."""
    cosines = snapshot.cached(centred) @ snapshot.cached(centred).T
    np.fill_diagonal(cosines, 0)
    is_near = cosines >= np.sort(cosines, 1)[:, [-neighbours]]
    edges = np.maximum(cosines, 0) ** 3 * is_near
    mutual = edges * is_near.T
    root = (mutual.sum(1) + 1e-9) ** -0.5
    return edges @ np.linalg.inv(np.eye(len(root)) - damping * root * mutual * root[:, None])


@dataclass(frozen=True)
class Peer:
    """The usual remedies, on the embedding less the collection's mean. Queries are members."""

    expanded: int = 0
    diffusion: tuple = ()

    def rank(self, query, snapshot, candidates=None, k=None):
        vectors, own = snapshot.cached(centred), query.likes[0].row
        scores = vectors @ vectors[own]
        if self.expanded:  # Alpha query expansion with alpha 3: Radenovic et al., 2018.
            first = np.argsort(-scores)[: self.expanded + 1]
            scores = vectors @ (np.maximum(scores[first], 0) ** 3 @ vectors[first])
        if self.diffusion:
            scores = snapshot.cached(walks, *self.diffusion)[own] + 1e-9 * scores
        return best_first(snapshot, snapshot.live, scores, {}, k)


def measured(ranker, name, every, profile="best", change=lambda snapshot: snapshot):
    snapshot, classes = labelled(name, profile=profile)
    snapshot = change(snapshot)
    return precision(ranker, snapshot, classes, members(snapshot, classes, snapshot.live[::every]))


def through_search(name, every):
    collection = indexed("best", name)
    files = sorted(collection.pictures(), key=lambda file: file.sha256)[::every]
    searches = ((file, collection.search(file, None)) for file in files)
    gains = (np.array([x.path.parent == file.path.parent for x in hits]) for file, hits in searches)
    return np.mean(list(map(scored, gains)), 0)


def search(every):
    """Through `Collection.search`, which also verifies copies."""
    for names in GROUPS.values():
        print_head("", *names, "Mean")
        paired_row("`Collection.search`", [through_search(name, every) for name in names])
        paired_row("Centred cosine", [measured(Peer(), name, every) for name in names])


def evidence(every):
    """What each kind of evidence adds, and the peers."""

    def base_alone(snapshot):
        return replace(snapshot, tuning=replace(snapshot.tuning, weights={}))

    rows = {
        "Plain cosine": (MEANING,),
        "Centred cosine": (Peer(),),
        "Alpha query expansion, 3 neighbours": (Peer(expanded=3),),
        "Alpha query expansion, 20": (Peer(expanded=20),),
        "Plain diffusion, 5 neighbours": (Peer(diffusion=(5, 0.9)),),
        "Plain diffusion, 40": (Peer(diffusion=(40, 0.99)),),
        "Whitening": (Auto(fusion=False, graph=False),),
        "and the graphs": (Auto(fusion=False),),
        "and keypoints": (AUTO, base_alone),
        "and the classic descriptors: `auto`": (AUTO,),
    }
    for names in GROUPS.values():
        print_head("", *names, "Mean")
        for title, (ranker, *change) in rows.items():
            paired_row(title, [measured(ranker, name, every, "best", *change) for name in names])


def together(every):
    """The same queries in their own set, and with all ten sets in one folder."""
    snapshot, classes = labelled(*FEW_MATCH_SETS, *SETS)
    for names in GROUPS.values():
        asked = [labelled(name)[0].order[::every] for name in names]
        rows = [np.flatnonzero(np.isin(snapshot.order, order)) for order in asked]
        print_head("", *names, "Mean")
        paired_row("Alone", [measured(AUTO, name, every) for name in names])
        queries = [members(snapshot, classes, each) for each in rows]
        paired_row("In one folder", [precision(AUTO, snapshot, classes, x) for x in queries])


def in_profile(profile, every):
    for names in GROUPS.values():
        print_head("", *names, "Mean")
        paired_row(f"`{profile}`", [measured(AUTO, name, every, profile) for name in names])


def fast(every):
    in_profile("fast", every)


def classic(every):
    in_profile("classic", every)


def methods(every):
    """The papers' methods, the rules of fusion, and each descriptor alone."""
    names = [x for x in METHODS if x not in ("auto", "weighted")] + [x.name for x in CLASSIC]
    print_head("mAP", *SETS, "Mean")
    for name in names:
        ranker = make_ranker(name, labelled(SETS[0])[0].descriptors)
        row(f"`{name}`", [measured(ranker, each, every)[0] for each in SETS])


def places_in_class(classes):
    return np.array([(classes[:row] == label).sum() for row, label in enumerate(classes)])


def held_out(ranker, snapshot, classes, every):
    out = places_in_class(classes) % 5 == 0
    queries = [(from_outside(snapshot, x), classes[x]) for x in np.flatnonzero(out)[::every]]
    return precision(ranker, *part(snapshot, classes, ~out), queries)


def four_a_class(ranker, snapshot, classes, every):
    snapshot, classes = part(snapshot, classes, places_in_class(classes) < 4)
    return precision(ranker, snapshot, classes, members(snapshot, classes, snapshot.live))


def conditions(every):
    print_head("", *SETS, "Mean")
    for title, protocol in (("A fifth held out", held_out), ("Four a class", four_a_class)):
        for name, ranker in (("plain cosine", MEANING), ("`auto`", AUTO)):
            paired_row(f"{title}: {name}", [protocol(ranker, *labelled(x), every) for x in SETS])


def with_feedback(snapshot, classes, query):
    """Average precision among the pictures beyond the top 20, before and after judging those."""
    first = AUTO.rank(Query([snapshot.example(query)]), snapshot).rows
    seen, relevant = first[:21], classes == classes[query]
    likes, unlikes = (list(map(snapshot.example, seen[x[seen]])) for x in (relevant, ~relevant))
    rests = [x[~np.isin(x, seen)] for x in (first, AUTO.rank(Query(likes, unlikes), snapshot).rows)]
    return [average_precision(relevant[x]) if relevant[x].any() else np.nan for x in rests]


def feedback(every):
    print_head("mAP beyond the top 20", "Before feedback", "After")
    for name in SETS:
        snapshot, classes = labelled(name)
        scores = [with_feedback(snapshot, classes, query) for query in snapshot.live[::every]]
        print_row(name, *np.nanmean(scores, 0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--sets", choices=GROUPS)
    arguments = parser.parse_args()
    GROUPS = {name: sets for name, sets in GROUPS.items() if arguments.sets in (None, name)}
    for table in (search, evidence, together, fast, classic, methods, conditions, feedback):
        if table.__name__ in arguments.tables or not arguments.tables:
            table(arguments.every)
