"""The experiment of Paik et al. 2008, on seeded draws of 19 classes by 6 pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.catalogue.view import View
from lookalike.descriptors.rays import rotation_distances
from lookalike.evaluation.evaluate import ranked_others
from lookalike.evaluation.metrics import interpolated_precisions
from lookalike.evaluation.papers.reproduction import FigureData, Reproduction, rows_by_class, spread
from lookalike.evaluation.significance import paired_test
from lookalike.evaluation.tables import Table
from lookalike.indexing.update import Progress
from lookalike.ranking.normalising import ranks
from lookalike.ranking.plain import Plain
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranker
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.two_stage import Som, TwoStage

CLASSES, PER_CLASS = 19, 6
CELLS = ("0", "0+1", "0+1+2")
_RANKERS: dict[str, Ranker] = {
    "No fusion": Plain("rays"),
    **{f"Fusion, cell {cells}": TwoStage(rings) for rings, cells in enumerate(CELLS)},
    "Fusion, cell 0+1, rays alone order": TwoStage(ordering="rays"),
}
# The paper's minimum, maximum, mean and deviation.
_PAPER_RANKED = [
    (0.04, 0.60, 0.1825, 0.138),
    (0.04, 0.73, 0.2534, 0.199),
    (0.04, 0.87, 0.2857, 0.214),
    (0.04, 0.73, 0.2042, 0.161),
]
_PAPER_SETS = [
    [(0, 1, 0.2687, 0.357), (0, 0.6, 0.1474, 0.197)],
    [(0, 0.45, 0.1441, 0.112), (0, 1, 0.4860, 0.350)],
    [(0, 0.19, 0.0843, 0.044), (0, 1, 0.6649, 0.312)],
]
_PAPER_TEST = (-0.103, 0.205, 0.019, -0.141, -0.065, -5.383, 113, "< 0.001")
_STATISTICS = ["Minimum", "Maximum", "Mean", "Deviation", "Variance"]


@dataclass(frozen=True)
class _Draw:
    """`ranked` is (rankers, queries); `sets` is (3 cell sets, precision and recall, queries)."""

    rows: Rows
    snapshot: Snapshot
    ranked: Floats
    sets: Floats


def reproduce_clipart(view: View, draws: int, seed: int, progress: Progress) -> Reproduction:
    """Repeat the experiment on a folder of class subfolders.

    Args:
        view: The indexed folder.
        draws: How often to draw 19 classes of 6 pictures.
        seed: The seed of the draws.
        progress: Called with the draws done and their total.

    Raises:
        InputError: Fewer than 19 classes have 6 different pictures.
    """
    groups, random = rows_by_class(view, PER_CLASS, CLASSES), np.random.default_rng(seed)
    done: list[_Draw] = []
    for _ in range(draws):
        chosen = random.choice(len(groups), CLASSES, replace=False)
        rows = np.concatenate([random.choice(groups[x], PER_CLASS, replace=False) for x in chosen])
        done.append(_run(view.snapshot.subset(rows), rows))
        progress(len(done), draws)
    ranked, sets = np.array([draw.ranked for draw in done]), np.array([draw.sets for draw in done])
    across = paired_test(ranked[:, 2].mean(1), ranked[:, 0].mean(1))
    tables = [
        *_examples(done[0].snapshot),
        *_statistics(ranked, sets),
        _significance(ranked, across.p),
    ]
    files = [group[0] for group in view.files_of(done[0].rows[: 2 * PER_CLASS].tolist())]
    figures = FigureData(
        [file.path for file in files],
        (sets.mean(3), np.array(_PAPER_SETS)[..., 2]),
        (ranked[:, :4].mean(2), np.array(_PAPER_RANKED)[:, 2]),
    )
    means = dict(zip(_RANKERS, ranked.mean((0, 2)).tolist(), strict=True))
    results = {"draws": draws, "eleven_point": means, "two_stage_over_rays": across._asdict()}
    return Reproduction(
        "Paik et al. 2008: edges and a self-organising map", tables, results, figures
    )


def _run(snapshot: Snapshot, rows: Rows) -> _Draw:
    classes, queries = snapshot.live // PER_CLASS, snapshot.live.tolist()

    def eleven_point(ranker: Ranker, query: int) -> float:
        order = ranked_others(ranker, snapshot, snapshot.live, query)
        return float(interpolated_precisions(classes[order] == classes[query]).mean())

    def retrieved(rings: int, query: int) -> tuple[float, float]:
        ranking = Som(rings).rank(Query([snapshot.example(query)]), snapshot)
        found = ranking.rows[(ranking.scores > 0) & (ranking.rows != query)]
        right = int((classes[found] == classes[query]).sum())
        return right / max(1, len(found)), right / (PER_CLASS - 1)

    ranked = [[eleven_point(ranker, query) for query in queries] for ranker in _RANKERS.values()]
    sets = [[retrieved(rings, query) for query in queries] for rings in range(3)]
    return _Draw(rows, snapshot, np.array(ranked), np.array(sets).transpose(0, 2, 1))


def _examples(snapshot: Snapshot) -> list[Table]:
    """Tables 2 to 4, from the first draw. Pictures 1 to 6 are one class."""
    rays, angles = snapshot.vectors["rays"], [f"{45 * turn}°" for turn in range(8)]

    def table(title: str, picture: int, ranker: Ranker | None) -> Table:
        query = Query([snapshot.example(picture)])
        distances = rotation_distances(rays[picture : picture + 1], rays)[:, 0].T
        places, rings = (
            ranks(-distances.min(1)[None])[0],
            Som().rings_of(query, snapshot, snapshot.live),
        )
        shown = ranker.rank(query, snapshot, k=10).rows.tolist() if ranker else range(10)
        rows: list[list[str | int]] = [
            [
                x + 1,
                *(f"{d:.1f}" for d in (*distances[x], distances[x].min())),
                int(places[x]),
                int(rings[x]) if rings[x] < 3 else 9,
            ]
            for x in shown
        ]
        return Table(title, ["ID", *angles, "Least", "Rank", "Cell"], rows)

    return [
        table("Table 2. Distances by rays from picture 1", 0, None),
        table("Table 3. The nearest by rays to picture 3, and their cells", 2, Plain("rays")),
        table("Table 4. The same after fusion", 2, TwoStage()),
    ]


def _statistics(ranked: Floats, sets: Floats) -> list[Table]:
    def rows(name: str, values: Floats, paper: Sequence[float] | None) -> list[list[str | float]]:
        summary: list[str | float] = [
            float(values.min(1).mean()),
            float(values.max(1).mean()),
            spread(values.mean(1)),
            float(values.std(1, ddof=1).mean()),
            float(values.var(1, ddof=1).mean()),
        ]
        published: list[list[str | float]] = (
            [["  in the paper", *map(float, paper), paper[3] ** 2]] if paper else []
        )
        return [[name, *summary], *published]

    columns, note = (
        ["", *_STATISTICS],
        "Over 114 queries, averaged over the draws; ± is the deviation between draws.",
    )
    tables = [
        Table(
            "Table 5. Rays alone",
            columns,
            rows("11-point precision", ranked[:, 0], _PAPER_RANKED[0]),
            note,
        )
    ]
    for index, cells in enumerate(CELLS):
        precision, recall = (
            rows(x, sets[:, index, i], _PAPER_SETS[index][i])
            for i, x in enumerate(("Precision", "Recall"))
        )
        tables.append(
            Table(f"Table {6 + index}. The map alone, cell {cells}", columns, precision + recall)
        )
    fused = [
        rows(x, ranked[:, i], paper)
        for i, (x, paper) in enumerate(zip_longest(_RANKERS, _PAPER_RANKED))
    ]
    return [
        *tables,
        Table(
            "Table 9. Fusion, in 11-point precision",
            columns,
            [row for pair in fused for row in pair],
        ),
    ]


def _significance(ranked: Floats, p_across: float) -> Table:
    tests = np.array([paired_test(draw[0], draw[2]) for draw in ranked])
    *middle, degrees, p = np.median(tests, axis=0).tolist()
    note = (
        f"{(tests[:, -1] < 0.01).sum()} of {len(tests)} draws reach p < 0.01 on their own. "
        f"Pairing the draws' means gives p = {p_across:.1e}."
    )
    columns = ["", "Mean", "Deviation", "Error", "Low", "High", "t", "df", "p"]
    rows: list[list[str | float]] = [
        ["Median draw", *middle, int(degrees), p],
        ["In the paper", *_PAPER_TEST],
    ]
    return Table("Table 10. Paired t-test: no fusion minus cell 0+1", columns, rows, note)
