"""Read the directories of tags in TIFF files, in RAW files built on TIFF, and in EXIF blocks."""

from typing import IO, Any, NamedTuple

from PIL.ExifTags import Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from lookalike.pictures.structure.chunks import length_of

_BIG_TIFF = 43
_THUMBNAIL_OR_MASK = 0b101  # Bits of NewSubfileType.
_MOST_DIRECTORIES = 10_000


class Page(NamedTuple):
    """One picture in a TIFF file, and its place among all the file's directories."""

    place: int
    tags: ImageFileDirectory_v2

    @property
    def bit_depth(self) -> int:
        """Bits of one channel."""
        return int(max(_numbers(self.tags, Base.BitsPerSample), default=1))


class TiffStructure:
    """The tags of a stream. Pillow parses them, also where it could not decode the pixels.

    Attributes:
        first: The offset of the first directory.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        stream.seek(0)
        self._stream, head = stream, stream.read(16)
        self._order = head[:2]
        is_big = _BIG_TIFF in head[2:4]
        # Olympus and Panasonic have version numbers of their own, which Pillow would refuse.
        self._header = b"II+\0" + head[4:] if is_big else b"II*\0" + head[4:8]
        self.first: int = ImageFileDirectory_v2(self._header, self._order).next

    def directory(self, offset: int) -> ImageFileDirectory_v2:
        """The tags of the directory at `offset`."""
        tags = ImageFileDirectory_v2(self._header, self._order)
        tags.next = 0
        self._stream.seek(offset)
        tags.load(self._stream)
        return tags

    def pages(self) -> list[Page]:
        """The pictures of a TIFF file, without their thumbnails and masks."""
        chain: dict[int, ImageFileDirectory_v2] = {}
        offset = self.first
        while offset and offset not in chain and len(chain) < _MOST_DIRECTORIES:
            chain[offset] = self.directory(offset)
            offset = chain[offset].next
        found = [Page(i, tags) for i, tags in enumerate(chain.values()) if Base.ImageWidth in tags]
        full = [x for x in found if not x.tags.get(Base.NewSubfileType, 0) & _THUMBNAIL_OR_MASK]
        return full or found[:1]

    def is_cut_short(self, pages: list[Page]) -> bool:
        """Whether pixels or directories of these pages lie past the end of the file."""
        ends = [page.tags.next for page in pages]
        for _, tags in pages:
            starts = _numbers(tags, Base.StripOffsets) or _numbers(tags, Base.TileOffsets)
            lengths = _numbers(tags, Base.StripByteCounts) or _numbers(tags, Base.TileByteCounts)
            ends += [start + length for start, length in zip(starts, lengths, strict=False)]
        return bool(max(ends) > length_of(self._stream))


def _numbers(tags: ImageFileDirectory_v2, tag: int) -> tuple[Any, ...]:
    value = tags.get(tag, ())
    return value if isinstance(value, tuple) else (value,)
