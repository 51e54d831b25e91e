"""How much of the exact first twenty hits the indexes of large collections keep, on real pictures.

python benchmarks/recall.py

The indexes are switched on for the 7,400 pictures of all sets. Of the parts, a search reads the
share that it would among a million pictures.
"""

from dataclasses import replace

import numpy as np
from data import DATA, FEW_MATCH_SETS, SETS, pictures, print_head, print_row
from labelled import captions, class_name, indexed

from lookalike import Auto, Query, read_picture
from lookalike.derived import compressed, part_index
from lookalike.ranking import inside, shortlist
from lookalike.search.hints import words_vector
from lookalike.search.probes import probes_of

HITS = 20


def main():
    compressed.LEAST_ROWS = part_index.LEAST_ROWS = shortlist.SCANNED = inside.SCANNED = 5000
    names = (*FEW_MATCH_SETS, *SETS, "captions/pictures", "inside/pictures")
    view = indexed("best", *names)._library.view()
    snapshot, encoder = view.snapshot, view.recipe.encoder
    assert snapshot.index and snapshot.parts.propose, "arrays without an index were there already"
    exact = replace(snapshot, index=None, parts=replace(snapshot.parts, propose=None))
    part_index.PROBED *= len(snapshot.live) / 1e6
    kinds = sorted({class_name(path.parent) for path in pictures("things")})[::2]
    marks = [read_picture(path) for path in sorted((DATA / "inside" / "marks").iterdir())]
    some = snapshot.example(0)

    def by_words(texts):
        return [Query(hints={"meaning": words_vector(text, encoder)}) for text in texts]

    queries = {
        "By example": [Query([snapshot.example(row)]) for row in snapshot.sample[:50]],
        "By a class name": by_words(kinds),
        "By a caption": by_words(text for _, text in captions("en")[:25]),
        "Inside": [Query([some], sought=probe[None]) for probe in probes_of(marks, encoder)],
    }
    print_head("", "Share of the exact top 20", "Of its good matches")
    for title, each in queries.items():
        pairs = [[Auto().rank(query, x, k=HITS) for x in (exact, snapshot)] for query in each]
        kept = np.concatenate([np.isin(a.rows, b.rows) for a, b in pairs])
        good = np.array(
            [a.note(row).confidence >= 0.5 for a, _ in pairs for row in a.rows.tolist()]
        )
        print_row(title, kept.mean(), kept[good].mean())


if __name__ == "__main__":
    main()
