"""SigLIP's image and text towers as ONNX graphs, written from the published weights.

The residual stream is turned by a fixed rotation that is folded into the weights. That changes no
result in float32, but it spreads the few huge channels over all, which is what int8 needs
(the idea of QuaRot, Ashkboos et al. 2024).
"""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from onnx import TensorProto

from lookalike.arrays import Array, Floats
from lookalike.encoders.dense import Inputs, Linear, dense, dense_int8, dense_on_pixels
from lookalike.encoders.graph import Graph
from lookalike.encoders.merging import Tokens, merge, weigh_by_size
from lookalike.encoders.sizes import Sizes

Tensors = Callable[[str], Floats]
"""From the published name of a tensor to its values."""

_SCHEDULED_TOKENS = 196


def image_tower(
    tensors: Tensors, sizes: Sizes, int8: bool, schedule: Sequence[int] = (), parts: int = 0
) -> bytes:
    """The graph from (n, side, side, 3) uint8 to unit vectors.

    Args:
        tensors: The published weights.
        sizes: The sizes of the vision tower.
        int8: Whether to quantise it.
        schedule: How many of 196 tokens each layer leaves. A model with other numbers of tokens or
            layers leaves the same shares at the same depths.
        parts: How many merged tokens to put through the pooling head alone. If any, the graph has
            two more outputs: their unit vectors, (n, parts, width), and the means of x, y, x
            squared and y squared over the patches that each stands for, (n, parts, 4).
    """
    tower = _Tower(lambda name: tensors(f"vision_model.{name}"), sizes, int8)
    graph, grid, patch = tower.graph, sizes.grid, sizes.patch_size
    pixels = graph.input("input", np.uint8, ["n", grid * patch, grid * patch, 3])
    rows = graph("Reshape", pixels, [-1, patch, grid, patch * 3])
    patches = graph(
        "Reshape", graph("Transpose", rows, perm=[0, 2, 1, 3]), [-1, grid * grid, 3 * patch**2]
    )
    kernel = tower.tensors("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0)
    kernel = kernel.reshape(3 * patch**2, tower.width)
    offset = tower.tensors("embeddings.patch_embedding.bias") - kernel.sum(0)
    offset = offset + tower.tensors("embeddings.position_embedding.weight").reshape(grid**2, -1)
    layer = Linear(kernel / 127.5, offset).then(tower.rotation)
    embedded = graph("Reshape", dense_on_pixels(graph, patches, layer, int8), [-1, tower.width])
    places = _places(graph, pixels, grid) if parts else None
    tokens = tower.encode(Tokens(embedded, grid * grid, places=places), _scaled(schedule, sizes))
    return graph.serialise(*tower.pool(tokens, min(parts, tokens.number)))


def text_tower(tensors: Tensors, sizes: Sizes, int8: bool) -> bytes:
    """The graph from one text's `token_vectors`, (1, length, width), to a unit vector."""
    tower = _Tower(lambda name: tensors(f"text_model.{name}"), sizes, int8)
    graph, length = tower.graph, sizes.max_position_embeddings
    words = graph("Squeeze", graph.input("input", np.float16, [1, length, tower.width]), [0])
    positions = tower.tensors("embeddings.position_embedding.weight") @ tower.rotation
    embedded = graph("Add", graph("Cast", words, to=TensorProto.FLOAT), positions)
    last = graph("Gather", tower.encode(Tokens(embedded, length)).values, [length - 1])
    head = tower.after_norm("final_layer_norm", tower.linear("head"))
    return graph.serialise(graph("LpNormalization", dense(graph, tower.normalise(last), head)))


def token_vectors(published: Floats) -> Array:
    """Rows of the published token table, as `text_tower` takes them."""
    return np.asarray((published @ _stream_rotation(published.shape[1])).astype(np.float16))


def _places(graph: Graph, pixels: str, grid: int) -> str:
    """The `places` of tokens that are still single patches, in shares of the picture's sides."""
    y, x = (np.mgrid[:grid, :grid].reshape(2, -1) + 0.5) / grid
    within = 1 / (12 * grid**2)  # The variance over one patch.
    shape = graph("Concat", graph("Shape", pixels, end=1), [1, 1], axis=0)
    return graph("Expand", np.stack([x, y, x * x + within, y * y + within], 1), shape)


def _scaled(schedule: Sequence[int], sizes: Sizes) -> list[int]:
    layers = sizes.num_hidden_layers if schedule else 0
    left = (schedule[layer * len(schedule) // layers] for layer in range(layers))
    return [math.ceil(count * sizes.grid**2 / _SCHEDULED_TOKENS) for count in left]


class _Tower:
    def __init__(self, tensors: Tensors, sizes: Sizes, int8: bool) -> None:
        self.graph, self.tensors, self.sizes, self.int8 = Graph(), tensors, sizes, int8
        self.width, self.heads = sizes.hidden_size, sizes.num_attention_heads
        self.head_width = self.width // self.heads
        self.rotation = _stream_rotation(self.width)

    def linear(self, name: str) -> Linear:
        return Linear(self.tensors(f"{name}.weight").T, self.tensors(f"{name}.bias"))

    def after_norm(self, norm: str, layer: Linear) -> Linear:
        """`layer` with the norm's gain and shift, and the way back from the rotation, folded in."""
        weight = self.tensors(f"{norm}.weight")[:, None] * layer.weight
        bias = self.tensors(f"{norm}.bias") @ layer.weight + layer.bias
        return Linear(weight, bias).after(self.rotation.T)

    def normalise(self, x: str) -> str:
        return self.graph(
            "LayerNormalization", x, np.ones(self.width), epsilon=self.sizes.layer_norm_eps
        )

    def apply(self, x: str, layer: Linear, inputs: Inputs) -> str:
        if self.int8:
            return dense_int8(self.graph, x, layer, inputs)
        return dense(self.graph, x, layer)

    def encode(self, tokens: Tokens, schedule: Sequence[int] = ()) -> Tokens:
        for index in range(self.sizes.num_hidden_layers):
            name = f"encoder.layers.{index}"
            tokens, attention = self.attend(name, tokens)
            if schedule and schedule[index] < tokens.number:
                tokens = merge(self.graph, tokens, attention, schedule[index], self.width)
            tokens = tokens._replace(values=self.feed_forward(name, tokens.values))
        return tokens

    def attend(self, name: str, tokens: Tokens) -> tuple[Tokens, str]:
        graph, turn = (
            self.graph,
            np.kron(np.eye(self.heads, dtype=np.float32), _rotation(self.head_width)),
        )
        query, key, value, out = (
            self.linear(f"{name}.self_attn.{x}_proj") for x in ("q", "k", "v", "out")
        )
        query = Linear(query.weight / self.head_width**0.5, query.bias / self.head_width**0.5)
        joined = Linear(*map(np.hstack, zip(query, key, value.then(turn), strict=True)))
        joined = self.after_norm(f"{name}.layer_norm1", joined)
        projected = self.apply(self.normalise(tokens.values), joined, "normalised")
        by_head = graph("Reshape", projected, [-1, tokens.number, 3 * self.heads, self.head_width])
        by_head = graph("Transpose", by_head, perm=[0, 2, 1, 3])
        queries, keys, values = graph.several(3, "Split", by_head, axis=1, num_outputs=3)
        scores = graph("MatMul", queries, graph("Transpose", keys, perm=[0, 1, 3, 2]))
        attention = graph("Softmax", weigh_by_size(graph, scores, tokens))
        mixed = graph("Transpose", graph("MatMul", attention, values), perm=[0, 2, 1, 3])
        mixed = graph("Reshape", mixed, [-1, self.width])
        change = self.apply(mixed, out.after(turn.T).then(self.rotation), "signed")
        return tokens._replace(values=graph("Add", tokens.values, change)), attention

    def feed_forward(self, name: str, x: str) -> str:
        widen = self.after_norm(f"{name}.layer_norm2", self.linear(f"{name}.mlp.fc1"))
        narrow = self.linear(f"{name}.mlp.fc2").then(self.rotation)
        hidden = self.graph("FastGelu", self.apply(self.normalise(x), widen, "normalised"))
        return self.graph("Add", x, self.apply(hidden, narrow, "activated"))

    def pool(self, tokens: Tokens, parts: int) -> list[str]:
        """The attention head. Its one query is fixed, so tokens are pooled before projection."""
        graph = self.graph
        x = graph("Reshape", self.normalise(tokens.values), [-1, 1, tokens.number, self.width])
        weights = np.split(self.tensors("head.attention.in_proj_weight").T, 3, axis=1)
        biases = np.split(self.tensors("head.attention.in_proj_bias"), 3)
        query, key, value = map(Linear, weights, biases, strict=True)
        key, value = (self.after_norm("post_layernorm", layer) for layer in (key, value))
        probe = (
            self.tensors("head.probe")[0, 0] @ query.weight + query.bias
        ) / self.head_width**0.5
        scores = graph("MatMul", x, (key.weight * probe).reshape(self.width, self.heads, -1).sum(2))
        scores = graph("Transpose", scores, perm=[0, 1, 3, 2])
        attention = graph("Softmax", weigh_by_size(graph, scores, tokens))
        pooled = graph("Reshape", graph("MatMul", attention, x), [-1, self.heads, 1, self.width])
        pooled = graph(
            "MatMul", pooled, value.weight.reshape(self.width, self.heads, -1).transpose(1, 0, 2)
        )
        pooled = graph("Add", graph("Reshape", pooled, [-1, self.width]), value.bias)
        if not (parts and tokens.places and tokens.sizes):
            return [self.finish(pooled)]
        # Parts are the tokens with the most attention for each patch, each seen by the head alone.
        received = graph("Unsqueeze", graph("ReduceSum", attention, [1, 2], keepdims=0), [2])
        _, chosen = graph.several(2, "TopK", graph("Div", received, tokens.sizes), [parts], axis=1)
        alone = graph("GatherND", graph("Squeeze", x, [1]), chosen, batch_dims=1)
        alone = self.apply(graph("Reshape", alone, [-1, self.width]), value, "normalised")
        moments = graph("Div", tokens.places, tokens.sizes)
        return [
            self.finish(pooled),
            graph("Reshape", self.finish(alone), [-1, parts, self.width]),
            graph("GatherND", moments, chosen, batch_dims=1),
        ]

    def finish(self, pooled: str) -> str:
        """The rest of the head, from attended values to unit vectors."""
        graph = self.graph
        pooled = self.apply(pooled, self.linear("head.attention.out_proj"), "signed")
        gain, shift = self.tensors("head.layernorm.weight"), self.tensors("head.layernorm.bias")
        hidden = graph("LayerNormalization", pooled, gain, shift, epsilon=self.sizes.layer_norm_eps)
        hidden = graph("FastGelu", self.apply(hidden, self.linear("head.mlp.fc1"), "signed"))
        change = self.apply(hidden, self.linear("head.mlp.fc2"), "activated")
        return graph("LpNormalization", graph("Add", pooled, change))


@cache
def _rotation(size: int) -> Floats:
    gaussian = np.random.default_rng(0).standard_normal((size, size))
    return np.linalg.qr(gaussian).Q.astype(np.float32)


@cache
def _stream_rotation(width: int) -> Floats:
    """A rotation that leaves (1, ..., 1) where it is, and therefore commutes with layer norm."""
    normal = np.full(width, width**-0.5)
    normal[0] -= 1
    reflection = np.eye(width) - 2 * np.outer(normal, normal) / (normal @ normal)
    inner = np.eye(width)
    inner[1:, 1:] = _rotation(width - 1)
    return np.asarray(reflection @ inner @ reflection, np.float32)
