"""Bring the store up to date with some folders, one pass after another."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing
from functools import cached_property, partial
from typing import Any

from lookalike.indexing.describing import Recipe
from lookalike.indexing.jobs import run_jobs
from lookalike.indexing.passes import PICTURES, Pass
from lookalike.indexing.plan import Plan, make_plan
from lookalike.indexing.reading import Reader, in_batches
from lookalike.indexing.recording import record_outcomes
from lookalike.indexing.report import Report
from lookalike.indexing.schedule import Schedule
from lookalike.indexing.tasks import do_task, record_tasks
from lookalike.indexing.workers import Workers
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Scope
from lookalike.store.forgetting import expire_orphans

MODEL = "model"
"""What `on_pass` is told while the model is fetched and loaded."""

Progress = Callable[[int, int], None]
"""Called with the files done and the files to do. An exception from it stops the run cleanly."""


class Update:
    """One run of indexing.

    Args:
        database: The store.
        recipe: What to compute for each picture.
        start_workers: Called only if there is something to read.
        progress: Told how far the running pass is.
        on_pass: Told the name of each pass that has work, before its progress starts from 0.
    """

    def __init__(
        self,
        database: Database,
        recipe: Recipe,
        start_workers: Callable[[], Workers],
        progress: Progress,
        on_pass: Callable[[str], None],
    ) -> None:
        self._database, self._recipe, self._start_workers = database, recipe, start_workers
        self._progress, self._on_pass = progress, on_pass
        self._report, self._cleanup = Report(), ExitStack()
        self._done = self._total = 0

    def run(
        self, scopes: Sequence[Scope], passes: Collection[str] | None, publish: Callable[[], None]
    ) -> Report:
        """Walk the folders, and do the passes.

        Args:
            scopes: The folders.
            passes: The names of those to do after the pictures; None for all.
            publish: Makes what is committed searchable. Called after each pass.
        """
        database, report = self._database, self._report
        schedule = Schedule(database, self._recipe)
        plans = [make_plan(database, scope, self._recipe, schedule, report) for scope in scopes]
        with self._cleanup:
            self._read_files(PICTURES, plans)
            publish()
            for later in schedule.passes:
                if passes is None or later.name in passes:
                    self._read_files(later.name, plans)
                    self._do_tasks(later, schedule, plans)
                    publish()
        for scope in scopes:
            report.skipped += Files(database).problems(scope).items()
            for name, count in schedule.left(scope).items():
                report.left[name] = report.left.get(name, 0) + count
        report.skipped = sorted(set(report.skipped))
        expire_orphans(database)
        return report

    def _read_files(self, name: str, plans: Sequence[Plan]) -> None:
        if not self._begin(name, sum(len(plan.to_read.get(name, ())) for plan in plans)):
            return
        reader, files = Reader(self._database, self._recipe, self._workers), Files(self._database)
        for plan in plans:
            jobs = (partial(reader.read, batch) for batch in in_batches(plan.to_read.get(name, ())))
            commit = partial(record_outcomes, files, plan, reader, self._report)
            run_jobs(jobs, self._workers.capacity, commit, self._advance)

    def _do_tasks(self, later: Pass[Any], schedule: Schedule, plans: Sequence[Plan]) -> None:
        tasks = {
            task.content: (task, plan.stamps[task.path])
            for plan in plans
            for task in schedule.pending(later, plan.scope)
            if task.path in plan.stamps  # Else it is offline.
        }
        if self._begin(later.name, len(tasks)):
            jobs = (partial(do_task, later, self._workers, *task) for task in tasks.values())
            commit = partial(record_tasks, later, self._report)
            run_jobs(jobs, self._workers.capacity, commit, self._advance)

    @cached_property
    def _workers(self) -> Workers:
        return self._cleanup.enter_context(closing(self._start_workers()))

    def _begin(self, name: str, total: int) -> bool:
        """Whether there is anything to do."""
        if total:
            self._workers.prepare(partial(self._on_pass, MODEL))
            self._done, self._total = 0, total
            self._on_pass(name)
            self._progress(0, total)
        return total > 0

    def _advance(self, count: int) -> None:
        self._done += count
        self._progress(self._done, self._total)
