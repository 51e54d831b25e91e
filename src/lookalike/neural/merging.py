"""Merge tokens that carry the same information, so that later layers have fewer to work on.

The matching is that of Token Merging (Bolya et al. 2023). Its cost is weighted as in Ward's
clustering, by the attention that each token receives, so that important tokens merge last.
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from lookalike.neural.graph import Graph


class Tokens(NamedTuple):
    """(count, width) values, and a (count, 1) column of how many patches each stands for."""

    values: str
    number: int
    sizes: str | None = None


def weigh_by_size(graph: Graph, scores: str, tokens: Tokens) -> str:
    """Give a merged token the attention that its patches would have had together."""
    if tokens.sizes is None:
        return scores
    return graph("Add", scores, graph("Log", graph("Reshape", tokens.sizes, [tokens.number])))


def merge(graph: Graph, tokens: Tokens, keys: str, attention: str, target: int) -> Tokens:
    """Fold the cheapest even tokens into their best odd ones, until `target` are left."""
    even, odd = np.arange(0, tokens.number, 2), np.arange(1, tokens.number, 2)
    cost = _costs(graph, keys, attention, even.tolist(), odd.tolist())
    cheapest = graph("ReduceMin", cost, [1], keepdims=0)
    _, order = graph.several(2, "TopK", cheapest, [len(even)], largest=0)
    leaving = tokens.number - target
    gone, stay = graph.several(2, "Split", order, [leaving, len(even) - leaving])
    kept, folded = graph("Concat", odd, graph("Gather", even, stay), axis=0), graph("Mul", gone, 2)
    partners = graph("Gather", graph("ArgMin", cost, axis=1, keepdims=0), gone)
    into = graph("Cast", graph("Equal", np.arange(target)[:, None], partners), to=TensorProto.FLOAT)

    def summed(x: str) -> str:
        return graph(
            "Add", graph("Gather", x, kept), graph("MatMul", into, graph("Gather", x, folded))
        )

    sizes = tokens.sizes or graph("Identity", np.ones((tokens.number, 1)))
    totals = summed(sizes)
    # An average is shorter than its parts, so it is given their mean length.
    length = graph(
        "Div", summed(graph("Mul", graph("ReduceL2", tokens.values, [1]), sizes)), totals
    )
    direction = graph("LpNormalization", summed(graph("Mul", tokens.values, sizes)))
    return Tokens(graph("Mul", direction, length), target, totals)


def _costs(graph: Graph, keys: str, attention: str, even: list[int], odd: list[int]) -> str:
    def pairwise(operator: str, x: str) -> str:
        return graph(
            operator, graph("Gather", x, even), graph("Transpose", graph("Gather", x, odd))
        )

    directions = graph("LpNormalization", graph("ReduceMean", keys, [0], keepdims=0))
    received = graph("Reshape", graph("ReduceSum", attention, [0, 1]), [-1, 1])
    distance = graph("Sub", 1.001, pairwise("MatMul", directions))
    return graph("Div", distance, pairwise("Add", graph("Reciprocal", received)))
