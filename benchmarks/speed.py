"""Index and search beside the peers and release 0.1.0: whole processes, with empty stores.

python benchmarks/speed.py WORK_FOLDER [photos] [profiles] [camera]
"""

import random
import subprocess
import sys
from pathlib import Path

from data import DATA, pictures, print_head, print_row
from PIL import Image
from timing import LOOKALIKE, empty_store, peer, process, released

PHOTOS, PLAIN, ONNX = DATA / "photos", peer("plain_script"), peer("onnx_float32")
WARM = Path(__file__).with_name("warm.py")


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


def printed_seconds(*command):
    return float(subprocess.check_output(command, stderr=subprocess.DEVNULL)), 0


def crops_of(paths, folder):
    """The middle half of each picture's area."""
    folder.mkdir(exist_ok=True)
    for number, path in enumerate(paths):
        image = Image.open(path)
        box = [side * share for share in (0.15, 0.85) for side in image.size]
        image.crop(box).save(folder / f"{number}.jpg", quality=85)
    return sorted(folder.iterdir())


def exported(work, name):
    if not (model := work / f"{name}.onnx").exists():
        process(*ONNX, "export", name, model)
    return model


def prepare(python, queries, *options):
    """Build and read the models once before the clock runs."""
    with empty_store():
        folder = queries[0].parent
        process(*python, "-m", "lookalike", "search", "--text=a bus", "--in", folder, *options)


def measure(python, folder, queries):
    """Each task's seconds and megabytes, for one release."""
    command = [*python, "-m", "lookalike"]
    prepare(python, queries)
    with empty_store() as home:
        found = {"Index": process(*command, "index", folder)}
        stored = sum(path.stat().st_size for path in home.rglob("*"))
        for name, query in (("Cold search", queries[0]), ("Cold search by words", "--text=a bus")):
            found[name] = process(*command, "search", query, "--in", folder, times=5)
        found["Warm search"] = printed_seconds(*python, WARM, folder, *queries)
        members = sorted(folder.rglob("*.jpg"))[::8]
        found["Warm search by a member"] = printed_seconds(*python, WARM, folder, *members)
    return found, stored


def photos(work):
    queries, flat = crops_of(pictures("photos")[::20], work / "queries"), work / "plain.index"
    ours, stored = measure([sys.executable], PHOTOS, queries)
    before, _ = measure(released(work), PHOTOS, queries)
    for task in ours:
        compare(f"{task}, `photos`", ours[task], "0.1.0", before[task])
    theirs = process(*PLAIN, "index", PHOTOS, flat)
    compare("Index", ours["Index"], "plain script", theirs)
    with empty_store():
        pictures_alone = process(*LOOKALIKE, "index", PHOTOS, "--skip=writing,films")
    compare("Index, skipping writing and films", pictures_alone, "plain script", theirs)
    theirs = process(*PLAIN, "search", queries[0], flat, times=3)
    for task in ("Cold search", "Cold search by words"):
        compare(task, ours[task], "plain script, by example", theirs)
    theirs = printed_seconds(*PLAIN, "embed", *queries)
    compare("Warm search", ours["Warm search"], "plain script, embedding alone", theirs)
    theirs = process(*ONNX, "index", exported(work, "siglip2"), PHOTOS)
    compare("Index", ours["Index"], "float32 on ONNX Runtime", theirs)
    print(f"\nThe store holds {stored / len(pictures('photos')) / 1000:.1f} KB a picture.\n")


def profiles(work):
    prepare(
        [sys.executable], crops_of(pictures("photos")[::20], work / "queries"), "--profile=fast"
    )
    peers = {
        "fast": ("ViT-B/32", [*ONNX, "index", exported(work, "vit-b32"), PHOTOS]),
        "classic": (
            "0.1.0",
            [*released(work), *LOOKALIKE[1:], "index", PHOTOS, "--profile=classic"],
        ),
    }
    for profile, (name, command) in peers.items():
        with empty_store():
            ours = process(*LOOKALIKE, "index", PHOTOS, "--profile", profile)
        with empty_store():
            compare(f"Index `photos`, `{profile}`", ours, name, process(*command))
    theirs = process(sys.executable, "-c", "import numpy", times=9)
    compare("`--help`", process(*LOOKALIKE, "--help", times=9), "`import numpy`", theirs)


def camera(work):
    folder = camera_folder(work / "camera")
    queries = crops_of(sorted(folder.iterdir())[::20], work / "camera queries")
    ours, _ = measure([sys.executable], folder, queries)
    theirs = process(*PLAIN, "index", folder, work / "plain.index")
    compare("Index 200 camera JPEGs", ours["Index"], "plain script", theirs)
    theirs = printed_seconds(*PLAIN, "embed", *queries)
    compare("Warm search among them", ours["Warm search"], "plain script, embedding alone", theirs)


if __name__ == "__main__":
    work, *chosen = sys.argv[1:]
    Path(work).mkdir(parents=True, exist_ok=True)
    print_head("Task", "Lookalike", "Peer", "Its time", "Times as fast")
    for table in (photos, profiles, camera):
        if table.__name__ in chosen or not chosen:
            table(Path(work).resolve())
