"""The commands that need labels: `evaluate`, `tune` and `reproduce`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from lookalike.cli import options, outputs
from lookalike.cli.terminal import print_json, print_tables, progress_bar, say
from lookalike.cli.text import counted
from lookalike.cli.updating import update_quietly


def evaluate(
    folders: options.Folders,
    method: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A method, family or descriptor; options may follow, as in two-stage:rings=2.",
        ),
    ] = None,
    labels: options.Labels = None,
    k: Annotated[int, Option("-k", metavar="N", help="The cut-off for precision and recall.")] = 10,
    report: Annotated[
        Path | None, Option(metavar="DIR", help="Write an HTML report and TREC run files here.")
    ] = None,
    json: options.Json = False,
    no_update: options.NoUpdate = False,
    profile: options.Profile = None,
    threads: options.Threads = None,
) -> None:
    """Measure how well methods rank a labelled folder."""
    from lookalike import Collection
    from lookalike.ranking.methods import make_ranker

    collection = Collection(*folders, profile=profile)
    rankers = {
        spec: make_ranker(
            spec.split(":")[0],
            collection.descriptors,
            options=options.parse_settings(spec.split(":")[1:]),
        )
        for spec in method or ()
    }
    report = report and outputs.checked(report, collection.folders)
    update_quietly(collection, no_update, threads)
    with progress_bar("Ranking") as progress:
        evaluation = collection.evaluate(rankers or (), labels, k=k, progress=progress)
    _report_unmatched(evaluation.judgements.unmatched)
    if json:
        print_json(evaluation.as_dict())
    else:
        print_tables(evaluation.tables())
    if report:
        from lookalike.evaluation.report import write_report

        say(f"Wrote {write_report(evaluation, report)}")


def tune(
    folders: options.Folders,
    labels: options.Labels = None,
    reset: Annotated[bool, Option("--reset", help="Go back to the label-free defaults.")] = False,
    json: options.Json = False,
    no_update: options.NoUpdate = False,
    profile: options.Profile = None,
    threads: options.Threads = None,
) -> None:
    """Learn from labels, and keep the result for this folder only if it wins."""
    from lookalike import Collection

    collection = Collection(*folders, profile=profile)
    if reset:
        collection.reset_tuning()
        return print("The label-free defaults are in force.")
    update_quietly(collection, no_update, threads)
    with progress_bar("Tuning") as progress:
        result = collection.tune(labels, progress=progress)
    _report_unmatched(result.unmatched)
    return print_json(result.as_dict()) if json else print_tables(result.tables())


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
    profile: Annotated[
        str, Option(metavar="best|fast|classic", help="Neither paper needs more than classic.")
    ] = "classic",
    threads: options.Threads = None,
) -> None:
    """Repeat a paper's experiment on a folder of class subfolders."""
    from lookalike import Collection

    collection = Collection(*folders, profile=profile)
    report = outputs.checked(report or Path(f"lookalike-{paper}"), collection.folders)
    with progress_bar("Reproducing") as progress:
        result = collection.reproduce(
            paper, draws=draws, seed=seed, threads=threads, progress=progress
        )
    if json:
        print_json(result.as_dict())
    else:
        print_tables(result.tables)
    say(f"Wrote {result.write(report)}")


def _report_unmatched(names: Sequence[str]) -> None:
    if names:
        say(f"No picture matches {counted(len(names), 'label')}: {', '.join(names[:10])}")
