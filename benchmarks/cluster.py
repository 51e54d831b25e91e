"""The most pictures a second that one client can feed to a cluster and store.

python benchmarks/cluster.py

The ceiling is the pictures over the client's own processor time, which workers on the same cores
do not add to.
"""

import subprocess
import sys
import time

from data import DATA
from timing import empty_store

from lookalike import Collection

ADDRESS = "tcp://127.0.0.1:18786"
DASK, LOCAL = [sys.executable, "-m", "dask"], ["--host=127.0.0.1", "--no-dashboard"]
commands = [
    [*DASK, "scheduler", "--port=18786", "--dashboard-address=127.0.0.1:0", *LOCAL],
    *[[*DASK, "worker", ADDRESS, "--nthreads=4", "--no-nanny", *LOCAL]] * 2,
]
processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
try:
    with empty_store():
        Collection(DATA / "camera", profile="classic").update(cluster=ADDRESS)
        start = time.process_time()
        report = Collection(DATA / "photos", profile="classic").update(cluster=ADDRESS)
        print(f"{report.described / (time.process_time() - start):.0f} pictures a second")
finally:
    for process in processes:
        process.kill()
