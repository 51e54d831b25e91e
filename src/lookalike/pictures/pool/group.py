"""Start processes that end when this one does, even if it is killed and they are stuck."""

import os
import subprocess
import sys
from typing import IO, Any

# A worker's current folder could not be deleted on Windows, nor its drive unmounted elsewhere.
_NEUTRAL_FOLDER = os.path.dirname(sys.executable)


def disown_pipe(pipe: IO[bytes]) -> None:
    """Close a forked copy of a pipe, without writing out its buffer or taking its lock."""
    if not pipe.closed:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, pipe.fileno(), inheritable=False)
        os.close(nowhere)


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION on 64-bit Windows."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("other_limits", ctypes.c_int64 * 15),
        )

    class ProcessGroup:
        """A job object, whose processes Windows ends when its one handle is closed."""

        def __init__(self) -> None:
            self._kernel = ctypes.WinDLL("kernel32", use_last_error=True)
            self._kernel.CreateJobObjectW.restype = wintypes.HANDLE
            self._job: wintypes.HANDLE | None = None

        def start(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
            """`subprocess.Popen`, in the group and out of the reach of Ctrl-C."""
            if self._job is None:
                self._job = wintypes.HANDLE(self._kernel.CreateJobObjectW(None, None))
                limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
                self._kernel.SetInformationJobObject(
                    self._job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
                )
            process = subprocess.Popen(
                command, cwd=_NEUTRAL_FOLDER, creationflags=subprocess.CREATE_NO_WINDOW, **options
            )
            handle = wintypes.HANDLE(process._handle)  # type: ignore[attr-defined]
            self._kernel.AssignProcessToJobObject(self._job, handle)
            return process

        def close(self) -> None:
            """End all its processes."""
            if self._job is not None:
                self._kernel.CloseHandle(self._job)
                self._job = None

        def disown(self) -> None:
            """Windows does not fork."""

else:
    _LEADER = "import os; os.read(0, 1); os.killpg(os.getpid(), 9)"

    class ProcessGroup:
        """A process group, whose leader kills it when the pipe from this process is closed.

        A thread in each worker could not do that, since a stuck decoder may hold the GIL.
        """

        def __init__(self) -> None:
            self._leader: subprocess.Popen[bytes] | None = None

        def start(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
            """`subprocess.Popen`, in the group and out of the reach of Ctrl-C."""
            if self._leader is None or self._leader.poll() is not None:
                self._leader = subprocess.Popen(
                    [sys.executable, "-S", "-c", _LEADER],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd=_NEUTRAL_FOLDER,
                    process_group=0,
                )
            return subprocess.Popen(
                command, cwd=_NEUTRAL_FOLDER, process_group=self._leader.pid, **options
            )

        def close(self) -> None:
            """End all its processes."""
            if self._leader:
                self._leader.communicate()
                self._leader = None

        def disown(self) -> None:
            """Let go of it in a forked copy of the process that made it."""
            if self._leader and self._leader.stdin:
                disown_pipe(self._leader.stdin)
                self._leader.returncode = 0
