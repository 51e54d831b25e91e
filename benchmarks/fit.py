"""Fit the constants that are measured, and print them with their figures on sets left out.

python benchmarks/fit.py [examples] [words] [other_models] [mean_part]

The first three give those of ranking/confidence.py, and `CALIBRATIONS` in encoders/table.py.
`mean_part` rewrites encoders/mean_part.npy, after which all stored parts are out of date.
"""

import sys

import numpy as np
from data import ROOT, SETS, pictures, print_head, print_row
from labelled import captions, class_name, from_outside, indexed, labelled, part

from lookalike import Query, read_picture
from lookalike.encoders import siglip
from lookalike.encoders.table import DEFAULT_MODEL, load_encoder
from lookalike.ranking.confidence import log_length, logistic
from lookalike.ranking.diffusion import Diffusion
from lookalike.ranking.refining import Refined
from lookalike.search.hints import words_vector

HITS, QUERIES = 20, 24
KINDS = ("covers", "emoji", *SETS)
"""The sets that confidence is fitted on. `things` is kept for the figures. In `scenes` and
`products` another class is often the same kind of thing, another sunset or apple."""


def regression(cases):
    """Logistic regression by Newton's method, on triples of features, labels and weights."""
    features, labels, weights = (np.concatenate(x) for x in zip(*cases, strict=True))
    found = np.zeros(features.shape[1])
    for _ in range(25):
        chance = logistic(features @ found)
        curvature = (features.T * weights * chance * (1 - chance)) @ features
        found += np.linalg.solve(curvature, features.T @ (weights * (labels - chance)))
    return found


def example_cases(name, profile):
    """Searches by pictures from outside, whose class the folder holds or lacks.

    The folders are two thirds of the classes, a hundred and a dozen of those pictures, and one
    class alone. Hits count by one over their place, as people read them.
    """
    snapshot, classes = labelled(name, profile=profile)
    random, kinds = np.random.default_rng(0), np.unique(classes)
    kinds = random.permutation(kinds)[len(kinds) // 3 :]
    is_held = np.isin(classes, kinds) & (random.random(len(classes)) > 0.1)
    small = [is_held & (np.cumsum(is_held) <= size) for size in (100, 12)]
    for mask in (is_held, *small, is_held & (classes == kinds[0])):
        folder, theirs = part(snapshot, classes, mask)
        is_present, count = np.isin(classes, theirs), QUERIES if mask is is_held else QUERIES // 3
        for wanted in (is_present & ~mask, ~is_present):
            for row in random.permutation(np.flatnonzero(wanted))[:count]:
                query = Query([from_outside(snapshot, row)])
                notes = Refined(Diffusion()).rank(query, folder, k=HITS).note
                first = np.argsort(-notes.scores)[:HITS]
                is_right = theirs[notes.close_up.rows[first]] == classes[row]
                case = notes.features[first], is_right, 1 / np.arange(1, len(first) + 1)
                yield case, is_present[row], mask is is_held


def examples():
    for profile in ("best", "classic"):
        found = {name: list(example_cases(name, profile)) for name in KINDS}
        print(f"\n{profile}:", regression(x[0] for each in found.values() for x in each).round(2))
        print_head("Left out of the fit", "Present, with a good match", "Absent, with one", "Right")
        for name, own in found.items():
            model = regression(x[0] for other in found if other != name for x in found[other])
            whole = [(x[0] @ model > 0, x[1], present) for x, present, is_whole in own if is_whole]
            shares = (np.mean([x.any() for x, _, y in whole if y == z]) for z in (True, False))
            print_row(name, *shares, np.concatenate([y[x] for x, y, _ in whole]).mean())


def words_cases(cosines, is_right, texts):
    """The best three right and wrong pictures of each text, as if it were present and absent."""
    for line, right, text in zip(cosines, is_right, texts, strict=True):
        count = min(3, right.sum())
        best = np.concatenate([np.sort(line[x])[-count:] for x in (right, ~right)])
        features = np.column_stack([best, np.full(2 * count, log_length(text)), best**0])
        yield features, np.repeat([1, 0], count), np.full(2 * count, 1 / count / len(texts))


def words(profile="best", model=DEFAULT_MODEL, names=("logos", "clipart", "photos", "emoji")):
    """`things` is left out of the default fit; the figures are measured on it."""
    encoder, cases, unrelated = load_encoder(model, profile), [], []
    for name in names:
        snapshot, classes = labelled(name, profile=profile, model=model)
        kinds, vectors = np.unique(classes)[:60], snapshot.vectors["meaning"]
        texts = list(map(class_name, kinds))
        cosines = np.array([vectors @ words_vector(text, encoder) for text in texts])
        cases += words_cases(cosines, classes == kinds[:, None], texts)
        unrelated.append((vectors @ vectors.T)[classes != classes[:, None]].mean())
    if len(names) > 1:
        exported = indexed(profile, "captions/pictures", model=model).export()
        files, texts = zip(*captions("en")[:60], strict=True)
        cosines = np.array([exported["meaning"] @ words_vector(text, encoder) for text in texts])
        own = np.array([path.rpartition("/")[2] for path in exported["paths"]])
        cases += words_cases(cosines, own == np.array(files)[:, None], texts)
    else:
        cases = [(x[:, [0, 2]], y, z) for x, y, z in cases]
    *slopes, offset = regression(cases)
    print(model, profile, "per cosine and length", np.round(slopes, 2), end=" ")
    print(f"words {-offset / slopes[0]:.3f}, unrelated {min(unrelated):.2f}")


def other_models():
    """The levels of the other encoders, from `things` alone."""
    for profile, model in [
        ("best", DEFAULT_MODEL),
        ("fast", DEFAULT_MODEL),
        ("best", "google/siglip-base-patch16-224"),
        ("fast", "google/siglip-base-patch16-224"),
    ]:
        words(profile, model, ("things",))


def mean_part():
    paths = [x for name in ("logos", "clipart", "photos", "textures") for x in pictures(name)[::10]]
    embed = load_encoder(DEFAULT_MODEL, "best").embed_parts
    rest = np.mean([embed([read_picture(path)]).vectors[0].mean(0) for path in paths], 0)
    target = ROOT / "src" / "lookalike" / "encoders" / "mean_part.npy"
    np.save(target, (siglip.mean_part() + rest).astype(np.float16))


if __name__ == "__main__":
    for fit in (examples, words, other_models, mean_part):
        if fit.__name__ in sys.argv or (len(sys.argv) == 1 and fit is not mean_part):
            fit()
