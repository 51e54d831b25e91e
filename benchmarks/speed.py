"""Index and search beside the peers: whole processes, empty stores, both sides decoding.

python benchmarks/speed.py WORK_FOLDER
"""

import random
import subprocess
import sys
from pathlib import Path

from data import DATA, pictures, print_head, print_row
from edits import edited
from PIL import Image
from timing import LOOKALIKE, empty_store, median_seconds, peer, process

from lookalike import Collection

PHOTOS, PLAIN = DATA / "photos", peer("plain_script")


def camera_folder(folder):
    """200 distinct 12-megapixel JPEGs, each another part of one of the six camera pictures."""
    folder.mkdir(parents=True, exist_ok=True)
    sources = [Image.open(path).convert("RGB") for path in sorted((DATA / "camera").iterdir())]
    for number in range(200):
        image, rng = sources[number % len(sources)], random.Random(number)
        if not (path := folder / f"{number}.jpg").exists():
            width = min(image.width, image.height * 4 / 3) * rng.uniform(0.3, 0.6)
            x, y = rng.uniform(0, image.width - width), rng.uniform(0, image.height - width * 3 / 4)
            box = x, y, x + width, y + width * 3 / 4
            image.resize((4000, 3000), Image.Resampling.BILINEAR, box).save(path, quality=92)
    return folder


def compare(task, ours, name, theirs):
    cells = (f"{taken:.3g} s" + f", {peak} MB" * bool(peak) for taken, peak in (ours, theirs))
    print_row(task, next(cells), name, next(cells), f"{theirs[0] / ours[0]:.2f}")


def index(folder, profile):
    return process(*LOOKALIKE, "index", folder, "--profile", profile)


def warm_search(folder, examples):
    collection = Collection(folder)
    collection.search(examples[0])
    ours = median_seconds(collection.search, examples)
    theirs = float(subprocess.check_output([*PLAIN, "embed", *examples], stderr=subprocess.DEVNULL))
    return (ours, 0), "plain script, embedding alone", (theirs, 0)


def copies_of(paths, folder):
    folder.mkdir(exist_ok=True)
    for number, path in enumerate(paths):
        (folder / f"{number}.jpg").write_bytes(edited(path, "crop to 40 to 95%", number))
    return sorted(folder.iterdir())


def main(work):
    camera, flat = camera_folder(work / "camera"), work / "plain.index"
    process(*peer("vit_b32"), "export", work / "vit.onnx")
    queries = copies_of(pictures("photos")[::40], work / "queries")
    for profile in ("best", "fast"):  # Models are built and read once before the clock runs.
        with empty_store():
            index(work / "queries", profile)
    print_head("Task", "Lookalike", "Peer", "Its time", "Times as fast")
    with empty_store() as home:
        best = index(PHOTOS, "best")
        stored = sum(path.stat().st_size for path in home.rglob("*")) / len(pictures("photos"))
        compare("Index `photos`", best, "plain script", process(*PLAIN, "index", PHOTOS, flat))
        cold = process(*LOOKALIKE, "search", queries[0], "--in", PHOTOS, times=5)
        theirs = process(*PLAIN, "search", queries[0], flat, times=3)
        compare("Cold search in `photos`", cold, "plain script", theirs)
        compare("Warm search in `photos`", *warm_search(PHOTOS, queries))
    with empty_store():
        theirs = process(*PLAIN, "index", camera, flat)
        compare("Index 200 camera JPEGs", index(camera, "best"), "plain script", theirs)
        queries = copies_of(sorted(camera.iterdir())[::20], work / "camera queries")
        compare("Warm search among them", *warm_search(camera, queries))
    with empty_store():
        theirs = process(*peer("vit_b32"), "index", work / "vit.onnx", PHOTOS)
        compare("Index `photos`, `fast`", index(PHOTOS, "fast"), "ViT-B/32", theirs)
    with empty_store():
        compare("Index `photos`, `classic`", index(PHOTOS, "classic"), "`best`", best)
    theirs = process(sys.executable, "-c", "import numpy", times=9)
    compare("`--help`", process(*LOOKALIKE, "--help", times=9), "`import numpy`", theirs)
    print(f"\nThe store holds {stored / 1000:.1f} KB for each of the `photos`.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
