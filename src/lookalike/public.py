"""The names that `from lookalike import ...` offers."""

from lookalike.catalogue.facets import Facets
from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.filters import Filter
from lookalike.catalogue.mosaic import Cell, Mosaic
from lookalike.catalogue.status import Status, indexed_folders
from lookalike.collection import Collection
from lookalike.descriptors.descriptor import Descriptor, each
from lookalike.descriptors.distances import cosine, euclidean
from lookalike.duplicates.cleaning.plans import Plan
from lookalike.duplicates.cleaning.spares import Held, Outcome, Spare
from lookalike.duplicates.groups import Group, Member
from lookalike.duplicates.marks import Mark
from lookalike.encoders.encoder import Calibration, Encoder, Parts
from lookalike.errors import InputError, LookalikeError, ModelError, StoreError, UnreadablePicture
from lookalike.indexing.report import Report, Unread
from lookalike.pictures.access import picture_files, read_picture
from lookalike.pictures.picture import Picture, Region
from lookalike.pictures.pool import start_worker
from lookalike.ranking.auto import Auto
from lookalike.ranking.concat import Concat, Selected
from lookalike.ranking.fusion import Fusion
from lookalike.ranking.methods import METHODS
from lookalike.ranking.plain import Plain
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import GOOD_MATCH, Note, Ranker, Ranking, best_first
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.two_stage import Som, TwoStage
from lookalike.search.hits import Hit
from lookalike.store.database import store_folder

__all__ = [
    "GOOD_MATCH",
    "METHODS",
    "Auto",
    "Calibration",
    "Cell",
    "Collection",
    "Concat",
    "Descriptor",
    "Encoder",
    "Facets",
    "Filter",
    "Fusion",
    "Group",
    "Held",
    "Hit",
    "InputError",
    "LookalikeError",
    "Mark",
    "Member",
    "ModelError",
    "Mosaic",
    "Note",
    "Outcome",
    "Parts",
    "Picture",
    "PictureFile",
    "Plain",
    "Plan",
    "Query",
    "Ranker",
    "Ranking",
    "Region",
    "Report",
    "Selected",
    "Snapshot",
    "Som",
    "Spare",
    "Status",
    "StoreError",
    "TwoStage",
    "Unread",
    "UnreadablePicture",
    "best_first",
    "cosine",
    "each",
    "euclidean",
    "indexed_folders",
    "picture_files",
    "read_picture",
    "start_worker",
    "store_folder",
]
