"""What all routes share: the collection, and the little that is held between requests."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from lookalike import Collection, PictureFile, Plan
from lookalike.web.uploads import PREFIX, UPLOAD_LIMIT
from lookalike.web.watcher import Watcher

_MOST_HELD = 8


class Recent[T]:
    """The values that were last used, by id, up to a total size. Older ones are dropped.

    Args:
        gone: What a request for a dropped value is told, with the status 410.
    """

    def __init__(self, most: int, gone: str, size: Callable[[T], int] = lambda value: 1) -> None:
        self._most, self._gone, self._size = most, gone, size
        self._values: OrderedDict[str, T] = OrderedDict()
        self._lock = threading.Lock()

    def __setitem__(self, id: str, value: T) -> None:
        with self._lock:
            self._values[id] = value
            self._values.move_to_end(id)
            while sum(map(self._size, self._values.values())) > self._most:
                self._values.popitem(last=False)

    def get(self, id: str, *, once: bool = False) -> T:
        """The value. With `once`, it is dropped as it is given."""
        with self._lock:
            if id not in self._values:
                raise HTTPException(410, self._gone)
            self._values.move_to_end(id)
            return self._values.pop(id) if once else self._values[id]


@dataclass
class Site:
    """One served collection.

    Attributes:
        allows_changes: Whether files may be moved.
        local_port: The port, if the server listens on loopback.
        moves: Counts the times that it has moved files, which the index may not show yet.
        comparing: Pictures done and to do, while duplicates are sought.
    """

    collection: Collection
    watcher: Watcher
    allows_changes: bool = False
    local_port: int | None = None
    moves: int = 0
    comparing: tuple[int, int] | None = None
    one_comparison: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.uploads = Recent[bytes](2 * UPLOAD_LIMIT, "the upload is no longer held", len)
        self.selections = Recent[list[PictureFile]](_MOST_HELD, "the selection is no longer held")
        self.plans = Recent[Plan](_MOST_HELD, "that plan is used or out of date; make a new one")

    def file(self, id: str) -> PictureFile:
        """The indexed file with this id, or else the status 404."""
        try:
            return self.collection.picture(id)
        except KeyError:
            raise HTTPException(404, "that picture is no longer in the index") from None

    def example(self, id: str) -> PictureFile | bytes:
        """The indexed file or the upload with this id."""
        return self.uploads.get(id) if id.startswith(PREFIX) else self.file(id)

    def is_at_hand(self, request: Request) -> bool:
        """Whether the request seems to come from this machine's own screen, not a tunnel."""
        return self.local_port is not None and self.local_port == (request.url.port or 80)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Served = Annotated[Site, Depends(_site)]
