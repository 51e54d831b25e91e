"""Processor time to decode one file, and to read its facts."""

import time

from data import DATA

from lookalike.pictures.decode import decode
from lookalike.pictures.facts import read_facts

SETS = {"camera": "*.jpg", "photos": "*.jpg", "clipart": "*.png", "emoji": "*.svg"}
MOST_FILES, ROUNDS = 100, 3


def milliseconds(function, files):
    """For one file, in the quickest round."""
    rounds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        for file in files:
            function(file)
        rounds.append(time.process_time() - start)
    return 1000 * min(rounds) / len(files)


def main():
    print("| Files | Decoding, ms | Facts, ms |\n| --- | --- | --- |")
    for name, pattern in SETS.items():
        files = sorted((DATA / name).rglob(pattern))
        files = files[:: max(1, len(files) // MOST_FILES)][:MOST_FILES]
        times = (f"{milliseconds(function, files):.2f}" for function in (decode, read_facts))
        print(f"| {len(files)} of `{name}`, {pattern} | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
