import numpy as np
import pytest

from lookalike import Descriptor, Snapshot, cosine
from lookalike.descriptors.distances import unit
from lookalike.evaluation.evaluate import ranked_others
from lookalike.evaluation.metrics import average_precision


@pytest.fixture
def snapshot_of():
    """A snapshot of unit vectors by name. The first is the measure."""

    def make(**vectors):
        count = len(next(iter(vectors.values())))
        descriptors = {name: Descriptor(name, name, np.stack, cosine) for name in vectors}
        vectors = {name: unit(matrix) for name, matrix in vectors.items()}
        order = np.random.default_rng(0).permutation(count)
        return Snapshot(descriptors, vectors, order, np.ones(count, bool), [next(iter(vectors))])

    return make


@pytest.fixture
def mean_precision():
    def score(ranker, snapshot, classes):
        orders = (ranked_others(ranker, snapshot, snapshot.live, row) for row in snapshot.live)
        return np.mean([average_precision(classes[x] == classes[i]) for i, x in enumerate(orders)])

    return score
