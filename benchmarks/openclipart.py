"""Index Debian's openclipart-png and openclipart-svg under a memory cap, and match SVG to PNG.

python benchmarks/openclipart.py
"""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
from data import print_head, print_row
from timing import LOOKALIKE, process

from lookalike import Collection, UnreadablePicture
from lookalike.pictures.decode import decode

PNG, SVG = (Path("/usr/share/openclipart", kind) for kind in ("png", "svg"))
CAP = 4 * 10**9


def draws_something(path):
    try:
        return np.ptp(decode(path).grey) > 0
    except UnreadablePicture:
        return False


_, peak = process("prlimit", f"--as={CAP}", *LOOKALIKE, "index", PNG, SVG, "--profile=classic")
folders = Collection(PNG, SVG).status()
print(f"{sum(x.pictures for x in folders):,} files; at most {peak} MB resident.")
print_head("Skipped", "Reason")
reasons = Counter(re.sub(r"\d+", "N", why) for folder in folders for _, why in folder.skipped)
for reason, count in reasons.most_common():
    print_row(count, reason)

collection, found, drawings = Collection(PNG), [], sorted(SVG.rglob("*.svg"))
random.Random(2).shuffle(drawings)
for path in drawings:
    twin = (PNG / path.relative_to(SVG)).with_suffix(".png")
    if len(found) < 300 and twin.exists() and draws_something(path):
        hits = collection.search(path, k=3)
        found.append(any(hit.path.read_bytes() == twin.read_bytes() for hit in hits))
print(f"\nThe PNG is among the first three hits for {sum(found)} of {len(found)} SVGs.")
