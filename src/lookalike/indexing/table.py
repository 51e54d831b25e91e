"""The passes that follow the pictures, in the order in which they run."""

from typing import Any

from lookalike.indexing.films_pass import FilmsPass
from lookalike.indexing.passes import Pass
from lookalike.indexing.writing_pass import WritingPass

PASSES: list[type[Pass[Any]]] = [WritingPass, FilmsPass]
