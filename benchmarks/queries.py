"""Searches by words, colours and sketches, searches inside pictures, and confidence.

python benchmarks/queries.py [words] [inside] [confidence] [colours] [sketches]

All go through `Collection.search`.
"""

import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from data import DATA, SETS, pictures, print_head, print_row
from labelled import captions, class_name, indexed, row, scored
from PIL import Image
from sketches import traced

from lookalike import GOOD_MATCH
from lookalike.encoders import siglip

WITH_NAMES = ("clipart", "logos", "textures")
COLOURED = {
    ("flowers", "a flower"): ("red", "yellow", "pink", "white", "orange", "purple"),
    ("buses", "a bus"): ("red", "green", "blue", "yellow", "white"),
    ("horses", "a horse"): ("white", "brown", "black"),
    ("dinosaurs", "a dinosaur"): ("green", "brown"),
    ("elephants", "an elephant"): ("grey", "brown"),
}
BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


def classes_of(name):
    return sorted({path.parent for path in pictures(name)})


def remember_words():
    """Each text is searched for several times, and need be embedded only once."""
    embed = cache(siglip.Siglip.embed_words)
    siglip.Siglip.embed_words = lambda model, texts: embed(model, tuple(texts))


def words():
    languages, collection = ("en", "de", "fr", "cs"), indexed("best", "captions/pictures")
    print_head("The caption's picture comes first", *languages, "Mean")
    for title, method in (("Plain cosine", "meaning"), ("`auto`", "auto")):

        def is_first(name, text, method=method):
            return collection.search(text=text, k=1, method=method)[0].path.name == name

        row(title, [np.mean([is_first(*x) for x in captions(each)]) for each in languages])
    print_head("mAP of class names as words", *WITH_NAMES, "Mean")
    for title, method in (("Plain cosine", "meaning"), ("`auto`", "auto")):

        def quality(name, folder, method=method):
            hits = indexed("best", name).search(text=class_name(folder), k=None, method=method)
            return scored(np.array([hit.path.parent == folder for hit in hits]))[0]

        row(title, [np.mean([quality(name, x) for x in classes_of(name)]) for name in WITH_NAMES])


def planted_in_photographs():
    lines = (DATA / "inside" / "planted.tsv").read_text().splitlines()
    cells = (line.split("\t") for line in lines)
    return {name: (mark, tuple(map(int, box.split(",")))) for name, mark, _, box in cells}


def planted_in_screens(folder, marks):
    """The top of each screenshot, once as it is and three times with a mark of each size."""
    random, planted = np.random.default_rng(0), {}
    for number, path in enumerate(pictures("screens")):
        screen = Image.open(path).convert("RGB")
        screen = screen.crop((0, 0, screen.width, min(screen.size)))
        screen.save(folder / f"{number}.jpg")
        for share in (0.15, 0.25, 0.4):
            mark, side = marks[len(planted) % len(marks)], round(share * min(screen.size))
            left, top = (int(random.integers(length - side)) for length in screen.size)
            copy, drawing = screen.copy(), Image.open(mark).convert("RGBA").resize((side, side))
            copy.paste(drawing, (left, top), drawing)
            copy.save(folder / f"{number}-{share}.jpg")
            planted[f"{number}-{share}.jpg"] = mark.stem, (left, top, side, side)
    return planted


def holds_centre(region, box):
    x, y = box[0] + box[2] / 2, box[1] + box[3] / 2
    return bool(region) and 0 <= x - region.x <= region.width and 0 <= y - region.y <= region.height


def inside_row(title, collection, planted, marks, ask):
    precisions, centred, good, right = [], [], [], []
    for mark in marks:
        hits = collection.search(k=None, **ask(mark))
        is_true = np.array([planted.get(x.path.name, [""])[0] == mark.stem for x in hits])
        precisions.append(scored(is_true)[0])
        true = [hit for hit, flag in zip(hits, is_true, strict=True) if flag]
        centred += [holds_centre(hit.region, planted[hit.path.name][1]) for hit in true]
        good += [hit.confidence >= GOOD_MATCH for hit in hits]
        right += list(is_true)
    good, right = np.array(good), np.array(right)
    shares = good[right].mean(), (good & right).sum() / max(1, good.sum())
    print_row(title, np.mean(precisions), np.mean(centred), *shares)


