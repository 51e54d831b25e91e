"""From what a user gives as an example to vectors, reusing a member's stored ones."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, repeat

from lookalike.arrays import Floats
from lookalike.catalogue.files import PictureFile, identity
from lookalike.catalogue.view import View
from lookalike.copies.identity import identity_key
from lookalike.copies.originals import Original
from lookalike.copies.thumbnail import Thumbnail
from lookalike.descriptors.keypoints import parse_keypoints
from lookalike.errors import UnreadablePicture
from lookalike.indexing.describing import PREVIEW, Recipe, built_in_values
from lookalike.indexing.reading import file_hash
from lookalike.pictures.decode import Source
from lookalike.pictures.facts import Facts, read_facts
from lookalike.pictures.picture import Picture, Region, resized
from lookalike.pictures.pool import decode_in_worker, run_in_worker
from lookalike.pictures.preview import PREVIEW_SIZE
from lookalike.ranking.query import Example
from lookalike.search.originals import AtHand
from lookalike.search.sketches import subject_of_sketch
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
        thumbnail: Gives what copies are sought with.
        at_hand: Gives what they are confirmed against; None if the file is offline.
        picture: Gives its pixels; those of its preview if its file is offline.
        export: For a small vector drawing, the same at its nominal size, where its exports differ
            most from a large rendering.
    """

    example: Example
    own: object
    format: str
    size: tuple[int, int]
    thumbnail: Callable[[], Thumbnail]
    at_hand: Callable[[], AtHand | None]
    picture: Callable[[], Picture]
    export: Resolved | None = None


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


def _resolve(source: Source, region: Region | None, view: View, batch: _Batch) -> Resolved:
    path = None
    if isinstance(source, str | os.PathLike):
        path = os.path.abspath(os.path.expanduser(source))
    own = path and identity(path)
    try:
        hash = None if region else _hash(source, path, view)
        held = Results(view.database).fingerprints_of(hash, outdated_too=True) if hash else set()
        file = source if isinstance(source, bytes) else path
        if hash and view.recipe.fingerprints <= held:
            is_there = source.is_current if isinstance(source, PictureFile) else _exists(file)
            resolved = _from_store(hash, file if is_there else None, own, view)
        else:
            picture = decode_in_worker(path or source, region)
            if hash and file:
                facts = run_in_worker(read_facts, file)
                original = Original(file, picture.size, picture.format, facts=facts, hash=hash)
                resolved = _from_picture(picture, own, view, batch, original)
            else:
                larger = partial(AtHand.decoded, path or source, region, picture)
                resolved = replace(_from_picture(picture, own, view, batch), at_hand=larger)
    except UnreadablePicture as error:
        raise UnreadablePicture(f"cannot read {path or 'the example'}: {error}") from error
    if resolved.format == "svg" and not region and max(size := resolved.size) < PREVIEW_SIZE:
        with suppress(UnreadablePicture):  # It may be offline.
            large = decode_in_worker(path or source, side=_OVERSAMPLING * max(size))
            small = Picture(resized(large.rgb, size), size)
            return replace(resolved, export=_from_picture(small, own, view, batch))
    return resolved


def _from_picture(
    picture: Picture, own: object, view: View, batch: _Batch, file: Original | None = None
) -> Resolved:
    original = file or Original(picture, picture.size)

    @cache
    def value(fingerprint: str) -> bytes:
        return built_in_values(picture, [fingerprint], view.recipe.keypoint_side)[fingerprint]

    def thumbnail() -> Thumbnail:
        stored = value(PREVIEW), value(view.recipe.keypoints)
        is_transparent = picture.alpha is not None
        return Thumbnail(*stored, picture.size, is_transparent, original.facts)

    identical = _identical(original.hash, picture.pixel_hash, file.facts if file else None, view)
    example = _example(batch.add(picture), identical, partial(value, view.recipe.keypoints))
    if batch.encoder and batch.encoder.calibration:  # It is known to work for these alone.
        example = replace(example, subject=partial(subject_of_sketch, picture, batch.encoder))
    at_hand = partial(AtHand, original)
    return Resolved(example, own, picture.format, picture.size, thumbnail, at_hand, lambda: picture)


def _from_store(hash: bytes, file: str | bytes | None, own: object, view: View) -> Resolved:
    """For a picture of this collection, or of any other."""
    results = Results(view.database)
    content = results.content_of(hash) or 0
    (_, header), facts = results.headers([content])[content], results.facts([content])[content]
    identical = view.rows_of([content]) + _identical(hash, header.pixel_hash, facts, view)
    values = {x: results.values(x, [content])[content] for x in view.recipe.fingerprints}
    vectors = {d.name: d.parse([values[d.fingerprint]])[0] for d in view.recipe.descriptors}
    size, stored = (header.width, header.height), (values[PREVIEW], values[view.recipe.keypoints])
    thumbnail = Thumbnail(*stored, size, header.transparent, facts)
    at_hand = None
    if file:
        at_hand = AtHand(Original(file, size, header.format, facts=facts, hash=hash), content)
    example = _example(vectors, list(dict.fromkeys(identical)), lambda: stored[1])
    picture = partial(decode_in_worker, file or values[PREVIEW])
    return Resolved(example, own, header.format, size, lambda: thumbnail, lambda: at_hand, picture)


def _exists(file: str | bytes | None) -> bool:
    return os.path.exists(file) if isinstance(file, str) else file is not None


def _example(
    vectors: Mapping[str, Floats], identical: Sequence[int], keypoints: Callable[[], bytes]
) -> Example:
    row = identical[0] if identical else None
    return Example(vectors, row, identical, keypoints=lambda: parse_keypoints(keypoints()))


def _identical(hash: bytes, pixel_hash: bytes, facts: Facts | None, view: View) -> list[int]:
    """An example that is no file has no facts, and is identical to whatever has its pixels."""
    results = Results(view.database)
    contents = results.with_pixels(pixel_hash)
    if facts and contents:
        own, theirs = identity_key(hash, pixel_hash, facts), results.facts(contents)
        hashes = {content: x for content, (x, _) in results.headers(list(theirs)).items()}
        contents = [x for x in hashes if identity_key(hashes[x], pixel_hash, theirs[x]) == own]
    return sorted(view.rows_of(contents), key=lambda row: int(view.snapshot.order[row]))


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
        self.encoder = recipe.encoder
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
