"""Fit the copy model and the origin model, and report on each set from a fit that left it out.

python benchmarks/fit_copies.py WORK_FOLDER [--write]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import generations
import networks
import numpy as np
import pairs
from data import print_head, print_row
from edits import EDITS
from scipy.special import expit

from lookalike.copies.model import COEFFICIENTS
from lookalike.copies.origin import Traces
from lookalike.copies.record import Record
from lookalike.copies.verdict import GROUP_THRESHOLD, SEARCH_THRESHOLD, WORTH_READING, Verdict

RAISING = ("inliers", "shown", "part")
LOWERING = (  # noqa: SIM905
    "both_add shear sharper_part mismatch usual bad nearly_worst worst worst_bold replaced drift "
    "shading colour elsewhere"
).split()
SIGNS = [(name in RAISING) - (name in LOWERING) for name in Record._fields]
DRAWINGS = ("clipart", "shapes", "emoji", "logos")


def verdict_of(pair):
    return Verdict(1.0, pair.placement, pair.changes)


def is_unlabelled(pair):
    """Two signs that are one drawing, turned or recoloured. A search calls them copies."""
    if pair.is_copy or pair.set not in DRAWINGS or not pair.on_files or pair.changes.overlay:
        return False
    verdict = verdict_of(pair)
    return pair.set == "emoji" and (verdict.is_recoloured or not verdict.is_upright)


def fit_copies(measured):
    """Each pair counts on its files, and half as much on its previews."""
    used = [
        pair
        for pair in measured
        if not is_unlabelled(pair) and (pair.on_files or not pair.is_copy)  # Else it is misaligned.
    ]
    rows = [(x.on_previews, x.is_copy, 0.5) for x in used if x.on_previews]
    rows += [(x.on_files, x.is_copy, 1) for x in used if x.on_files]
    records, labels, weights = map(np.array, zip(*rows, strict=True))
    return networks.fit(records, labels, weights, SIGNS, hidden=4, decay=0.3, starts=3)


def score(network, pair):
    """As `duplicates` gives it: the files are read only if the previews leave a chance."""
    if not pair.on_files or expit(network.log_odds(pair.on_previews)) < WORTH_READING:
        return 0.0
    return float(expit(network.log_odds(pair.on_files)))


def fit_origin(traced):
    ours, theirs = (np.array([x[side] for x in traced]) for side in (2, 3))
    ones, signs = np.ones(len(traced)), [0] * 2 * len(Traces._fields)
    forward, backward = np.hstack([ours, theirs]), np.hstack([theirs, ours])
    return networks.fit(forward, ones, ones, signs, hidden=5, decay=0.4, starts=2, rivals=backward)


def report_sets(measured):
    print_head("Left out", "Copies", "Found", "Grouped", "Twins", "Called copies", "Grouped")
    for name in pairs.MAKERS:
        network = fit_copies([x for x in measured if x.set != name])
        own = [x for x in measured if x.set == name]
        copies = np.array([score(network, x) for x in own if x.is_copy] or [np.nan])
        twins = [x for x in own if x.kind == "twin"]
        scores = [score(network, x) for x in twins]
        joined = [
            x.names
            for x, value in zip(twins, scores, strict=True)
            if value >= GROUP_THRESHOLD and not verdict_of(x).is_another_sign
        ]
        found = [(copies >= x).mean() for x in (SEARCH_THRESHOLD, GROUP_THRESHOLD)]
        called = sum(x >= SEARCH_THRESHOLD for x in scores)
        print_row(name, len(copies), *found, len(twins), called, len(joined))


def report_edits(measured):
    print_head("Left out", "Copies", "Found", "Grouped")
    for kind in EDITS:
        network = fit_copies([x for x in measured if x.kind != kind])
        scores = np.array([score(network, x) for x in measured if x.kind == kind and x.is_copy])
        print_row(
            kind, len(scores), *((scores >= x).mean() for x in (SEARCH_THRESHOLD, GROUP_THRESHOLD))
        )


def report_origin(traced):
    right = Counter()
    for name in {x[0] for x in traced}:
        network = fit_origin([x for x in traced if x[0] != name])
        for _, kind, ours, theirs in (x for x in traced if x[0] == name):
            forward, backward = network.log_odds([ours + theirs, theirs + ours])
            right[kind, forward > backward] += 1
    print_head("Later file", "Pairs", "The original is told, with its set left out")
    for kind in generations.GENERATIONS:
        count = right[kind, True] + right[kind, False]
        print_row(kind, count, right[kind, True] / count)


def write(copy, origin, path=COEFFICIENTS):
    """One line for each input, under its name."""
    traces = [f"{side} {name}" for side in ("own", "other") for name in Traces._fields]
    models = []
    for name, network, inputs in (("copy", copy, Record._fields), ("origin", origin, traces)):
        rows = zip([*inputs, "bias"], network.weights.tolist(), strict=True)
        weights = ",\n".join(f'      "{key}": {json.dumps(row)}' for key, row in rows)
        votes = json.dumps(network.votes.tolist())
        models.append(
            f'  "{name}": {{\n    "weights": {{\n{weights}\n    }},\n    "votes": {votes}\n  }}'
        )
    path.write_text("{\n" + ",\n".join(models) + "\n}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the committed coefficients")
    arguments = parser.parse_args()
    measured, traced = (
        list(pairs.measured(arguments.work)),
        list(generations.traced(arguments.work)),
    )
    if arguments.write:
        write(fit_copies(measured), fit_origin(traced))
        return
    report_sets(measured)
    report_edits(measured)
    report_origin(traced)


if __name__ == "__main__":
    main()
