"""Find the groups of duplicates in a collection."""

from collections.abc import Iterable, Iterator

from lookalike.catalogue.view import View
from lookalike.duplicates.clustering import Clustering
from lookalike.duplicates.companions import Companions
from lookalike.duplicates.groups import Group
from lookalike.duplicates.members import IN_LIBRARY, group_of, holds_only_companions
from lookalike.duplicates.pairing import Pairing
from lookalike.duplicates.twins import Twins, library_test, twins_in
from lookalike.indexing.update import Progress
from lookalike.search.marks import Marks
from lookalike.search.shortlist import FOR_A_PICTURE_WITH_COPIES, FOR_EVERY_PICTURE


def find_duplicates(view: View, progress: Progress) -> list[Group]:
    """Group identical files and confirmed copies. Those that free the most space come first."""
    pairing = paired(view, progress)
    clustering = Clustering(pairing)
    clusters = list(clustering.groups(progress))
    grouped = {row for cluster in clusters for row in cluster}
    clusters += [[row] for row, same in pairing.twins.items() if same[1:] and row not in grouped]
    marks, companions, in_library = Marks(view.database), Companions(), library_test()
    groups = []
    for cluster in clusters:
        for part in unmarked_parts({row: pairing.twins[row] for row in cluster}, marks):
            rows = list(part) if len(part) == len(cluster) else clustering.regrouped(list(part))
            best, *others = (part[row] for row in rows)
            # Another program's file must stay where it is, so it is the best or no member.
            reason = IN_LIBRARY if in_library(best[0]) and not others else None
            best = [best[0], *(file for file in best[1:] if not in_library(file))]
            copies = [
                (files, pairing.verdict(rows[0], row))
                for row, same in zip(rows[1:], others, strict=True)
                if (files := [file for file in same if not in_library(file)])
            ]
            groups.append(group_of(best, copies, companions, reason))
    return in_order(x for x in groups if len(x) > 1 and not holds_only_companions(x))


def paired(view: View, progress: Progress) -> Pairing:
    """Compare the previews of each picture with the few that may be its copies."""
    pairing = Pairing(view, twins := twins_in(view))
    pairing.propose(list(twins), twins, FOR_EVERY_PICTURE, progress)
    pairing.propose(sorted(pairing.partners), twins, FOR_A_PICTURE_WITH_COPIES, lambda *_: None)
    return pairing


def unmarked_parts(twins: Twins, marks: Marks) -> Iterator[Twins]:
    """Split the files of a group where the user has said that they are not duplicates."""
    files = {file.path: (row, file) for row, same in twins.items() for file in same}
    for paths in marks.parts({path: file.hash for path, (_, file) in files.items()}):
        part: Twins = {}
        for row, file in (files[path] for path in paths):
            part.setdefault(row, []).append(file)
        yield part


def in_order(groups: Iterable[Group]) -> list[Group]:
    """Those that free the most space first, then the largest. The order is the same every time."""
    return sorted(groups, key=lambda x: (-x.spare_bytes, -len(x), x.best.sha256, x.best.path))
