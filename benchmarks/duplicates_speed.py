"""Time `duplicates` beside release 0.1.0 and two hashing tools, and count what each one finds.

python benchmarks/duplicates_speed.py WORK_FOLDER [PROFILE]

The folder holds 1,764 real pictures and 136 planted copies. It needs Debian's findimagedupes, and
what peers/phash.py names.
"""

import json
import random
import shutil
import subprocess
import sys
import time
from itertools import combinations
from pathlib import Path

from data import DATA, pictures, print_head, print_row
from PIL import Image, ImageOps
from timing import empty_store, peer, process, released

PLANTED = 136
EDITS = {
    "same": None,
    "resaved": lambda image: image,
    "halved": lambda image: image.reduce(2),
    "cropped": lambda image: ImageOps.crop(image, min(image.size) // 8),
}


def fill(folder):
    """Gather the pictures and plant copies among them. Gives the planted pairs, by name."""
    folder.mkdir(parents=True, exist_ok=True)
    sources = {name: pictures(name) for name in ("photos", "scenes", "covers", "receipts")}
    for name, paths in sources.items():
        for number, path in enumerate(paths):
            shutil.copyfile(path, folder / f"{name}-{number}{path.suffix}")
    originals = sorted(path for path in folder.iterdir() if "+" not in path.name)
    planted = set()
    for number, path in enumerate(random.Random(0).sample(originals, PLANTED)):
        name, edit = list(EDITS.items())[number % len(EDITS)]
        copy = path.with_name(f"{path.stem}+{name}.jpg")
        if edit:
            edit(Image.open(path).convert("RGB")).save(copy, quality=70)
        else:
            shutil.copyfile(path, copy)
        planted.add(frozenset([path.name, copy.name]))
    return planted


def source_of(name):
    return Path(name).stem.partition("+")[0]


def one_receipt():
    """Pairs of scans of the same receipt, by the set's own table."""
    [table] = (DATA / "receipts").glob("*.tsv")
    totals = dict(line.split("\t")[:2] for line in table.read_text().splitlines())
    keys = {f"receipts-{n}": totals[path.name] for n, path in enumerate(pictures("receipts"))}
    return {frozenset(pair) for pair in combinations(keys, 2) if len({*map(keys.get, pair)}) == 1}


def report(name, command, parse, planted):
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    taken = time.perf_counter() - start
    groups = [[Path(path).name for path in group] for group in parse(output)]
    pairs = {frozenset(pair) for group in groups for pair in combinations(group, 2)}
    sources = {frozenset(map(source_of, pair)) for pair in pairs} - one_receipt()
    # `photos` holds a few copies of its own, so pairs within it are not known to be wrong.
    wrong = [x for x in sources if len(x) == 2 and not all(y.startswith("photos") for y in x)]
    print_row(name, f"{taken:.3g} s", len(pairs & planted), len(wrong))


def our_groups(output):
    found = json.loads(output)
    groups = found["groups"] if isinstance(found, dict) else found
    return [[member["path"] for member in group["members"]] for group in groups]


def main(work, profile="classic"):
    planted = fill(folder := work / "duplicates")
    print_head("", "Time", f"Of {PLANTED} planted pairs", "Wrong pairs")
    for name, python in (("Lookalike", [sys.executable]), ("0.1.0", released(work))):
        command = [*python, "-m", "lookalike", "duplicates", folder, "--json"]
        with empty_store():
            taken, _ = process(*python, "-m", "lookalike", "index", folder, "--profile", profile)
            print_row(f"{name}, indexing", f"{taken:.3g} s", "", "")
            for run in ("after indexing", "again"):
                report(f"{name}, {run}", command, our_groups, planted)
    for name, command in (
        ("findimagedupes", ["findimagedupes", folder]),
        ("imagededup's pHash", [*peer("phash"), folder]),
    ):
        report(name, command, lambda output: map(str.split, output.splitlines()), planted)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