def inside():
    marks, planted = sorted((DATA / "inside" / "marks").iterdir()), planted_in_photographs()
    photographs = indexed("best", "inside/pictures"), planted, marks
    print_head("", "mAP", "Region holds the centre", "True hits that are good", "Good hits true")
    inside_row("Without `inside`", *photographs, lambda x: {"examples": x})
    inside_row("`inside`", *photographs, lambda x: {"examples": x, "inside": True})
    named = {mark: mark.stem.replace("-", " ") for mark in marks}
    inside_row("By the mark's name", *photographs, lambda x: {"text": named[x], "inside": True})
    with tempfile.TemporaryDirectory() as folder:
        planted = planted_in_screens(Path(folder), marks)
        screens = indexed("best", folder), planted, marks
        inside_row("On `screens`", *screens, lambda x: {"examples": x, "inside": True})
        screens[0].forget()


def reliability(title, pairs):
    """For each band of confidence, the share of hits that are right, and their number."""
    confidences, right = np.array(pairs, float).T
    bands = [np.digitize(confidences, BINS) == band for band in range(1, len(BINS))]
    print_row(title, *(f"{right[x].mean():.2f} ({x.sum()})" if x.any() else "" for x in bands))


def searches_with_classes_absent(folds, each, others):
    """Lay `each` pictures a class of `things` in a folder, less one of so many folds in turn.

    Yields how a class was asked for, whether it is absent, and its first hits' confidences, each
    with whether the hit is right.
    """
    kinds = classes_of("things")
    for fold in range(folds):
        absent, present = kinds[fold::folds], kinds[(fold + 1) % folds :: folds]
        with tempfile.TemporaryDirectory() as folder:
            for path in (x for y in kinds if y not in absent for x in sorted(y.iterdir())[:each]):
                Path(folder, f"{path.parent.name} {path.name}").write_bytes(path.read_bytes())
            collection = indexed("best", folder, *others)
            for kind in absent + present:
                queries = [{"examples": max(kind.iterdir())}, {"text": class_name(kind)}]
                for by, query in zip(("example", "words"), queries, strict=True):
                    hits = collection.search(k=5, **query)
                    pairs = [(x.confidence, x.path.name.startswith(f"{kind.name} ")) for x in hits]
                    yield by, kind in absent, pairs
            indexed("best", folder).forget()


def confidence():
    """The example is the last picture of its class, which no folder holds."""
    large = (*SETS, "scenes", "covers")
    folders, found = {"100": (2, 4, ()), "315": (10, 7, ()), "5,000": (2, 7, large)}, {}
    for size, setting in folders.items():
        for by, is_absent, pairs in searches_with_classes_absent(*setting):
            found.setdefault((by, size), []).append((is_absent, pairs))
    print_head("A good match is found", "Class present", "Class absent")
    for (by, size), searches in sorted(found.items()):
        goods = ([x[0][0] >= GOOD_MATCH for y, x in searches if y == z] for z in (False, True))
        print_row(f"By {by}, among {size}", *map(np.mean, goods))
    print_head("Right among the first five hits", *(f"From {least}" for least in BINS[:-1]))
    for (by, size), searches in sorted(found.items()):
        reliability(f"By {by}, among {size}", [pair for _, pairs in searches for pair in pairs])


def colours():
    collection = indexed("best", "photos")
    print_head("Of the first ten hits, how many show the subject", "By colour")
    for (folder, text), names in COLOURED.items():
        searches = {name: collection.search(text=text, colour=name, k=10) for name in names}
        counts = {x: sum(hit.path.parent.name == folder for hit in y) for x, y in searches.items()}
        print_row(text, ", ".join(f"{name} {count}" for name, count in counts.items()))


def sketches():
    """One picture of each class of `things` is traced, and is itself no hit."""
    collection, found = indexed("best", "things"), {"`meaning`": [], "`auto`": []}
    for source in (min(kind.iterdir()) for kind in classes_of("things")):
        for title, scores in found.items():
            hits = collection.search(traced(source), k=None, method=title.strip("`"))
            others = [hit for hit in hits if hit.path != source]
            scores.append(scored(np.array([x.path.parent == source.parent for x in others])))
    print_head("Traced sketches in `things`", "mAP", "First hit right")
    for title, scores in found.items():
        print_row(title, *np.mean(scores, 0))


if __name__ == "__main__":
    remember_words()
    for table in (words, inside, confidence, colours, sketches):
        if table.__name__ in sys.argv or len(sys.argv) == 1:
            table()
