"""Time calls and whole processes."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from data import ROOT

LOOKALIKE = [sys.executable, "-m", "lookalike"]


def peer(script):
    environment = Path(os.environ.get("LOOKALIKE_PEERS", ROOT / ".peers"))
    return [environment / "bin" / "python", ROOT / "benchmarks" / "peers" / f"{script}.py"]


def released(work, commit="c25eecf"):
    """The start of a command that runs Python with release 0.1.0, which needs pi-heif."""
    if not (folder := work / commit).exists():
        folder.mkdir(parents=True)
        source = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=source, check=True)
        compileall.compile_dir(folder, quiet=1)
    return ["env", f"PYTHONPATH={folder / 'src'}", sys.executable]


def seconds(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


def median_seconds(call, inputs):
    return statistics.median(seconds(call, each) for each in inputs)


def process(*command, times=1):
    """The median seconds of a whole command, and the peak megabytes of its largest process."""
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        # A forked child would report this process's peak as its own; GNU time's child cannot.
        timed = ["/usr/bin/time", "--format=%M", *map(str, command)]
        result = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if result.returncode:
            sys.exit(result.stderr.decode())
        taken.append(time.perf_counter() - start)
    return statistics.median(taken), int(result.stderr.split()[-1]) * 1024 // 10**6


@contextmanager
def empty_store():
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOOKALIKE_HOME"] = home
        try:
            yield Path(home)
        finally:
            os.environ.clear()
            os.environ.update(before)
