"""An inverted index of keypoints. It finds the source of a small crop, which looks like no copy.

A posting is one sorted 64-bit number: 20 bits of a keypoint to look it up by, 20 more to check
it by, and 24 for its row.
"""

from collections.abc import Sequence

import numpy as np

from lookalike.arrays import Array, Floats, Rows

_KEY_BITS, _CHECK_BITS, _ROW_BITS = 20, 20, 24
# Gradients that follow the keypoint's own direction are set almost always, and tell little.
_CHOSEN = np.random.default_rng(0).permutation(np.flatnonzero(np.arange(128) % 8))[:40]
_FLIPS = np.array([0, *(1 << bit for bit in range(_KEY_BITS))], np.uint64)
_MOST_WRONG_BITS, _CROWDED = 4, 200


def _signatures(keypoints: Array) -> Array:
    bits = np.unpackbits(keypoints["bits"], axis=1)[:, _CHOSEN]
    return np.asarray(bits @ (1 << np.arange(bits.shape[1], dtype=np.uint64)))


def postings_of(keypoints: Sequence[Array], first_row: int) -> Array:
    """Unsorted postings for consecutive rows."""
    rows = np.repeat(np.arange(len(keypoints)) + first_row, [len(k) for k in keypoints])
    signatures = np.concatenate([_signatures(k) for k in keypoints])
    return np.asarray(signatures << _ROW_BITS | rows.astype(np.uint64))


def most_voted(
    keypoints: Array, postings: Sequence[Array], count: int, budget: int = 1_000_000
) -> tuple[Rows, Floats]:
    """The rows that share the most, and the rarest, keypoints; and their votes.

    Each of `postings` is sorted. Fewer near misses of each key are looked up where they would
    yield over `budget` postings.
    """
    signatures = np.unique(_signatures(keypoints))
    expected = len(signatures) * sum(map(len, postings)) >> _KEY_BITS
    flips = _FLIPS[: max(1, budget // max(1, expected))]
    keys = ((signatures >> _CHECK_BITS)[:, None] ^ flips).ravel()
    order = keys.argsort()
    bounds = np.stack([keys[order], keys[order] + 1]) << _CHECK_BITS + _ROW_BITS
    spans = [np.searchsorted(part, bounds) for part in postings]
    crowded = sum(end - start for start, end in spans) > _CROWDED
    found, asked = [], []
    for part, (start, end) in zip(postings, spans, strict=True):
        lengths = np.where(crowded, 0, np.maximum(end - start, 0))
        found.append(
            part[np.repeat(start - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())]
        )
        asked.append(np.repeat(order // len(flips), lengths))
    entries, voters = np.concatenate(found), np.concatenate(asked)
    wrong = np.bitwise_count((entries >> _ROW_BITS) ^ signatures[voters])
    close = wrong <= _MOST_WRONG_BITS
    rows, voters = (entries[close] % 2**_ROW_BITS).astype(np.int64), voters[close]
    # A keypoint has one vote to share out, and little to give if it matches only roughly.
    likeness = 0.5 ** wrong[close].astype(float)
    weights = likeness / (np.bincount(voters, likeness)[voters] + 0.25)
    candidates, index = np.unique(rows, return_inverse=True)
    votes = np.bincount(index, weights).astype(float)
    order = np.argsort(-votes, kind="stable")[:count]
    return candidates[order], votes[order]
