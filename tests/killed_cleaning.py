"""One step of cleaning, for a process of its own that kills itself part of the way through."""

import os
import signal
import sys

from lookalike import Collection

_FILE_EVENTS = {"open", "os.rename", "os.mkdir", "os.rmdir", "os.remove"}


def run_until_killed(step, folder, environment, events):
    """SIGKILL comes just before the `events`-th operation on a file in `folder` or the trash."""
    os.environ.update(environment)
    watched = (str(folder), environment["XDG_DATA_HOME"])

    def count_down(event, arguments):
        nonlocal events
        is_watched = event in _FILE_EVENTS and not isinstance(arguments[0], int)
        if is_watched and os.fsdecode(arguments[0]).startswith(watched):
            events -= 1
            if events == 0:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count_down)
    if step == "restore":
        Collection(folder, profile="classic").restore()
    else:
        step.apply()
