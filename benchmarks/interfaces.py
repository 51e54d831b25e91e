"""Time each feature in Python, on the command line and over HTTP, as a folder grows.

python benchmarks/interfaces.py WORK_FOLDER [COUNT]...

The rows are synthetic, and the files behind them are small stand-ins that are never decoded.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
from data import pictures, print_head, print_row
from synthetic import Mixer
from timing import LOOKALIKE, empty_store, median_seconds, process

from lookalike import Collection, Filter
from lookalike.pictures.walk import walk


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


def features(collection, folder):
    """For each: a Python call, a command and a route, given a member and an outside picture."""
    search = collection.search
    find = ["search", "--in", folder]
    return {
        "Search by a member": lambda x, new: (
            lambda: search(x),
            [*find, x.path],
            f"search?like={x.id}",
        ),
        "Search by a new picture": lambda x, new: (lambda: search(new), [*find, new], new),
        "Search by words": lambda x, new: (
            lambda: search(text="a bus"),
            [*find, "--text=a bus"],
            "search?text=a bus",
        ),
        "Search by colour and shape": lambda x, new: (
            lambda: search(x, by="colour,shape"),
            [*find, x.path, "--by=colour,shape"],
            f"search?like={x.id}&by=colour,shape",
        ),
        "Search with a filter": lambda x, new: (
            lambda: search(x, where=Filter(pattern="*7*")),
            [*find, x.path, "--pattern=*7*"],
            f"search?like={x.id}&pattern=*7*",
        ),
        "Two-stage search": lambda x, new: (
            lambda: search(x, method="two-stage"),
            [*find, x.path, "--method=two-stage"],
            f"search?like={x.id}&method=two-stage",
        ),
        "Map": lambda x, new: (collection.map, ["map", folder, "-o", f"{folder}.png"], "map"),
        "Browse": lambda x, new: (lambda: collection.pictures(count=20), None, "pictures"),
        "Status": lambda x, new: (collection.status, ["status", folder], "status"),
        "Update, nothing new": lambda x, new: (collection.update, ["index", folder], None),
        "Export": lambda x, new: (
            collection.export,
            ["export", folder, "-o", f"{folder}.npz"],
            None,
        ),
    }


def time_features(collection, folder, client):
    def fetch(route):
        is_upload = isinstance(route, Path)
        response = (
            client.post("search", content=route.read_bytes()) if is_upload else client.get(route)
        )
        response.raise_for_status()

    inputs = list(zip(collection.pictures(count=15), pictures("photos")[::60], strict=False))
    for name, feature in features(collection, folder).items():
        calls, commands, routes = zip(*(feature(*each) for each in inputs), strict=True)
        count = 15 if "earch" in name else 3
        taken = [
            median_seconds(lambda call: call(), calls[:count]),
            commands[0] and process(*LOOKALIKE, *commands[0])[0],
            routes[0] and median_seconds(fetch, routes[:count]),
        ]
        print_row(name, *(f"{x * 1000:,.0f}" if x else "" for x in taken))


def main(work, counts):
    mixer = Mixer()
    for count in counts:
        folder = work / f"stand-ins-{count}"
        with empty_store():
            collection = Collection(folder, profile="best")
            mixer.fill(collection, 0, count, with_prints=True, with_files=True)
            collection.update()
            print_head(f"Milliseconds, {count:,} pictures", "Python", "Command", "HTTP")
            with serving(folder, "--no-update") as (client, _):
                time_features(collection, folder, client)
        ours = median_seconds(walk, [os.fspath(folder)] * 3)
        theirs, _ = process("find", folder, "-type", "f", "-printf", "%s %T@ %C@ %p\n", times=3)
        print(f"\nThe walk takes {ours:.2f} s, and `find` with sizes and times {theirs:.2f} s.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), list(map(int, sys.argv[2:])) or [100, 10_000, 100_000])
