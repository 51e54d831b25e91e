"""Time each feature in Python, on the command line and over HTTP, as a folder grows.

python benchmarks/interfaces.py WORK_FOLDER [COUNT]...

The rows are synthetic, and the files behind them are their own previews.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import httpx
from data import pictures, print_head, print_row
from speed import camera_folder
from synthetic import LATER_PASSES, Mixer
from timing import LOOKALIKE, empty_store, median_seconds, process

from lookalike import Collection, Filter
from lookalike.pictures.walk import walk

SLOW = ("Map", "Update with nothing new", "Export")


@contextmanager
def serving(folder, *options):
    """A client, and the server's process id."""
    command = [*LOOKALIKE, "serve", folder, "--no-browser", "--port=0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        origin, token = server.stdout.readline().strip().split("/?token=")
        headers = {"Authorization": f"Bearer {token}"}
        try:
            with httpx.Client(base_url=f"{origin}/api", headers=headers, timeout=600) as client:
                yield client, server.pid
        finally:
            server.kill()


def features(collection, folder, member, new, large):
    """For each: a Python call, a command and a route, given a member and two outside pictures."""

    def search(example, option="", value="", **python):
        given = {option: value} if option else {}
        route = f"search?{urlencode({'like': member.id} | given)}" if example is member else example
        command = [
            "search",
            os.fspath(example),
            "--in",
            folder,
            *[f"--{option}={value}"] * len(given),
        ]
        return partial(collection.search, example, **python or given), command, route

    words = partial(collection.search, text="a bus")
    return {
        "Search by a member": search(member),
        "Search by a new picture": search(new),
        "The same, of 12 megapixels": search(large),
        "Search by words": (words, ["search", "--text=a bus", "--in", folder], "search?text=a+bus"),
        "Search by colour and shape": search(member, "by", "colour,shape"),
        "Search with a filter": search(member, "pattern", "*7*", where=Filter(pattern="*7*")),
        "Two-stage search": search(member, "method", "two-stage"),
        "Map": (collection.map, ["map", folder, "-o", f"{folder}.png"], "map"),
        "Browse": (partial(collection.pictures, count=20), None, "pictures"),
        "Status": (collection.status, ["status", folder], "status"),
        "Update with nothing new": (collection.update, ["index", folder], None),
        "Export": (collection.export, ["export", folder, "-o", f"{folder}.npz"], None),
    }


def time_features(collection, folder, client, camera):
    def fetch(route):
        if isinstance(route, Path):
            client.post("search", content=route.read_bytes()).raise_for_status()
        else:
            client.get(route).raise_for_status()

    inputs = zip(collection.pictures(count=15), pictures("photos")[::60], camera, strict=False)
    trials = [features(collection, folder, *each) for each in inputs]
    for name in trials[0]:
        count = 3 if name in SLOW else 15
        calls, commands, routes = zip(*(trial[name] for trial in trials[:count]), strict=True)
        taken = [
            median_seconds(lambda call: call(), calls),
            commands[0] and process(*LOOKALIKE, *commands[0])[0],
            routes[0] and median_seconds(fetch, routes),
        ]
        print_row(name, *(f"{x * 1000:,.0f}" if x else "" for x in taken))


def main(work, counts):
    mixer, camera = Mixer(), sorted(camera_folder(work / "camera").iterdir())
    for count in counts:
        folder = work / f"stand-ins-{count}"
        with empty_store():
            collection = Collection(folder, profile="best", skip=LATER_PASSES)
            mixer.fill(collection, 0, count, with_files=True)
            collection.update()
            print_head(f"Milliseconds, {count:,} pictures", "Python", "Command", "HTTP")
            with serving(folder, "--no-update") as (client, _):
                time_features(collection, folder, client, camera)
        ours = median_seconds(walk, [os.fspath(folder)] * 3)
        theirs, _ = process("find", folder, "-type", "f", "-printf", "%s %T@ %C@ %p\n", times=3)
        print(f"\nThe walk takes {ours:.2f} s, and `find` with sizes and times {theirs:.2f} s.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), list(map(int, sys.argv[2:])) or [100, 10_000, 100_000])
