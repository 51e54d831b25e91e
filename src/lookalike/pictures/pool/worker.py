"""One worker process, as its parent sees it."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any, cast

from lookalike.errors import LookalikeError, UnreadablePicture
from lookalike.pictures.pool.group import ProcessGroup, disown_pipe
from lookalike.pictures.pool.serving import READY, serve

if TYPE_CHECKING:
    import psutil

# Unlike `multiprocessing`, this never imports the caller's script, and never forks its threads.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {serve.__module__} import serve; serve()"

_ENVIRONMENT = {
    # The workers fill the cores; the libraries' own threads would only get in their way.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    # Else glibc hands each picture's scratch memory back, which costs a quarter of the time.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 1024**2),
    "MALLOC_TRIM_THRESHOLD_": str(64 * 1024**2),
}


class Crashed(UnreadablePicture):
    """A worker ended during a call, and the pool had not killed it."""


class Worker:
    """Starts a process, and does not wait for it.

    Attributes:
        seconds: How long its call has run, as counted by the pool.
        is_paused: Whether it is waiting for others to give memory back.
    """

    def __init__(self, group: ProcessGroup) -> None:
        self.seconds, self.is_paused = 0.0, False
        self._pid: int | None = None
        self._handle: psutil.Process | None = None
        self._killed_for: Exception | None = None
        paths = [os.path.abspath(path) for path in sys.path]
        try:
            self._process = group.start(
                [sys.executable, "-X", f"utf8={sys.flags.utf8_mode}", "-c", _PROGRAM, *paths],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | _ENVIRONMENT,
            )
        except OSError as error:
            raise LookalikeError(f"cannot start a worker process ({error})") from error
        self._calls = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    def call(
        self, function: Callable[..., Any], args: Sequence[object], kwargs: Mapping[str, object]
    ) -> tuple[bool, Any]:
        """Gives True and the function's result, or False and the exception that it raised.

        Raises:
            Crashed: The process ended by itself.
            Exception: The reason that was given to `kill`.
        """
        if self._pid is None:
            self._await_start()
        call = (function.__module__, function.__name__, args, kwargs)
        try:
            pickle.dump(call, self._calls, pickle.HIGHEST_PROTOCOL)
            self._calls.flush()
            return cast(tuple[bool, Any], pickle.load(self._answers))
        except OSError, EOFError, pickle.UnpicklingError:
            raise self._killed_for or Crashed("the decoder crashed on it") from None

    @property
    def has_started(self) -> bool:
        """Whether it has loaded its libraries. The time that this takes is no file's fault."""
        return self._pid is not None

    def is_alive(self) -> bool:
        """Whether it can take another call."""
        return self._killed_for is None and self._process.poll() is None

    def memory(self) -> int:
        """The bytes that it holds in RAM; 0 while it starts and once it has ended."""
        return int(self._ask_system(lambda process: process.memory_info().rss) or 0)

    def set_paused(self, paused: bool) -> None:
        """Stop it where it is, or let it go on."""
        if paused != self.is_paused:
            self._ask_system(lambda process: process.suspend() if paused else process.resume())
            self.is_paused = paused

    def kill(self, reason: Exception) -> None:
        """End the process, so that its call raises `reason`."""
        self._killed_for = reason
        self._process.kill()

    def close(self) -> None:
        """End the process, and free what it held."""
        self._process.kill()
        self._answers.close()
        with suppress(OSError):  # Part of a call may still be waiting to be written.
            self._calls.close()
        with suppress(subprocess.TimeoutExpired):  # A dead network drive can hold it back.
            self._process.wait(timeout=1)

    def disown(self) -> None:
        """Let go of it in a forked copy of its parent."""
        disown_pipe(self._calls)
        disown_pipe(self._answers)
        self._process.returncode = 0

    def _await_start(self) -> None:
        """A failure here says nothing about any file, so it is no `UnreadablePicture`."""
        last_words = b"it ended without a word"
        for line in self._answers:
            if line.startswith(READY):
                # In a virtual environment on Windows, the child is only a launcher.
                self.seconds, self._pid = 0.0, int(line.removeprefix(READY))
                return
            last_words = line.strip() or last_words
        if self._killed_for and not isinstance(self._killed_for, UnreadablePicture):
            raise self._killed_for
        detail = last_words.decode(errors="replace")
        raise LookalikeError(f"cannot start a worker process with {sys.executable} ({detail})")

    def _ask_system(self, question: Callable[[psutil.Process], int | None]) -> int | None:
        if self._pid is None:
            return None
        import psutil

        try:
            self._handle = self._handle or psutil.Process(self._pid)
            return question(self._handle)
        except psutil.Error:
            return None
