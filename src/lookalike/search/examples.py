"""From what a user gives as an example to vectors, reusing a member's stored ones."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from PIL import ImageColor

from lookalike.arrays import Floats
from lookalike.copies.prints import Print
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.distances import unit
from lookalike.descriptors.palette import palette
from lookalike.errors import InputError, UnreadablePicture
from lookalike.indexing.describing import KEYPOINTS, PREVIEW
from lookalike.indexing.reading import file_hash
from lookalike.neural.siglip import Siglip
from lookalike.pictures.decode import Source, decode
from lookalike.pictures.picture import Picture, Region
from lookalike.ranking.query import Example
from lookalike.search.files import PictureFile, identity
from lookalike.search.view import View
from lookalike.store.files import Files
from lookalike.store.results import Results

MAX_WORDS_LENGTH = 2000
_PHRASINGS = ("{}", "a picture of {}")


@dataclass(frozen=True)
class Resolved:
    """Attributes:
    identical: The rows with the same bytes or pixels.
    own: The identity of the example's own file, which is never a hit.
    picture: The decoded example; None for a member.
    """

    example: Example
    identical: list[int]
    own: object = None
    picture: Picture | None = None

    def print(self, view: View) -> Print | None:
        if self.picture is None:
            return view.prints(self.identical[:1]).get(self.identical[0])
        values = view.recipe.describe(self.picture, (PREVIEW, KEYPOINTS)).values
        return Print(values[PREVIEW], values[KEYPOINTS], self.picture.size)


def resolve_example(
    source: Source, region: Region | None, view: View, descriptors: Mapping[str, Descriptor]
) -> Resolved:
    results, path = Results(view.database), None
    if isinstance(source, str | os.PathLike):
        path = os.path.abspath(os.path.expanduser(source))
    own = path and identity(path)
    try:
        content = None if region else _content(source, path, view)
        if content and (rows := view.rows_of([content])):
            twins = view.rows_of(
                results.with_pixels(results.facts([content])[content][1].pixel_hash)
            )
            return Resolved(view.snapshot.example(rows[0]), list(dict.fromkeys(rows + twins)), own)
        picture = decode(path or source, region)
    except UnreadablePicture as error:
        raise UnreadablePicture(f"cannot read {path or 'the example'}: {error}") from error
    twins = view.rows_of(results.with_pixels(picture.pixel_hash))
    row = min(twins, key=view.snapshot.order.__getitem__, default=None)
    return Resolved(Example(_Vectors(picture, descriptors), row), twins, own, picture)


def words_vector(words: str, model: Siglip | None) -> Floats:
    if model is None:
        raise InputError("the classic profile cannot search by words; use --profile best or fast")
    if len(words) > MAX_WORDS_LENGTH:
        raise InputError(f"the words are over the limit of {MAX_WORDS_LENGTH} characters")
    return unit(np.sum([model.embed_text(phrasing.format(words)) for phrasing in _PHRASINGS], 0))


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


def _content(source: Source, path: str | None, view: View) -> int | None:
    if isinstance(source, PictureFile):
        hash = source.record.hash
    elif path:
        files, real = Files(view.database), os.path.realpath(path)
        offline = None if os.path.exists(path) else files.hash_elsewhere(real, None)
        hash = offline or file_hash(path)
    elif isinstance(source, bytes):
        hash = hashlib.sha256(source).digest()
    else:
        return None
    return Results(view.database).content_of(hash)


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
