"""Measure copies and duplicates end to end, each time with models fitted without what is measured.

python benchmarks/copies.py WORK_FOLDER [PART ...] [--per-cell N] [--profile NAME]

The parts are: twins, search, peers, groups, against and best. WORK_FOLDER keeps the records of
`fit_copies.py`, which take a quarter of an hour the first time.
"""

import argparse
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from filecmp import cmp
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import fit_copies
import generations
import numpy as np
import pairs
from data import DATA, FOLDERS, SETS, pictures, print_head, print_row
from edits import EDITS, SINGLE, edited, flat, saved, steps_of

import lookalike
from lookalike import Collection
from lookalike.copies.model import fitted

CHANGE_A_SIGN = {
    "mirror",
    "quarter turn",
    "any angle",
    "stretched crop",
    "grey",
    "colour and contrast",
}
"""A drawing with one of these edits may be another sign, which is not to be grouped."""


class Planted(NamedTuple):
    path: Path
    source: Path
    set: str
    edit: str
    steps: list[str]


class Bench:
    def __init__(self, work, per_cell, profile):
        self.work, self.profile = work, profile
        self.measured = list(pairs.measured(work / "records"))
        self.planted = list(plant(work / f"edits-{per_cell}", per_cell))

    def run(self, left_out, function, *arguments):
        """Call a function in a copy of the package whose models saw none of those sets or edits."""
        copy = fit_copies.fit_copies([x for x in self.measured if not {x.set, x.kind} & left_out])
        with tempfile.TemporaryDirectory() as folder:
            package = shutil.copytree(Path(lookalike.__file__).parent, Path(folder, "lookalike"))
            fit_copies.write(copy, fitted("origin"), package / "copies" / "coefficients.json")
            sys.path.insert(0, folder)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                result = process.submit(
                    _checked, folder, function, self.profile, *arguments
                ).result()
            sys.path.remove(folder)
        return result


def _checked(folder, function, *arguments):
    assert lookalike.__file__.startswith(folder)
    return function(*arguments)


def plant(folder, per_cell):
    """Every copy has a source of its own."""
    for name in SETS:
        (folder / name).mkdir(parents=True, exist_ok=True)
        sources = random.Random(f"13:{name}").sample(pictures(name), per_cell * len(EDITS))
        for number, source in enumerate(sources):
            edit, path = list(EDITS)[number % len(EDITS)], folder / name / f"{name}-{number}.jpg"
            if not path.exists():
                path.write_bytes(edited(source, edit, f"13:{path.name}"))
            yield Planted(path, source, name, edit, steps_of(edit, f"13:{path.name}"))


def opened(profile, *folders):
    collection = Collection(*folders, profile=profile)
    collection.update(passes=["pictures"])
    return collection


def grouped(profile, folders, against=None):
    other = against and opened(profile, *against)
    return [group.paths for group in opened(profile, *folders).duplicates(other)]


def copies_found(profile, queries):
    collection = opened(profile, *FOLDERS)
    hits = (collection.search(query, k=5) for query in queries)
    return [[hit.path for hit in each if hit.relation != "similar"] for each in hits]


def are_one(first, second, same=pairs.same_picture()):  # noqa: B008
    return same.get(first, first) == same.get(second, second) or cmp(first, second, shallow=False)


def twins(bench):
    print_head("Set, left out of the fit", "Groups", "Groups that join different pictures")
    for name in (*pairs.DOCUMENTS, *pairs.SHOTS, "emoji"):
        groups = bench.run({name}, grouped, [DATA / name])
        wrong = [x for x in groups if not all(are_one(x[0], path) for path in x)]
        shown = [" ".join(str(path.relative_to(DATA / name)) for path in x) for x in wrong]
        print_row(name, len(groups), f"{len(wrong)} {'; '.join(shown)}".strip())


def search(bench):
    opened(bench.profile, bench.planted[0].path.parent.parent)  # Each is then described only once.
    for title, field, values in (("set", "set", SETS), ("kind of edit", "edit", EDITS)):
        cells, wrong = defaultdict(list), 0
        for value in values:
            own = [x for x in bench.planted if getattr(x, field) == value]
            for copy, hits in zip(
                own, bench.run({value}, copies_found, [x.path for x in own]), strict=True
            ):
                cells[copy.edit, copy.set].append(bool(hits) and cmp(hits[0], copy.source, False))
                wrong += not all(are_one(hit, copy.source) for hit in hits)
        print_head(f"Each {title} left out in turn", *SETS, "All")
        for edit in EDITS:
            print_row(edit, *(shares := [np.mean(cells[edit, x]) for x in SETS]), np.mean(shares))
        shares = [np.mean([cells[edit, x] for edit in EDITS]) for x in SETS]
        print_row("All", *shares, np.mean(shares))
        print(f"\nSearches that call another picture a copy: {wrong} of {len(bench.planted)}")


