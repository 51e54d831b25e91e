"""List the chunks of PNG, WebP, HEIF and PSD files, without reading what they hold."""

import os
from collections.abc import Iterator
from typing import IO, NamedTuple

END_OF_JPEG = b"\xff\xd9"


class Chunk(NamedTuple):
    """A named run of bytes. In a file that is cut short, it may reach past the end."""

    kind: bytes
    start: int
    length: int

    def read(self, stream: IO[bytes], most: int = 64 * 1024**2) -> bytes:
        """Its data, or the first `most` bytes of that."""
        stream.seek(self.start)
        return stream.read(min(self.length, most))


def length_of(stream: IO[bytes]) -> int:
    """The stream's length in bytes. This moves its position."""
    return stream.seek(0, os.SEEK_END)


def png_chunks(stream: IO[bytes]) -> Iterator[Chunk]:
    """The chunks of a PNG file, up to its end marker."""
    start = 8
    while (header := _header(stream, start, 8)) and header[4:].isalpha():
        chunk = Chunk(header[4:], start + 8, int.from_bytes(header[:4]))
        yield chunk
        if chunk.kind == b"IEND":
            return
        start = chunk.start + chunk.length + 4  # A checksum follows the data.


def riff_chunks(stream: IO[bytes]) -> Iterator[Chunk]:
    """The chunks of a WebP file."""
    start = 12
    while (header := _header(stream, start, 8)) and any(header):
        chunk = Chunk(header[:4], start + 8, int.from_bytes(header[4:], "little"))
        yield chunk
        start = chunk.start + _even(chunk.length)


def boxes(stream: IO[bytes]) -> Iterator[Chunk]:
    """The outermost boxes of a HEIF, AVIF or JPEG XL file."""
    start = 0
    while header := _header(stream, start, 8):
        length, header_length = int.from_bytes(header[:4]), 8
        if length == 1:
            length, header_length = int.from_bytes(stream.read(8)), 16
        elif length == 0:
            length = length_of(stream) - start
        if length < header_length:
            return
        yield Chunk(header[4:], start + header_length, length - header_length)
        start += length


def psd_resources(stream: IO[bytes]) -> Iterator[Chunk]:
    """The image resources of a Photoshop file. Their kind is a number of two bytes."""
    colour_table = int.from_bytes(_header(stream, 26, 4))
    start = 34 + colour_table
    while (header := _header(stream, start, 7)).startswith(b"8BIM"):
        after_name = start + 6 + _even(1 + header[6])
        chunk = Chunk(header[4:6], after_name + 4, int.from_bytes(_header(stream, after_name, 4)))
        yield chunk
        start = chunk.start + _even(chunk.length)


def _header(stream: IO[bytes], start: int, length: int) -> bytes:
    stream.seek(start)
    header = stream.read(length)
    return header if len(header) == length else b""


def _even(length: int) -> int:
    return length + length % 2
