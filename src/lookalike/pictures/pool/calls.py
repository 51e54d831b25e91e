"""The one pool that a process shares, and the ways to use it."""

import atexit
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lookalike.cores import usable_cores
from lookalike.pictures.pool.pool import Pool

if TYPE_CHECKING:
    from lookalike.pictures.decode import Source
    from lookalike.pictures.picture import Picture


POOL = Pool(usable_cores() + 2)
"""Indexing takes one worker for each core and a spare, which leaves one for a search."""

atexit.register(POOL.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.disown)


def run_in_worker[**P, T](function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a function that reads a file in a worker process, and wait for its result.

    Call this from several threads to use several cores.

    Args:
        function: Defined at the top level of a module that the worker can import.
        *args: Its arguments. They and its result are pickled. Paths must be absolute.
        **kwargs: Its keyword arguments.

    Raises:
        UnreadablePicture: The worker crashed, hung or took too much memory.
        LookalikeError: No worker can be started.
        Exception: Whatever `function` raised.
    """
    return POOL.run(function, args, kwargs)


def decode_in_worker(source: Source, *args: Any, **kwargs: Any) -> Picture:
    """`decode`, with the same arguments and errors, safe from a decoder that crashes or hangs.

    An array or a Pillow image needs no decoder, and is converted in this process.
    """
    from lookalike.pictures.decode import decode

    if isinstance(source, str | os.PathLike):
        source = os.path.abspath(source)
    if isinstance(source, str | bytes):
        return run_in_worker(decode, source, *args, **kwargs)
    return decode(source, *args, **kwargs)


def start_worker() -> None:
    """Start a process that decodes pictures, and return at once.

    One starts by itself when it is needed. A short program that calls this before it uses any
    other name of Lookalike has that process load its libraries while the program loads its own.
    """
    POOL.start_one()
