"""How long words, dates and places take to filter a large collection.

python benchmarks/filters.py [ROWS]

The rows are synthetic and the store is real. A hundred thousand rows take some minutes to build.
Every filter is new to the process, so no time is that of a remembered answer.
"""

import json
import statistics
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from data import print_head, print_row
from synthetic import Mixer
from timing import empty_store

from lookalike import Collection, Filter
from lookalike.catalogue.dates import EPOCH
from lookalike.pictures.words import Word
from lookalike.store.writing import Writing

TOWNS = {
    "Florence": (43.773, 11.256),
    "Kyoto": (35.012, 135.768),
    "Lima": (-12.046, -77.043),
    "Oslo": (59.913, 10.752),
    "Nairobi": (-1.286, 36.817),
    "Toronto": (43.653, -79.383),
}
VOCABULARY, WORDS_A_PAGE, ROWS_A_PAGE = 50_000, 60, 20
FILTERS = {
    "One year of 25": [Filter(after=f"{y}", before=f"{y + 1}") for y in range(2005, 2011)],
    "Most years": [Filter(after=date(2003, month, 1)) for month in range(1, 7)],
    "A town, 1 row in 18": [Filter(place=town) for town in TOWNS],
    "A camera, 1 row in 20": [Filter(camera=f"model {number}") for number in range(6)],
    "A rare word": [Filter(written=f"w{rank}x") for rank in range(5000, 5006)],
    "A common word": [Filter(written=f"w{rank}x") for rank in range(10, 16)],
}


def add_facts(database):
    """Give every content a date and a camera, a third a position, and a twentieth writing."""
    draw = np.random.default_rng(0)
    contents = [id for (id,) in database.run("SELECT id FROM contents")]
    seconds = draw.integers(30 * 365 * 86400, 55 * 365 * 86400, len(contents)).tolist()
    positions = [*TOWNS.values(), *[(None, None)] * (2 * len(TOWNS))]

    def columns(content, taken):
        facts = json.dumps({"taken": (EPOCH + timedelta(seconds=taken)).isoformat()})
        position = positions[content % len(positions)]
        return facts, taken, f"Model {content % 20}", *position, content

    with database.transaction():
        database.run_many(
            "UPDATE contents SET facts = ?, taken = ?, camera = ?, latitude = ?, longitude = ?"
            " WHERE id = ?",
            map(columns, contents, seconds, strict=True),
        )
        for content in contents[::ROWS_A_PAGE]:
            ranks = (VOCABULARY ** draw.random(WORDS_A_PAGE)).astype(int)  # As Zipf's law has it.
            Writing(database).put(content, [Word(f"w{rank}x", (0, 0, 1, 1), 1) for rank in ranks])
        database.run("UPDATE folders SET revision = revision + 1")


def milliseconds(call, *arguments, **options):
    start = time.process_time()
    call(*arguments, **options)
    return 1000 * (time.process_time() - start)


def measure(collection):
    """Processor time. The first filter of a kind loads its column, and is shown apart."""
    view, texts = collection._library.view(), ["a dog", "a red car", "a beach", "a logo", "a fish"]
    collection.search(text="warm")
    plain = statistics.median(milliseconds(collection.search, text=text) for text in texts)
    print_head("Filter", "First, ms", "Alone, ms", "With words, ms", "Times a plain search")
    for name, (first, *others) in FILTERS.items():
        loading = milliseconds(collection.search, where=first)
        alone = statistics.median(milliseconds(collection.search, where=x) for x in others[:2])
        both = statistics.median(
            milliseconds(collection.search, text=text, where=where)
            for text, where in zip(texts, others[2:], strict=False)
        )
        print_row(name, round(loading), round(alone), round(both), f"{both / plain:.1f}")
    print(f"\nA plain search by words among {len(view.snapshot.live):,} rows: {plain:.0f} ms")


if __name__ == "__main__":
    mixer = Mixer()
    with empty_store(), tempfile.TemporaryDirectory() as parent:
        synthetic = Collection(Path(parent, "offline"), profile="best")
        mixer.fill(synthetic, 0, int(sys.argv[1]) if sys.argv[1:] else 100_000)
        add_facts(synthetic._library.database)
        measure(synthetic)
