"""Print the median seconds of a search by example in a process that has searched before.

python benchmarks/warm.py FOLDER EXAMPLE...

It uses documented names alone, so that an earlier release can run it too.
"""

import sys

from timing import median_seconds

from lookalike import Collection

if __name__ == "__main__":
    folder, *examples = sys.argv[1:]
    collection = Collection(folder)
    collection.search(examples.pop())
    print(median_seconds(collection.search, examples))
