"""From what a user gives as an example to vectors, reusing a member's stored ones."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from PIL import ImageColor

from lookalike.arrays import Floats
from lookalike.catalogue.files import PictureFile, identity
from lookalike.catalogue.view import View
from lookalike.copies.prints import Print
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.palette import palette
from lookalike.encoders.siglip import Siglip
from lookalike.errors import InputError, UnreadablePicture
from lookalike.indexing.describing import PREVIEW
from lookalike.indexing.reading import file_hash
from lookalike.pictures.decode import Source, decode
from lookalike.pictures.picture import Picture, Region, resized
from lookalike.pictures.preview import PREVIEW_SIZE
from lookalike.ranking.query import Example
from lookalike.store.files import Files
from lookalike.store.results import Results

MAX_WORDS_LENGTH = 2000


@dataclass(frozen=True)
class Resolved:
    """Attributes:
    identical: The rows with the same bytes or pixels.
    own: The identity of the example's own file, which is never a hit.
    print: Gives what copies are verified against.
    export: For a small vector drawing, the same at its nominal size, where its exports differ
        most from a large rendering.
    """

    example: Example
    identical: list[int]
    own: object
    format: str
    size: tuple[int, int]
    print: Callable[[], Print]
    export: "Resolved | None" = None


def resolve_example(
    source: Source, region: Region | None, view: View, descriptors: Mapping[str, Descriptor]
) -> Resolved:
    path = None
    if isinstance(source, str | os.PathLike):
        path = os.path.abspath(os.path.expanduser(source))
    own = path and identity(path)
    try:
        hash = None if region else _hash(source, path, view)
        if hash and view.recipe.fingerprints <= Results(view.database).fingerprints_of(hash):
            resolved = _from_store(hash, own, view)
        else:
            resolved = _from_picture(decode(path or source, region), own, view, descriptors)
    except UnreadablePicture as error:
        raise UnreadablePicture(f"cannot read {path or 'the example'}: {error}") from error
    if resolved.format == "svg" and not region and max(size := resolved.size) < PREVIEW_SIZE:
        with suppress(UnreadablePicture):  # It may be offline.
            # Averaging a large rendering shades thin lines as drawing programs do.
            small = Picture(resized(decode(path or source, side=8 * max(size)).rgb, size), size)
            return replace(resolved, export=_from_picture(small, own, view, descriptors))
    return resolved


def _from_picture(
    picture: Picture, own: object, view: View, descriptors: Mapping[str, Descriptor]
) -> Resolved:
    def print() -> Print:
        values = view.recipe.describe(picture, (PREVIEW, view.recipe.keypoints)).values
        return Print(values[PREVIEW], values[view.recipe.keypoints], picture.size)

    twins = _twins(picture.pixel_hash, view)
    example = Example(_Vectors(picture, descriptors), *twins[:1])
    return Resolved(example, twins, own, picture.format, picture.size, print)


def _from_store(hash: bytes, own: object, view: View) -> Resolved:
    """For a picture of this collection, or of any other."""
    results = Results(view.database)
    content = results.content_of(hash) or 0
    _, facts = results.facts([content])[content]
    twins = list(dict.fromkeys(view.rows_of([content]) + _twins(facts.pixel_hash, view)))
    values = {x: results.values(x, [content])[content] for x in view.recipe.fingerprints}
    vectors = {d.name: d.parse([values[d.fingerprint]])[0] for d in view.recipe.descriptors}
    print = Print(values[PREVIEW], values[view.recipe.keypoints], (facts.width, facts.height))
    example = Example(vectors, *twins[:1])
    return Resolved(example, twins, own, facts.format, print.size, lambda: print)


def _twins(pixel_hash: bytes, view: View) -> list[int]:
    rows = view.rows_of(Results(view.database).with_pixels(pixel_hash))
    return sorted(rows, key=lambda row: int(view.snapshot.order[row]))


def words_vector(words: str, model: Siglip | None) -> Floats:
    if model is None:
        raise InputError("the classic profile cannot search by words; use --profile best or fast")
    if len(words) > MAX_WORDS_LENGTH:
        raise InputError(f"the words are over the limit of {MAX_WORDS_LENGTH} characters")
    return model.embed_text(words)


def colour_vector(colour: str) -> Floats:
    """The palette of a picture that is all of one colour."""
    colour = colour.strip()
    try:
        rgb = ImageColor.getrgb(
            colour if colour.lower() in ImageColor.colormap else f"#{colour.lstrip('#')}"
        )
    except ValueError:
        raise InputError(f"'{colour}' is no colour; write it like ff8800, #f80 or orange") from None
    return palette(Picture(np.full((32, 32, 3), rgb[:3], np.uint8), (32, 32)))


def _hash(source: Source, path: str | None, view: View) -> bytes | None:
    if isinstance(source, PictureFile):
        return source.record.hash
    if path and os.path.exists(path):
        return file_hash(path)
    if path:  # It may be offline.
        return Files(view.database).hash_elsewhere(os.path.realpath(path), None)
    return hashlib.sha256(source).digest() if isinstance(source, bytes) else None


class _Vectors(Mapping[str, Floats]):
    """Describes on demand, so that a search by colour never loads the model."""

    def __init__(self, picture: Picture, descriptors: Mapping[str, Descriptor]) -> None:
        self._picture, self._descriptors = picture, descriptors
        self._known: dict[str, Floats] = {}

    def __getitem__(self, name: str) -> Floats:
        if name not in self._known:
            descriptor = self._descriptors[name]
            self._known[name] = descriptor.parse([descriptor.encode(self._picture)])[0]
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._descriptors)

    def __len__(self) -> int:
        return len(self._descriptors)
