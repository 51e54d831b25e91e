"""The int8 encoders, and search by words, beside float32 SigLIP with all its tokens.

python benchmarks/encoder.py WORK_FOLDER

The float32 towers are this project's, which the tests hold to those of transformers.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from data import FOLDERS, SETS, print_head
from edits import flat
from labelled import indexed, row
from safetensors import safe_open

from lookalike.cores import usable_cores
from lookalike.encoders import towers
from lookalike.encoders.build import build_token_table
from lookalike.encoders.runtime import Session
from lookalike.encoders.siglip import Siglip
from lookalike.encoders.sizes import Sizes
from lookalike.encoders.table import DEFAULT_MODEL, MODELS
from lookalike.encoders.weights import WEIGHTS
from lookalike.evaluation.metrics import average_precision

WITH_NAMES = ("clipart", "logos", "textures")
MODEL = MODELS[DEFAULT_MODEL]


def float32(tower):
    with safe_open(MODEL.locate(WEIGHTS), "np") as file:
        session = Session(tower(file.get_tensor, Sizes(), False))
    return lambda values: session(values[None])[0]


def reference(paths, cache):
    if not cache.exists():
        tower = float32(towers.image_tower)
        with ThreadPoolExecutor(usable_cores()) as pool:
            vectors = pool.map(lambda x: tower(np.asarray(flat(x).resize((224, 224)))), paths)
            np.save(cache, list(vectors))
    return np.load(cache)


def plain_scores(vectors, classes):
    orders = (vectors @ -vectors.T).argsort(1, kind="stable")
    gains = [classes[order[order != i]] == classes[i] for i, order in enumerate(orders)]
    return np.mean([[average_precision(x), x[0]] for x in gains], 0)


def by_words(collection, vectors, classes, text_tower):
    scores, table = [], build_token_table(MODEL)
    for label in np.unique(classes):
        words = label.replace("_", " ")
        order = np.argsort(-vectors @ text_tower(table[Siglip(MODEL).tokenise(words)]))
        found = np.array([x.path.parent.name for x in collection.search(text=words, k=None)])
        scores.append([average_precision(x == label) for x in (classes[order], found)])
    return np.mean(scores, 0)


def main(work):
    work.mkdir(parents=True, exist_ok=True)
    text_tower, rows, words = float32(towers.text_tower), [], []
    for name, folder in zip(SETS, FOLDERS, strict=True):
        best, fast = (indexed(profile, folder).export() for profile in ("best", "fast"))
        vectors = reference(best["paths"], work / f"{name}-float32.npy")
        classes = np.array([Path(path).parent.name for path in best["paths"]])
        cosines = [(vectors * each["meaning"]).sum(1).mean() for each in (best, fast)]
        rows.append([*plain_scores(vectors, classes), *cosines])
        if name in WITH_NAMES:
            words.append(by_words(indexed("best", folder), vectors, classes, text_tower))
    print_head("", *SETS, "Mean")
    titles = ["float32: mAP", "float32: precision at 1", "`best`: cosine", "`fast`: cosine"]
    for title, values in zip(titles, np.array(rows, float).T, strict=True):
        row(title, values)
    print_head("mAP of class names as words", *WITH_NAMES, "Mean")
    for title, values in zip(["float32 cosine", "`auto`"], np.array(words).T, strict=True):
        row(title, values)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
