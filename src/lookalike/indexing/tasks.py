"""Do the tasks of a later pass, and commit them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from lookalike.errors import UnreadablePicture
from lookalike.indexing.batches import ends_the_run
from lookalike.indexing.describing import Recipe
from lookalike.indexing.passes import Pass, Task
from lookalike.indexing.reading import is_unchanged, reason_for, why_unopened
from lookalike.indexing.report import Report
from lookalike.indexing.workers import Workers
from lookalike.pictures.walk import Stamp
from lookalike.store.files import Files
from lookalike.store.results import Results


class Done(NamedTuple):
    """What became of a task.

    Attributes:
        result: What `Pass.work` gave.
        problem: Why there is no result.
        is_final: Whether to save it. If not, the task stays for the next run.
    """

    task: Task
    result: Any = None
    problem: str | None = None
    is_final: bool = True


def do_task(later: Pass[Any], workers: Workers, task: Task, stamp: Stamp) -> list[Done]:
    """Run one task, on the file as it was when it had `stamp`."""
    try:
        done = Done(task, workers.run(_work, [task.path], later.work, task.arguments))
    except UnreadablePicture as error:
        done = Done(task, problem=str(error), is_final=why_unopened(task.path) is None)
    except (OSError, MemoryError) as error:
        done = Done(task, problem=reason_for(error), is_final=False)
    except Exception as error:
        if ends_the_run(error):
            raise
        done = Done(task, problem=f"{error!r:.160}", is_final=False)
    return [done if is_unchanged(task.path, stamp) else Done(task, is_final=False)]


def record_tasks(later: Pass[Any], report: Report, finished: Sequence[Done]) -> None:
    """Save the results and failures, and name the failures in `report`."""
    report.skipped += [(x.task.path, f"{later.name}: {x.problem}") for x in finished if x.problem]
    final = {done.task.content: done for done in finished if done.is_final}
    with later.database.transaction():
        contents = list(Results(later.database).headers(list(final)))  # Not the forgotten ones.
        for content in contents:
            if (problem := final[content].problem) is None:
                later.save(content, final[content].result)
            else:
                later.save_failure(content, problem)
        Files(later.database).announce(contents)


def _work(
    paths: Sequence[str], recipe: Recipe, work: Callable[..., Any], arguments: Sequence[object]
) -> Any:
    return work(paths[0], recipe, *arguments)
