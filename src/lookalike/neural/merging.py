"""Merge tokens that carry the same information, so that later layers have fewer to work on.

The idea is Token Merging (Bolya et al. 2023). Here any token may merge into any other, at the cost
of Ward's clustering weighted by the attention that each receives, so important tokens merge last.
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from lookalike.neural.graph import Graph

_NEVER = 1e30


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


def merge(graph: Graph, tokens: Tokens, attention: str, target: int) -> Tokens:
    """Fold the cheapest tokens into their best partners, until `target` are left."""
    sizes = tokens.sizes or graph("Identity", np.ones((tokens.number, 1)))
    received = graph("Reshape", graph("ReduceSum", attention, [0, 1]), [-1, 1])
    weight = graph("Mul", received, graph("Sqrt", sizes))
    cost = _costs(graph, tokens.values, weight)
    # Of a close pair, only the lighter token may count on the other to stay.
    upward = graph("Where", graph("Less", weight, graph("Transpose", weight)), cost, _NEVER)
    cheapest = graph("ReduceMin", upward, [1], keepdims=0)
    _, order = graph.several(2, "TopK", cheapest, [tokens.number])
    kept, folded = graph.several(2, "Split", order, [target, tokens.number - target])
    choices = graph("Gather", graph("Gather", cost, folded), kept, axis=1)
    partners = graph("ArgMin", choices, axis=1, keepdims=0)
    into = graph("Cast", graph("Equal", np.arange(target)[:, None], partners), to=TensorProto.FLOAT)

    def summed(x: str) -> str:
        return graph(
            "Add", graph("Gather", x, kept), graph("MatMul", into, graph("Gather", x, folded))
        )

    totals = summed(sizes)
    # An average is shorter than its parts, so it is given their mean length.
    length = graph(
        "Div", summed(graph("Mul", graph("ReduceL2", tokens.values, [1]), sizes)), totals
    )
    direction = graph("LpNormalization", summed(graph("Mul", tokens.values, sizes)))
    return Tokens(graph("Mul", direction, length), target, totals)


def _costs(graph: Graph, values: str, weight: str) -> str:
    """(count, count): the squared distance of each pair, times its reduced weight."""

    def pair_sums(column: str) -> str:
        return graph("Add", column, graph("Transpose", column))

    products = graph("Gemm", values, values, alpha=1.999, transB=1)  # Under 2, to stay positive.
    squares = graph("Sub", pair_sums(graph("ReduceSumSquare", values, [1])), products)
    return graph("Div", squares, pair_sums(graph("Reciprocal", weight)))
