"""Commit the outcomes of files, and count them for the user."""

from collections.abc import Sequence

from lookalike.indexing.plan import Plan
from lookalike.indexing.reading import Reader
from lookalike.indexing.report import Report
from lookalike.store.files import Files, Known, Outcome


def record_outcomes(
    files: Files, plan: Plan, reader: Reader, report: Report, outcomes: Sequence[Outcome]
) -> None:
    """Commit those that change the store, and add all to `report`."""
    news = [outcome for outcome in outcomes if _is_news(outcome, plan.known.get(outcome.path))]
    files.commit(plan.scope.folder, news)
    for outcome in news:
        old = plan.known.get(outcome.path)
        was_indexed = old is not None and old.problem is None
        is_whole = bool(outcome.hash) and not outcome.problem
        report.added += is_whole and not was_indexed
        report.changed += is_whole and was_indexed
        report.removed += not outcome.hash and was_indexed
    for outcome in outcomes:
        if outcome.problem:
            report.skipped.append((outcome.path, outcome.problem))
        if outcome.hash and reader.release(outcome.hash) and not outcome.problem:
            report.described += bool(outcome.description and outcome.description.header)


def _is_news(outcome: Outcome, old: Known | None) -> bool:
    """A commit makes every open page redraw, so a file that fails as before must cause none."""
    if old is None or old.stamp != outcome.stamp:
        return True
    if not outcome.hash and old.problem is None:
        return outcome.reader is not None  # Its results serve on through a passing failure.
    if not outcome.hash:
        return (old.problem, old.reader) != (outcome.problem, outcome.reader)
    described = outcome.description
    has_results = described is not None and bool(described.values or described.facts)
    return has_results or not outcome.problem or old.problem is not None
