"""Score the rankers that `search` runs: each picture is a query, left out of its own list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from lookalike.arguments import FilePath, check_count, listed
from lookalike.arrays import Array, Floats, Rows
from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.library import Library
from lookalike.evaluation.judgements import Judgements
from lookalike.evaluation.labels import load_judgements
from lookalike.evaluation.metrics import all_metrics, interpolated_precisions
from lookalike.evaluation.significance import PairedTest, paired_test
from lookalike.evaluation.tables import Table
from lookalike.indexing.update import Progress
from lookalike.ranking.methods import make_ranker
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranker
from lookalike.ranking.snapshot import Snapshot

RUN_DEPTH = 1000
"""How many results of each query are kept for run files, as is the custom at TREC."""


@dataclass(frozen=True)
class Run:
    """One method's results, with one entry for each query.

    Attributes:
        scores: By metric.
        curves: The interpolated precision at recall 0, 0.1, ... 1.
        tops: The first `RUN_DEPTH` results.
    """

    scores: Mapping[str, Floats]
    curves: Floats
    tops: Rows

    @property
    def means(self) -> dict[str, float]:
        """Each metric's mean over the queries."""
        return {name: float(values.mean()) for name, values in self.scores.items()}


@dataclass(frozen=True)
class Evaluation:
    """How well some methods rank a labelled collection.

    Attributes:
        folders: The collection's folders.
        files: Its files, in order of path. `judgements` and `runs` give positions in this list.
        judgements: Which are relevant to which.
        runs: Each method's results.
        k: The cut-off of precision and recall.
    """

    folders: Sequence[str]
    files: Sequence[PictureFile]
    judgements: Judgements
    runs: Mapping[str, Run]
    k: int

    @property
    def methods(self) -> dict[str, dict[str, float]]:
        """Each method's mean of each metric."""
        return {name: run.means for name, run in self.runs.items()}

    @cached_property
    def tests(self) -> dict[tuple[str, str], PairedTest]:
        """On average precision, for each pair of methods."""
        scores = {name: run.scores["map"] for name, run in self.runs.items()}
        return {(a, b): paired_test(scores[a], scores[b]) for a, b in combinations(scores, 2)}

    def by_class(self) -> dict[str, dict[str, float]]:
        """Each method's mean average precision, for each label."""
        labels = np.array(
            [self.judgements.labels.get(query, "") for query in self.judgements.queries]
        )
        return {
            label: {
                name: float(run.scores["map"][labels == label].mean())
                for name, run in self.runs.items()
            }
            for label in sorted(set(self.judgements.labels.values()) & set(labels.tolist()))
        }

    def tables(self) -> list[Table]:
        """The metrics, and the tests of the first method against the others."""
        title = f"{len(self.judgements.queries):,} queries among {self.judgements.count:,} pictures"
        columns = ["Method", "mAP", "11-point", f"P@{self.k}", f"R@{self.k}", "nDCG", "Nearest"]
        tables = [Table(title, columns, [[name, *m.values()] for name, m in self.methods.items()])]
        first = next(iter(self.runs))
        rows: list[list[str | float]] = [
            [f"{a} - {b}", t.mean, f"{t.low:.3f} to {t.high:.3f}", t.t, t.p]
            for (a, b), t in self.tests.items()
            if a == first
        ]
        columns = ["Methods", "Difference", "95% interval", "t", "p"]
        return tables + [Table("Paired t-tests on average precision", columns, rows)] * bool(rows)

    def as_dict(self) -> dict[str, Any]:
        """All results, as JSON takes them and as `--json` gives them."""
        return {
            "methods": {
                name: run.means | {"curve": run.curves.mean(0).tolist()}
                for name, run in self.runs.items()
            },
            "tests": [{"first": a, "second": b, **t._asdict()} for (a, b), t in self.tests.items()],
            "classes": self.by_class(),
            "k": self.k,
            "pictures": self.judgements.count,
            "queries": len(self.judgements.queries),
            "unmatched": list(self.judgements.unmatched),
        }


def evaluate(
    library: Library,
    methods: Sequence[str] | Mapping[str, str | Ranker],
    labels: FilePath | None,
    k: int,
    progress: Progress,
) -> Evaluation:
    """Do the work of `Collection.evaluate`."""
    check_count("k", k, least=1)
    descriptors = library.setup.descriptors
    if not isinstance(methods, Mapping):
        usual = ["auto", *{"meaning"} & set(descriptors), "two-stage", "selected"]
        methods = {name: name for name in listed("methods", methods, str, "names") or usual}
    rankers = {name: make_ranker(method, descriptors) for name, method in methods.items()}
    with library.ranking() as view:
        files, rows = view.listing
        judgements = load_judgements(labels, [file.path for file in files], library.roots)
        runs, count = {}, len(judgements.queries)
        for number, (name, ranker) in enumerate(rankers.items()):
            results = []
            for query in judgements.queries:
                order = ranked_others(ranker, view.snapshot, rows, query)
                gains, top = judgements.gains(query)[order], order[:RUN_DEPTH].astype(np.int32)
                results.append((all_metrics(gains, k), interpolated_precisions(gains), top))
                progress(number * count + len(results), len(rankers) * count)
            metrics, curves, tops = zip(*results, strict=True)
            scores = {metric: np.array([each[metric] for each in metrics]) for metric in metrics[0]}
            runs[name] = Run(scores, np.array(curves), np.array(tops))
    return Evaluation(library.roots, [*map(PictureFile.of, files)], judgements, runs, k)


def ranked_others(ranker: Ranker, snapshot: Snapshot, rows: Rows, query: int) -> Array:
    """All pictures but `query`, best first. `rows` is each picture's row; twins share one."""
    ranking = ranker.rank(Query([snapshot.example(int(rows[query]))]), snapshot)
    place = np.full(len(snapshot.order), len(snapshot.order))
    place[ranking.rows] = np.arange(len(ranking.rows))
    order = place[rows].argsort(kind="stable")
    return np.asarray(order[order != query])
