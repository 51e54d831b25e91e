"""What runs inside a worker process: answer pickled calls, one at a time."""

import os
import pickle
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from typing import IO

from lookalike.errors import LookalikeError

READY = b"lookalike worker "
"""Starts the line, ending in the process's id, after which a worker's output is pickles."""

_PIPE_BYTES = 1024**2  # Holds a whole picture, so that it is handed over in one go.


def serve() -> None:
    """Answer calls from standard input on standard output, until the input ends."""
    import_module("lookalike.pictures.decode")
    import_module("lookalike.pictures.limits").lift_pillow_limit()
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Decoders grumble about damaged files; each such file gets one line of ours instead.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1, 2):
        os.dup2(nowhere, standard_stream)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold private pictures.
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(answers, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    answers.write(b"\n%s%d\n" % (READY, os.getpid()))
    answers.flush()
    while calls.peek(1):
        answers.write(_answer(calls))
        answers.flush()


def _answer(calls: IO[bytes]) -> bytes:
    module, name, args, kwargs = pickle.load(calls)
    try:
        function = getattr(import_module(module), name)
        return pickle.dumps((True, function(*args, **kwargs)), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        if not isinstance(error, LookalikeError):
            error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        return pickle.dumps((False, error), pickle.HIGHEST_PROTOCOL)
