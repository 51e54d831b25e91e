"""Where the benchmarks find their pictures, and how they print."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("LOOKALIKE_DATA", ROOT.parent / "shared" / "data")).resolve()
SETS = ("clipart", "logos", "photos", "shapes", "textures")
FEW_MATCH_SETS = ("scenes", "covers", "products", "emoji", "things")
FOLDERS = [DATA / name for name in SETS]


def pictures(name):
    return sorted((DATA / name).glob("*/*"))


def print_row(*cells):
    """One row of a Markdown table."""
    shown = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
