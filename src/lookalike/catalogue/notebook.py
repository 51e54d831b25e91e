"""Show pictures as thumbnails in a notebook."""

import base64
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any, Protocol, SupportsIndex, overload

from lookalike.catalogue.previews import stored_preview
from lookalike.store.database import Database

if TYPE_CHECKING:
    from lookalike.catalogue.files import PictureFile

MOST_SHOWN = 60
"""A notebook saves what it shows, so a longer list is cut off here."""

_FIGURE = (
    '<figure style="display:inline-block;width:140px;margin:4px;text-align:center;'
    'vertical-align:top" title="{title}"><img src="data:image/jpeg;base64,{data}" alt="" '
    'style="max-width:140px;max-height:140px">'
    '<figcaption style="font-size:small;overflow-wrap:anywhere">{caption}</figcaption></figure>'
)


class _Shown(Protocol):
    def _repr_html_(self) -> str: ...


class Gallery[T: _Shown](list[T]):
    """A list of pictures or groups that a notebook shows as thumbnails. So do its slices."""

    @overload
    def __getitem__(self, key: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, key: slice) -> Gallery[T]: ...
    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        return Gallery(found) if isinstance(key, slice) else found

    def _repr_html_(self) -> str:
        more = f"<p>And {len(self) - MOST_SHOWN:,} more.</p>" if len(self) > MOST_SHOWN else ""
        shown = "".join(item._repr_html_() for item in self[:MOST_SHOWN])
        return f"<div>{shown or 'None.'}{more}</div>"


def thumbnails(files: Sequence[PictureFile]) -> str:
    """HTML for each file's stored preview, over its caption."""
    database = Database()
    return "".join(
        _FIGURE.format(
            title=_as_text(str(file.path)),
            data=base64.b64encode(stored_preview(database, file.sha256) or b"").decode(),
            caption=_as_text(file.caption),
        )
        for file in files
    )


def _as_text(text: str) -> str:
    """A notebook's page also reads what stands between two dollar signs as mathematics."""
    return escape(text.encode(errors="replace").decode()).replace("$", "&#xFF04;")
