"""What decoding in worker processes costs and gains, beside an earlier checkout.

python benchmarks/workers.py EARLIER_CHECKOUT [speed] [gil] [uploads]

Both sides use the first SigLIP, which is the only model of the first release. `gil` needs py-spy.
"""

import io
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil
from data import DATA, ROOT, pictures, print_head, print_row
from PIL import Image

MODEL = "google/siglip-base-patch16-224"
INDEXED, SEARCHES, SAMPLES_A_SECOND, UPLOADS = 500, 7, 500, 12


def lookalike(checkout, home, *arguments):
    """The command and environment that run one checkout on one store."""
    environment = os.environ | {"PYTHONPATH": str(checkout / "src"), "LOOKALIKE_HOME": str(home)}
    environment |= {"LOOKALIKE_MODEL": MODEL} if checkout == ROOT else {}
    return [sys.executable, "-m", "lookalike", *map(str, arguments)], environment


def timed(command, environment):
    """Seconds on the clock, and on the processor in all processes."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    clock, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return clock, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def print_times(task, earlier, now):
    cells = [f"{clock:.2f} s ({busy:.2f} s)" for clock, busy in (earlier, now)]
    print_row(task, *cells, f"{now[0] / earlier[0]:.2f} ({now[1] / earlier[1]:.2f})")


def speed(earlier, work):
    folder, example = work / "pictures", work / "example.jpg"
    folder.mkdir()
    for number, path in enumerate(pictures("photos")[:: 1000 // INDEXED]):
        shutil.copy(path, folder / f"{number}.jpg")
    shutil.copy(pictures("photos")[1], example)
    print_head("Clock (processor)", "Earlier", "Now", "Now / earlier")
    for profile in ("classic", "best"):
        sides = [(earlier, work / f"earlier {profile}"), (ROOT, work / f"now {profile}")]
        index = ["index", folder, "--profile", profile]
        runs = [lookalike(*sides[0], *index), lookalike(*sides[1], *index, "--skip=writing")]
        print_times(f"Index {INDEXED} `photos`, `{profile}`", *(timed(*run) for run in runs))
        for kind, source in (("new", example), ("indexed", folder / "0.jpg")):
            runs = [lookalike(*side, "search", source, "--in", folder) for side in sides]
            rounds = [[timed(*run) for run in runs] for _ in range(SEARCHES)]
            print_times(f"Cold search, `{profile}`, {kind} example", *np.median(rounds, axis=0))


def gil(earlier, work):
    """Samples in which a thread holds the GIL, less those of a run on twelve pictures."""

    def held(checkout, profile, folder):
        with tempfile.TemporaryDirectory() as home:
            skip = ["--skip=writing"] * (checkout == ROOT)
            command, env = lookalike(checkout, home, "index", folder, "--profile", profile, *skip)
            spy = ["py-spy", "record", "--gil", "--nonblocking", f"--rate={SAMPLES_A_SECOND}"]
            spy += ["--format=raw", f"--output={work / 'samples'}", "--"]
            subprocess.run([*spy, *command], env=env, capture_output=True)
        lines = (work / "samples").read_text().splitlines()
        return sum(int(line.split()[-1]) for line in lines) / SAMPLES_A_SECOND

    few, count = work / "few", len(pictures("photos")) - 12
    few.mkdir()
    for path in pictures("photos")[:12]:
        shutil.copy(path, few)
    print_head("GIL of the calling process, for each picture", "Earlier", "Now")
    for profile in ("classic", "best"):
        sides = [held(x, profile, DATA / "photos") - held(x, profile, few) for x in (earlier, ROOT)]
        print_row(f"`{profile}`", *(f"{seconds / count * 1000:.2f} ms" for seconds in sides))


def large_uploads():
    """Files of about 60 MiB, by format."""
    noise = np.random.default_rng(0).integers(256, size=(4500, 4600, 3), dtype=np.uint8)
    for format, options in (("PNG", {"compress_level": 0}), ("TIFF", {})):
        stream = io.BytesIO()
        Image.fromarray(noise).save(stream, format, **options)
        yield format, stream.getvalue()
    rectangles = b'<rect x="1" y="2" width="30" height="40"/>' * 1_490_000
    yield "SVG", b'<svg xmlns="http://www.w3.org/2000/svg">' + rectangles + b"</svg>"


def uploads(earlier, work):
    folder = shutil.copytree(pictures("things")[0].parent, work / "served")
    timed(*lookalike(ROOT, work / "server", "index", folder))
    command, env = lookalike(ROOT, work / "server", "serve", folder, "--no-browser", "--port", 0)
    print_head(f"{UPLOADS} uploads at once", "Answers", "Peak of the server and its workers")
    with psutil.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            origin, token = server.stdout.readline().strip().split("/?token=")
            headers = {"Authorization": f"Bearer {token}"}
            client = httpx.Client(base_url=origin, headers=headers, timeout=900, trust_env=False)
            for format, data in large_uploads():
                codes, peak = upload_at_once(client, data, server)
                print_row(f"{format}, {len(data) / 1024**2:.0f} MiB", codes, f"{peak / 1e6:.0f} MB")
        finally:
            server.kill()


def upload_at_once(client, data, server):
    with ThreadPoolExecutor(UPLOADS) as threads:
        posts = [threads.submit(client.post, "/api/search", content=data) for _ in range(UPLOADS)]
        peak = 0
        while not all(post.done() for post in posts):
            peak = max(peak, sum(map(resident_bytes, [server, *server.children()])))
            time.sleep(0.02)
    return sorted({post.result().status_code for post in posts}), peak


def resident_bytes(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


if __name__ == "__main__":
    for part in (speed, gil, uploads):
        if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            with tempfile.TemporaryDirectory() as work:
                part(Path(sys.argv[1]).resolve(), Path(work))
