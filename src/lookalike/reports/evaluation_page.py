"""One HTML page on an evaluation, or on a paper's experiment."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lookalike.evaluation.evaluate import Evaluation
from lookalike.evaluation.papers.reproduction import Reproduction
from lookalike.evaluation.tables import Table
from lookalike.reports.pages import png, write_page
from lookalike.reports.paik_figures import draw_figures
from lookalike.reports.sheets import Preview
from lookalike.reports.trec import write_trec

_WORST, _SHOWN = 10, 7


def write_reproduction(reproduction: Reproduction, folder: Path) -> Path:
    """Write a paper's tables and figures into `folder`, and give the page's path."""
    write_page(
        folder / "report.html",
        "report.html",
        title=reproduction.title,
        tables=reproduction.tables,
        figures=draw_figures(reproduction.figures) if reproduction.figures else {},
        worst=(),
        unmatched=(),
    )
    return folder / "report.html"


def write_evaluation(evaluation: Evaluation, preview: Preview, folder: Path) -> Path:
    """Write a page of scores and the TREC files into `folder`, and give the page's path."""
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
        worst=_worst_queries(evaluation, preview),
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


def _worst_queries(evaluation: Evaluation, preview: Preview) -> list[dict[str, Any]]:
    run, judgements = next(iter(evaluation.runs.values())), evaluation.judgements
    files = evaluation.files
    worst = []
    for index in run.scores["map"].argsort()[:_WORST]:
        query = judgements.queries[index]
        shown, gains = [query, *run.tops[index][:_SHOWN]], judgements.gains(query)
        pictures = [
            {
                "preview": preview(files[x]),
                "caption": judgements.labels.get(x) or os.path.basename(files[x].path),
                "kind": "query" if x == query else "right" if gains[x] else "wrong",
            }
            for x in shown
        ]
        worst.append(
            {"path": files[query].path, "score": run.scores["map"][index], "pictures": pictures}
        )
    return worst
