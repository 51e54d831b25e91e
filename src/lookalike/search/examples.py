"""From what a user gives as an example to vectors, reusing a member's stored ones."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, repeat

from lookalike.arrays import Floats
from lookalike.catalogue.files import PictureFile, identity
from lookalike.catalogue.view import View
from lookalike.copies.prints import Print
from lookalike.errors import UnreadablePicture
from lookalike.indexing.describing import PREVIEW, Recipe, built_in_values
from lookalike.indexing.reading import file_hash
from lookalike.pictures.decode import Source
from lookalike.pictures.picture import Picture, Region, resized
from lookalike.pictures.pool import decode_in_worker
from lookalike.pictures.preview import PREVIEW_SIZE
from lookalike.ranking.query import Example
from lookalike.store.files import Files
from lookalike.store.results import Results

_OVERSAMPLING = 8
"""Averaging a rendering this much larger shades thin lines as drawing programs do."""


@dataclass(frozen=True)
class Resolved:
    """An example, with all that a search needs to know of it.

    Attributes:
        example: What rankers see.
        own: The identity of the example's own file, which is never a hit.
        format, size: As `Picture` has them.
        print: Gives what copies are verified against.
        export: For a small vector drawing, the same at its nominal size, where its exports differ
            most from a large rendering.
    """

    example: Example
    own: object
    format: str
    size: tuple[int, int]
    print: Callable[[], Print]
    export: "Resolved | None" = None


def resolve_examples(
    sources: Sequence[Source], regions: Sequence[Region | None], view: View, recipe: Recipe
) -> list[Resolved]:
    """Look each example up in the store, or decode it. The decoded ones are described as a batch.

    Args:
        sources: The examples.
        regions: The part to take of each of the first ones; the others are taken whole.
        view: The collection.
        recipe: Describes those that the store does not know.

    Raises:
        UnreadablePicture: If one cannot be decoded.
    """
    batch, cut = _Batch(recipe), zip(sources, chain(regions, repeat(None)), strict=False)
    return [_resolve(source, region, view, batch) for source, region in cut]


def _resolve(source: Source, region: Region | None, view: View, batch: "_Batch") -> Resolved:
    path = None
    if isinstance(source, str | os.PathLike):
        path = os.path.abspath(os.path.expanduser(source))
    own = path and identity(path)
    try:
        hash = None if region else _hash(source, path, view)
        held = Results(view.database).fingerprints_of(hash, outdated_too=True) if hash else set()
        if hash and view.recipe.fingerprints <= held:
            resolved = _from_store(hash, own, view)
        else:
            resolved = _from_picture(decode_in_worker(path or source, region), own, view, batch)
    except UnreadablePicture as error:
        raise UnreadablePicture(f"cannot read {path or 'the example'}: {error}") from error
    if resolved.format == "svg" and not region and max(size := resolved.size) < PREVIEW_SIZE:
        with suppress(UnreadablePicture):  # It may be offline.
            large = decode_in_worker(path or source, side=_OVERSAMPLING * max(size))
            small = Picture(resized(large.rgb, size), size)
            return replace(resolved, export=_from_picture(small, own, view, batch))
    return resolved


def _from_picture(picture: Picture, own: object, view: View, batch: "_Batch") -> Resolved:
    def print() -> Print:
        values = built_in_values(
            picture, (PREVIEW, view.recipe.keypoints), view.recipe.keypoint_side
        )
        return Print(values[PREVIEW], values[view.recipe.keypoints], picture.size)

    example = _example(batch.add(picture), _identical(picture.pixel_hash, view))
    return Resolved(example, own, picture.format, picture.size, print)


def _from_store(hash: bytes, own: object, view: View) -> Resolved:
    """For a picture of this collection, or of any other."""
    results = Results(view.database)
    content = results.content_of(hash) or 0
    _, facts = results.headers([content])[content]
    identical = list(dict.fromkeys(view.rows_of([content]) + _identical(facts.pixel_hash, view)))
    values = {x: results.values(x, [content])[content] for x in view.recipe.fingerprints}
    vectors = {d.name: d.parse([values[d.fingerprint]])[0] for d in view.recipe.descriptors}
    print = Print(values[PREVIEW], values[view.recipe.keypoints], (facts.width, facts.height))
    return Resolved(_example(vectors, identical), own, facts.format, print.size, lambda: print)


def _example(vectors: Mapping[str, Floats], identical: Sequence[int]) -> Example:
    return Example(vectors, identical[0] if identical else None, identical)


def _identical(pixel_hash: bytes, view: View) -> list[int]:
    rows = view.rows_of(Results(view.database).with_pixels(pixel_hash))
    return sorted(rows, key=lambda row: int(view.snapshot.order[row]))


def _hash(source: Source, path: str | None, view: View) -> bytes | None:
    if isinstance(source, PictureFile):
        return bytes.fromhex(source.sha256)
    if path and os.path.exists(path):
        return file_hash(path)
    if path:  # It may be offline.
        return Files(view.database).hash_elsewhere(os.path.realpath(path), None)
    return hashlib.sha256(source).digest() if isinstance(source, bytes) else None


class _Batch:
    """Describes on demand, so that a search by colour never loads the model."""

    def __init__(self, recipe: Recipe) -> None:
        self.descriptors = {descriptor.name: descriptor for descriptor in recipe.descriptors}
        self._pictures: list[Picture] = []
        self._matrices: dict[str, Floats] = {}

    def add(self, picture: Picture) -> Mapping[str, Floats]:
        self._pictures.append(picture)
        return _Vectors(self, len(self._pictures) - 1)

    def matrix(self, name: str) -> Floats:
        if name not in self._matrices:
            descriptor = self.descriptors[name]
            self._matrices[name] = descriptor.parse(descriptor.encode(self._pictures))
        return self._matrices[name]


@dataclass(frozen=True, eq=False)
class _Vectors(Mapping[str, Floats]):
    batch: _Batch
    position: int

    def __getitem__(self, name: str) -> Floats:
        vector: Floats = self.batch.matrix(name)[self.position]
        return vector

    def __iter__(self) -> Iterator[str]:
        return iter(self.batch.descriptors)

    def __len__(self) -> int:
        return len(self.batch.descriptors)
