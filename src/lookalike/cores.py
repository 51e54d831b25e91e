"""How many processor cores this process may use."""

import os


def usable_cores() -> int:
    """Count the cores, as far as the system limits this process to some."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
