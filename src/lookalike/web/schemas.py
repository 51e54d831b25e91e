"""What the API takes and gives, as OpenAPI documents it."""

import json
from datetime import date
from typing import Any, Literal

from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from lookalike import Filter

MOST_PER_PAGE = 500


class Json(JSONResponse):
    """Written as ASCII, so that a file name that is not UTF-8 survives."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


class Page(BaseModel):
    """A page of pictures, narrowed by the filters of `lookalike search`."""

    start: int = Field(0, ge=0, le=10**9)
    k: int = Field(20, ge=0, le=MOST_PER_PAGE)
    under: str | None = Field(None, pattern="^[^\x00]*$")
    pattern: str | None = Field(None, max_length=500)
    format: list[str] = []
    transparent: bool | None = None
    min_size: int | None = None
    max_size: int | None = None
    after: date | None = None
    before: date | None = None

    def filter(self) -> Filter:
        sizes, days = (self.min_size, self.max_size), (self.after, self.before)
        return Filter(self.under, self.pattern, self.format, self.transparent, *sizes, *days)


class Search(Page):
    like: list[str] = Field([], max_length=100, description="Ids of examples.")
    unlike: list[str] = Field([], max_length=100, description="Ids of pictures to keep away from.")
    text: str | None = None
    colour: str | None = None
    region: str | None = Field(None, pattern=r"^-?\d{1,9}(,-?\d{1,9}){3}$", description="X,Y,W,H")
    by: list[str] = Field([], description="Families or descriptors, each perhaps with =WEIGHT.")
    method: str = "auto"
    set: list[str] = Field([], description="Options of the method, as OPTION=VALUE.")
    distinct: bool = False


class Picture(BaseModel):
    id: str
    path: str
    width: int
    height: int
    format: str
    size: int
    modified: str
    offline: bool
    sha256: str


class Evidence(BaseModel):
    percentile: float
    weight: float


class Hit(Picture):
    score: float
    relation: Literal["identical", "copy", "similar"]
    evidence: dict[str, Evidence]
    edit: str | None
    region: tuple[int, int, int, int] | None
    copies: list[Picture]


class Hits(BaseModel):
    hits: list[Hit]


class Pictures(BaseModel):
    pictures: list[Picture]


class Details(BaseModel):
    """`view` and `edges` are data URLs."""

    width: int
    height: int
    view: str
    edges: str
    rays: list[int]
    histograms: dict[str, list[float]]


class Cell(BaseModel):
    row: int
    column: int
    count: int
    picture: Picture


class Map(BaseModel):
    size: int
    cells: list[Cell]
    marked: tuple[int, int] | None


class Member(Picture):
    relation: Literal["best", "identical", "copy"]
    edit: str | None


class Group(BaseModel):
    best: str
    spare_bytes: int
    members: list[Member]


class Groups(BaseModel):
    groups: list[Group]


class Distinction(BaseModel):
    ids: list[str] = Field(min_length=2, max_length=MOST_PER_PAGE)
    distinct: bool = True


class Status(BaseModel):
    folders: list[str]
    profile: str
    pictures: int
    skipped: int
    offline: bool
    revision: int = Field(description="Changes whenever the index does.")
    indexing: tuple[int, int] | None = Field(description="Files done and to do.")
    comparing: tuple[int, int] | None = Field(description="The same, while duplicates are sought.")
    error: str | None
    families: list[str]
    methods: list[str]
    upload_limit: int