def peers(bench):
    from peers import copy_finders

    files = [path for name in SETS for path in pictures(name)]
    print_head("The source comes first", *SETS, "All")
    for find in (copy_finders.phash, copy_finders.pdq, copy_finders.sift):
        choices = find(map(flat, files), (flat(x.path) for x in bench.planted))
        right = defaultdict(list)
        for copy, choice in zip(bench.planted, choices, strict=True):
            right[copy.set].append(cmp(files[choice], copy.source, shallow=False))
        print_row(find.__name__, *(shares := [np.mean(right[x]) for x in SETS]), np.mean(shares))


def groups(bench):
    print_head("Set, left out of the fit", "Pairs allowed", "Recall", "Pairs grouped", "Wrong")
    for name in SETS:
        own = [x for x in bench.planted if x.set == name]
        found = bench.run({name}, grouped, [DATA / name, own[0].path.parent])
        joined = {frozenset(pair) for group in found for pair in combinations(group, 2)}
        is_drawn = name in ("clipart", "shapes")
        allowed = [x for x in own if not (is_drawn and CHANGE_A_SIGN & set(x.steps))]
        recall = np.mean([frozenset((x.path, x.source)) in joined for x in allowed])
        source = {x.path: x.source for x in own}
        wrong = [x for x in joined if not are_one(*(source.get(path, path) for path in x))]
        print_row(name, len(allowed), recall, len(joined), len(wrong))


def against(bench):
    (folder := bench.work / "stretched").mkdir(exist_ok=True)
    sources = {}
    for name in SETS:
        for number, source in enumerate(random.Random(name).sample(pictures(name), 30)):
            sources[path := folder / f"{name}-{number}.jpg"] = source
            if not path.exists():
                path.write_bytes(edited(source, "stretched crop", path.name))
    found = bench.run({"stretched crop"}, grouped, [folder], FOLDERS)
    is_found = {x: any({x, y} <= set(group) for group in found) for x, y in sources.items()}
    print_head("Stretched crops through --against", *SETS, "All")
    shares = [np.mean([y for x, y in is_found.items() if x.name.startswith(name)]) for name in SETS]
    print_row("Found", *shares, np.mean(shares))


def best(bench):
    later = generations.GENERATIONS | {
        "grey": lambda image, rng: saved(image.convert("L"), rng.randint(75, 98)),
        "caption": lambda image, rng: saved(SINGLE["caption"](image, rng), rng.randint(75, 98)),
        "cut off": None,
    }
    counts = defaultdict(list)
    for name in ("things", "inside"):  # Neither model is fitted on these.
        (folder := bench.work / f"generations-{name}").mkdir(exist_ok=True)
        rng, kinds = random.Random(f"best {name}"), [*later] * 12
        for number, source in enumerate(
            rng.sample(sorted(DATA.glob(f"{name}/*/*.jpg")), len(kinds))
        ):
            kind = kinds[number]
            paths = [folder / f"{number}-{side}.jpg" for side in rng.sample("ab", 2)]
            if not paths[1].exists():
                own = random.Random(f"{name} {number}")
                data = generations.first_generation(source, kind, own)
                made = later[kind](generations.opened(data), own) if later[kind] else None
                for path, content in zip(
                    paths, (data, made or data[: len(data) * 3 // 4]), strict=True
                ):
                    path.write_bytes(content)
                    os.utime(path, (1e9, 1e9))
            kinds[number] = kind, paths
        found = grouped(bench.profile, [folder])
        for kind, paths in kinds:
            group = next((x for x in found if set(paths) <= set(x)), None)
            counts[kind].append(np.nan if group is None else group[0] == paths[0])
    print_head("Beside a file that is", "Pairs", "Grouped", "The original is the best")
    for kind, outcomes in (counts | {"All": [x for each in counts.values() for x in each]}).items():
        print_row(kind, len(outcomes), int(np.isfinite(outcomes).sum()), np.nanmean(outcomes))


def main():
    parts = {part.__name__: part for part in (twins, search, peers, groups, against, best)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--per-cell", type=int, default=12)
    parser.add_argument("--profile", default="best")
    arguments = parser.parse_args()
    bench = Bench(arguments.work.resolve(), arguments.per_cell, arguments.profile)
    for name in arguments.parts:
        parts[name](bench)


if __name__ == "__main__":
    main()
