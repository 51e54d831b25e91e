"""The passes that follow the pictures, in the order in which they run."""

from typing import Any

from lookalike.indexing.passes import Pass

PASSES: list[type[Pass[Any]]] = []
