"""Read the header of a JPEG XL code stream. Its library gives all the pixels or nothing."""

from typing import IO, NamedTuple

from lookalike.pictures.structure.chunks import boxes

_ASPECTS = (1, 12 / 10, 4 / 3, 3 / 2, 16 / 9, 5 / 4, 2)
_BYTES_BEFORE_CODE = {b"jxlc": 0, b"jxlp": 4}


class JxlHeader(NamedTuple):
    """The size as stored, and the bits of one channel."""

    size: tuple[int, int]
    bit_depth: int


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")

    def take(self, count: int) -> int:
        self._rest, value = divmod(self._rest, 1 << count)
        return value

    def take_one_of(self, *counts: int) -> int:
        """Two bits say which of four lengths the value has."""
        return self.take(counts[self.take(2)])


def jxl_header(stream: IO[bytes]) -> JxlHeader:
    """The header of a code stream that is bare or in a box (ISO/IEC 18181-1, annex D)."""
    stream.seek(0)
    code = stream.read(64)
    if not code.startswith(b"\xff\x0a"):
        box = next((box for box in boxes(stream) if box.kind in _BYTES_BEFORE_CODE), None)
        if box is None:
            raise ValueError("no JPEG XL code stream")
        code = box.read(stream, 64)[_BYTES_BEFORE_CODE[box.kind] :]
    bits = _Bits(code[2:])
    return JxlHeader(_size(bits), _bit_depth(bits))


def _size(bits: _Bits) -> tuple[int, int]:
    def side() -> int:
        return 8 * (1 + bits.take(5)) if in_eighths else 1 + bits.take_one_of(9, 13, 18, 30)

    in_eighths = bits.take(1)
    height, aspect = side(), bits.take(3)
    return (int(height * _ASPECTS[aspect - 1]) if aspect else side()), height


def _bit_depth(bits: _Bits) -> int:
    if bits.take(1):  # All fields have their defaults.
        return 8
    if bits.take(1):
        _skip_extra_fields(bits)
    usual = (32, 16, 24) if bits.take(1) else (8, 10, 12)
    choice = bits.take(2)
    return usual[choice] if choice < len(usual) else 1 + bits.take(6)


def _skip_extra_fields(bits: _Bits) -> None:
    bits.take(3)  # The orientation.
    if bits.take(1):  # The size to show it at.
        _size(bits)
    if bits.take(1):  # The size of a preview.
        side = (0, 0, 5, 9) if bits.take(1) else (6, 8, 10, 12)
        bits.take_one_of(*side)
        if not bits.take(3):
            bits.take_one_of(*side)
    if bits.take(1):  # The timing of an animation.
        for lengths in ((0, 0, 10, 30), (0, 0, 8, 10), (0, 3, 16, 32)):
            bits.take_one_of(*lengths)
        bits.take(1)
