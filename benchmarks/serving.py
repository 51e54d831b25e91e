"""HTTP beside Python on a large real folder, and eight clients while a folder is indexed.

python benchmarks/serving.py LARGE_FOLDER
"""

import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from data import DATA
from interfaces import serving
from timing import empty_store, seconds

from lookalike import Collection


def http_beside_python(folder):
    collection = Collection(folder, profile="classic")
    collection.update()
    files, ours, theirs = collection.pictures(), 0, 0
    with serving(folder, "--no-update") as (client, _):

        def fetch(file):
            client.get("search", params={"like": file.id}).raise_for_status().json()

        fetch(files[0]), collection.search(files[0])
        for file in random.Random(0).sample(files, 100):
            ours, theirs = ours + seconds(fetch, file), theirs + seconds(collection.search, file)
    print(f"Among {len(files):,} pictures, a search from a result takes {ours * 10:.0f} ms over")
    print(f"HTTP and {theirs * 10:.0f} ms in Python, {ours / theirs:.2f} times as long.")


def private_megabytes(pid):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 977


def eight_clients():
    with empty_store(), serving(DATA / "textures") as (client, pid), ThreadPoolExecutor(8) as pool:
        while not (first := client.get("pictures").json()["pictures"]):
            time.sleep(0.2)
        end = time.monotonic() + 60

        def browse(seed):
            rng, shown, codes = random.Random(seed), first, []
            while time.monotonic() < end:
                response = client.get("search", params={"like": rng.choice(shown)["id"]})
                codes.append(response.status_code)
                shown = response.json().get("hits") or shown
            return codes

        runs, memory = [pool.submit(browse, seed) for seed in range(8)], []
        for _ in range(6):
            time.sleep(10)
            memory.append(private_megabytes(pid))
        status, codes = client.get("status").json(), [x for run in runs for x in run.result()]
    print(f"Eight clients made {len(codes)} searches; {sum(x != 200 for x in codes)} failed.")
    print(f"Indexing had reached {status['indexing']}. Private MB every ten seconds: {memory}")


http_beside_python(Path(sys.argv[1]))
eight_clients()
