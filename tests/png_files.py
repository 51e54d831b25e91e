"""Put chunks into a PNG file."""

import zlib

AFTER_HEADER = 33


def chunk(kind, data):
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def with_chunks(png, *chunks):
    return png[:AFTER_HEADER] + b"".join(chunks) + png[AFTER_HEADER:]
