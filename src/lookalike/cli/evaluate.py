"""The commands that need labels: `evaluate`, `tune` and `reproduce`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from lookalike.cli import options
from lookalike.cli.indexing import Indexing, Updating
from lookalike.cli.terminal import print_json, progress_bar, say
from lookalike.errors import InputError
from lookalike.reports.tables import write_results
from lookalike.reports.text import counted


def evaluate(
    folders: options.Folders,
    method: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A method, family or descriptor; options may follow, as in two-stage:rings=2.",
            autocompletion=options.method_names,
        ),
    ] = None,
    labels: options.Labels = None,
    k: Annotated[int, Option("-k", metavar="N", help="The cut-off for precision and recall.")] = 10,
    report: Annotated[
        Path | None, Option(metavar="DIR", help="Write an HTML report and TREC run files here.")
    ] = None,
    json: options.Json = False,
    *,
    indexing: Updating,
) -> None:
    """Measure how well methods rank a labelled folder."""
    collection = indexing.open(folders)
    rankers = {
        spec: collection.ranker(
            spec.split(":")[0],
            options=options.parse_settings(spec.split(":")[1:]),
        )
        for spec in method or ()
    }
    report = report and _checked_folder(report)
    indexing.update(collection)
    with progress_bar("Ranking") as progress:
        evaluation = collection.evaluate(rankers or (), labels, k=k, progress=progress)
    _report_unmatched(evaluation.judgements.unmatched)
    if json:
        print_json(evaluation.as_dict())
    else:
        write_results(evaluation.tables(), sys.stdout)
    if report:
        from lookalike.reports.evaluation_page import write_evaluation

        say(f"Wrote {write_evaluation(evaluation, collection.preview, report)}")


def tune(
    folders: options.Folders,
    labels: options.Labels = None,
    reset: Annotated[bool, Option("--reset", help="Go back to the label-free defaults.")] = False,
    json: options.Json = False,
    *,
    indexing: Updating,
) -> None:
    """Learn from labels, and keep the result for this folder only if it wins."""
    collection = indexing.open(folders)
    if reset:
        collection.reset_tuning()
        return print("The label-free defaults are in force.")
    indexing.update(collection)
    with progress_bar("Tuning") as progress:
        result = collection.tune(labels, progress=progress)
    _report_unmatched(result.unmatched)
    return print_json(result.as_dict()) if json else write_results(result.tables(), sys.stdout)


def reproduce(
    paper: Annotated[
        Literal["clipart", "textures"], Argument(help="Paik's experiment, or Abdulsalam's.")
    ],
    folders: options.Folders,
    draws: Annotated[
        int | None, Option(metavar="N", min=1, help="Random draws; by default 20 and 5.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="The seed of the draws.")] = 0,
    report: Annotated[
        Path | None,
        Option(
            metavar="DIR", help="Where the page with the figures goes; by default lookalike-PAPER."
        ),
    ] = None,
    json: options.Json = False,
    *,
    indexing: Indexing,
) -> None:
    """Repeat a paper's experiment on a folder of class subfolders.

    Neither paper needs more than the classic profile, which is the default here.
    """
    from lookalike.reports.evaluation_page import write_reproduction

    collection = replace(indexing, profile=indexing.profile or "classic").open(folders)
    report = _checked_folder(report or Path(f"lookalike-{paper}"))
    with progress_bar("Reproducing") as progress:
        result = collection.reproduce(
            paper, draws=draws, seed=seed, threads=indexing.threads, progress=progress
        )
    if json:
        print_json(result.as_dict())
    else:
        write_results(result.tables, sys.stdout)
    say(f"Wrote {write_reproduction(result, report)}")


def _checked_folder(report: Path) -> Path:
    from lookalike.reports.outputs import checked_output

    if report.expanduser().is_file():
        raise InputError(f"{report} is a file, not a folder")
    return checked_output(report / "report.html").parent


def _report_unmatched(names: Sequence[str]) -> None:
    if names:
        say(f"No picture matches {counted(len(names), 'label')}: {', '.join(names[:10])}")
