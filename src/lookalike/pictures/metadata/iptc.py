"""Read the IPTC fields that older photo software writes."""

import struct

TITLE, KEYWORDS, DATE, TIME, HEADLINE, CAPTION = 5, 25, 55, 60, 105, 120

_HEADER = struct.Struct(">BBBH")
_MARKER, _APPLICATION_RECORD = 0x1C, 2


def iptc_fields(block: bytes) -> dict[int, list[bytes]]:
    """The values of each data set in the application record."""
    fields: dict[int, list[bytes]] = {}
    start = 0
    while start + _HEADER.size <= len(block) and block[start] == _MARKER:
        _, record, data_set, length = _HEADER.unpack_from(block, start)
        start += _HEADER.size + length
        if record == _APPLICATION_RECORD:
            fields.setdefault(data_set, []).append(block[start - length : start])
    return fields
