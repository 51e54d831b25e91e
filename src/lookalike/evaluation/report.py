"""One HTML page on an evaluation, with the TREC files beside it."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lookalike.catalogue.previews import stored_preview
from lookalike.evaluation.evaluate import Evaluation
from lookalike.evaluation.pages import png, write_page
from lookalike.evaluation.tables import Table
from lookalike.evaluation.trec import write_trec
from lookalike.store.database import Database

_WORST, _SHOWN = 10, 7


def write_report(evaluation: Evaluation, folder: Path) -> Path:
    tables = evaluation.tables()
    if classes := evaluation.by_class():
        rows: list[list[str | float]] = [
            [label, *scores.values()] for label, scores in classes.items()
        ]
        tables.append(Table("Mean average precision by class", ["Class", *evaluation.runs], rows))
    write_trec(evaluation, folder)
    write_page(
        folder / "report.html",
        "report.html",
        title="Evaluation of " + ", ".join(map(os.path.basename, evaluation.folders)),
        tables=tables,
        figures={"Interpolated precision and recall": png(_curves(evaluation))},
        worst=_worst_queries(evaluation),
        method=next(iter(evaluation.runs)),
        unmatched=evaluation.judgements.unmatched,
    )
    return folder / "report.html"


def _curves(evaluation: Evaluation) -> Figure:
    figure = Figure((6.4, 4))
    axes = figure.subplots()
    for name, run in evaluation.runs.items():
        axes.plot(np.linspace(0, 1, 11), run.curves.mean(0), marker="o", markersize=3, label=name)
    axes.set(xlabel="Recall", ylabel="Precision", ylim=(0, 1.02))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def _worst_queries(evaluation: Evaluation) -> list[dict[str, Any]]:
    run, judgements = next(iter(evaluation.runs.values())), evaluation.judgements
    files, database = evaluation.files, Database()
    worst = []
    for index in run.scores["map"].argsort()[:_WORST]:
        query = judgements.queries[index]
        shown, gains = [query, *run.tops[index][:_SHOWN]], judgements.gains(query)
        pictures = [
            {
                "preview": stored_preview(database, files[x].sha256) or b"",
                "caption": judgements.labels.get(x) or os.path.basename(files[x].path),
                "kind": "query" if x == query else "right" if gains[x] else "wrong",
            }
            for x in shown
        ]
        worst.append(
            {"path": files[query].path, "score": run.scores["map"][index], "pictures": pictures}
        )
    return worst
