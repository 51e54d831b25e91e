"""Run jobs on threads, and commit their results every few seconds."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from lookalike.pictures.pool import POOL

COMMIT_SECONDS = 2.0
_TICK_SECONDS = 0.1
_QUEUED_FOR_EACH_THREAD = 3  # Enough to keep them busy during a commit.


def run_jobs[T](
    jobs: Iterable[Callable[[], Sequence[T]]],
    threads: int,
    commit: Callable[[Sequence[T]], None],
    advance: Callable[[int], None],
) -> None:
    """Run the jobs in order. What is finished is committed, also after Ctrl-C or an error.

    Args:
        jobs: Each gives a list of results.
        threads: How many run at once.
        commit: Keeps results. Called in this thread.
        advance: Told the number of new results several times a second, in this thread.
    """
    stopped, waiting = threading.Event(), iter(jobs)
    pool = ThreadPoolExecutor(threads, initializer=POOL.cancel_on, initargs=(stopped,))
    running: set[Future[Sequence[T]]] = set()
    results: list[T] = []
    due = time.monotonic() + COMMIT_SECONDS
    try:
        while True:
            more = islice(waiting, _QUEUED_FOR_EACH_THREAD * threads - len(running))
            running |= {pool.submit(job) for job in more}
            if not running:
                return
            finished, running = wait(running, _TICK_SECONDS, FIRST_COMPLETED)
            new = [result for future in finished for result in future.result()]
            results += new
            if results and time.monotonic() >= due:
                ready, results = results, []
                commit(ready)
                due = time.monotonic() + COMMIT_SECONDS
            advance(len(new))
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
        if results:
            commit(results)
