"""What routes take from a request: the served collection, and an uploaded picture."""

import threading
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from lookalike import Collection, PictureFile
from lookalike.web.watcher import Watcher

UPLOAD_LIMIT = 64 * 1024**2
UPLOAD = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


@dataclass
class Site:
    collection: Collection
    watcher: Watcher
    comparing: tuple[int, int] | None = None
    one_comparison: threading.Lock = field(default_factory=threading.Lock)

    def file(self, id: str) -> PictureFile:
        try:
            return self.collection.picture(id)
        except KeyError:
            raise HTTPException(404, "that picture is not in the index") from None


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _upload(request: Request) -> bytes:
    """The request's body. It stays in memory, and only until the answer is sent."""
    too_large = HTTPException(413, f"the upload is over the limit of {UPLOAD_LIMIT // 1024**2} MiB")
    if int(request.headers.get("content-length", 0)) > UPLOAD_LIMIT:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > UPLOAD_LIMIT:
            raise too_large
    return bytes(body)


Served = Annotated[Site, Depends(_site)]
Upload = Annotated[bytes, Depends(_upload)]
