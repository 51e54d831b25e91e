"""Find the source of seeded edits among the five sets, beside pHash and the embedding alone.

python benchmarks/copies.py WORK_FOLDER [--per-cell N] [--seed N] [--profile NAME]
"""

import argparse
import random
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from filecmp import cmp
from itertools import combinations
from pathlib import Path

import imagehash
import numpy as np
from data import FOLDERS, ROOT, SETS, pictures, print_head, print_row
from edits import EDITS, edited, flat

from lookalike import Collection
from lookalike.cores import usable_cores

NOT_COUNTED = {("crop to 15%", "clipart"), ("crop to 15%", "shapes")}


def plant(work, per_cell, seed):
    """{copy: (edit, set, source)}. Every copy has a source of its own."""
    work.mkdir(parents=True, exist_ok=True)
    planted = {}
    for name in SETS:
        sources = random.Random(f"{seed}:{name}").sample(pictures(name), per_cell * len(EDITS))
        for number, source in enumerate(sources):
            edit, path = list(EDITS)[number % len(EDITS)], work / f"{name}-{number}.jpg"
            if not path.exists():
                path.write_bytes(edited(source, edit, f"{seed}:{path.name}"))
            planted[path] = edit, name, source
    return planted


def own_copies():
    """{picture: its family}, for the copies that the sets hold themselves."""
    lines = (ROOT / "benchmarks" / "own_copies.txt").read_text().splitlines()
    families = [line.split() for line in lines if not line.startswith("#")]
    return {FOLDERS[0].parent / path: number for number, x in enumerate(families) for path in x}


def phash(path):
    return imagehash.phash(flat(path)).hash.ravel()


def find_sources(collection, planted, hits, same):
    files = [path for name in SETS for path in pictures(name)]
    hashes = np.array([phash(path) for path in files])
    cells, peers = defaultdict(list), defaultdict(list)
    for copy, (edit, name, source) in planted.items():
        first = hits[copy][0]
        cells[edit, name].append(same(first.path, source) and first.relation != "similar")
        if (edit, name) not in NOT_COUNTED:
            by_hash = files[(hashes != phash(copy)).sum(1).argmin()]
            by_meaning = collection.search(copy, k=1, by=[collection._library.setup.base[0]])[
                0
            ].path
            found = [cells[edit, name][-1], same(by_hash, source), same(by_meaning, source)]
            peers[edit].append(
                [*found, found[0] and first.path.read_bytes() == source.read_bytes()]
            )
    print_head("Edit", *SETS, "Counted", "pHash", collection._library.setup.base[0])
    for edit in EDITS:
        print_row(edit, *(np.mean(cells[edit, x]) for x in SETS), *np.mean(peers[edit], 0)[:3])
    counted = [[cells[e, x] for e in EDITS if (e, x) not in NOT_COUNTED] for x in SETS]
    *overall, exactly = np.concatenate(list(peers.values())).mean(0)
    print_row("All counted", *map(np.mean, counted), *overall)
    print(f"\nWithout credit for the sets' own copies of the source: {exactly:.3f}")


def count_false_copies(collection, planted, hits, same):
    wrong = dict.fromkeys(SETS, 0)
    for copy, (_, name, source) in planted.items():
        # Each pair is verified on its own, so the source's presence changes no other verdict.
        marked = [hit.path for hit in hits[copy] if hit.relation != "similar"]
        wrong[name] += any(not same(path, source) for path in marked)
    print(f"\nQueries with another picture marked a copy: {wrong}, of {len(planted)} in all")
    unrelated = 0
    for name, folder in zip(SETS, FOLDERS, strict=True):
        others = Collection(*set(FOLDERS) - {folder}, profile=collection.profile)
        for path in random.Random(0).sample(pictures(name), 200):
            if (first := others.search(path, k=1)[0]).relation != "similar":
                unrelated += 1
                print(path, first.path, first.edit)
    print(f"Of 1,000 pictures searched for in the other four sets, marked a copy: {unrelated}")


def group(collection, planted, same):
    origin = {copy: source for copy, (_, _, source) in planted.items()}
    groups = collection.duplicates()
    pairs = {frozenset(pair) for each in groups for pair in combinations(each.paths, 2)}
    right = {x for x in pairs if cmp(*x) or same(*(origin.get(path, path) for path in x))}
    with_planted = {pair for pair in pairs if pair & origin.keys()}
    counted = [x for x, (edit, name, _) in planted.items() if (edit, name) not in NOT_COUNTED]
    print_head("Recall of planted pairs", "Precision, pairs with a planted copy", "All pairs")
    recall = np.mean([frozenset((copy, origin[copy])) in pairs for copy in counted])
    print_row(recall, len(right & with_planted) / len(with_planted), len(right) / len(pairs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--per-cell", type=int, default=40)
    parser.add_argument("--seed", type=int, default=13)
    parser.add_argument("--profile", default="best")
    arguments = parser.parse_args()
    work = arguments.work.resolve() / f"edits-{arguments.seed}-{arguments.per_cell}"
    planted, families = plant(work, arguments.per_cell, arguments.seed), own_copies()

    def same(first, second):
        return families.get(first, first) == families.get(second, second) or cmp(first, second)

    both = Collection(*FOLDERS, work, profile=arguments.profile)
    both.update()
    collection = Collection(*FOLDERS, profile=arguments.profile)
    with ThreadPoolExecutor(usable_cores()) as pool:
        hits = dict(zip(planted, pool.map(collection.search, planted), strict=True))
    find_sources(collection, planted, hits, same)
    group(both, planted, same)
    count_false_copies(collection, planted, hits, same)


if __name__ == "__main__":
    main()
