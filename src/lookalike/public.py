"""The names that `from lookalike import ...` offers."""

from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.filters import Filter
from lookalike.collection import Collection
from lookalike.descriptors.descriptor import Descriptor, each
from lookalike.descriptors.distances import cosine, euclidean
from lookalike.duplicates.groups import Group
from lookalike.errors import InputError, LookalikeError, ModelError, StoreError, UnreadablePicture
from lookalike.indexing.update import Report
from lookalike.pictures.picture import Picture, Region
from lookalike.ranking.auto import Auto
from lookalike.ranking.concat import Concat, Selected
from lookalike.ranking.fusion import Fusion
from lookalike.ranking.plain import Plain
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranker, Ranking, best_first
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.two_stage import Som, TwoStage
from lookalike.search.hits import Hit

__all__ = [
    "Auto", "Collection", "Concat", "Descriptor", "Filter", "Fusion", "Group", "Hit", "InputError",
    "LookalikeError", "ModelError", "Picture", "PictureFile", "Plain", "Query", "Ranker", "Ranking",
    "Region", "Report", "Selected", "Snapshot", "Som", "StoreError", "TwoStage",
    "UnreadablePicture", "best_first", "cosine", "each", "euclidean",
]  # fmt: skip
