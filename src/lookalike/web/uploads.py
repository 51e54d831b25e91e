"""Take a picture from a request's body, within limits of size and memory."""

import asyncio
import io
from collections.abc import AsyncIterator
from contextlib import nullcontext
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.requests import ClientDisconnect

UPLOAD_LIMIT = 64 * 1024**2
PREFIX = "upload-"
"""What the id of a held upload starts with."""

UPLOAD = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}
"""How OpenAPI describes the body."""

_SMALL_BYTES = 2 * 1024**2
_large_turns = asyncio.Semaphore(2)
"""Only so many large bodies are read and worked on at once. The rest wait, unread."""


async def _upload(request: Request) -> AsyncIterator[bytes]:
    stated = int(request.headers.get("content-length", UPLOAD_LIMIT))
    _check_size(stated)
    async with _large_turns if stated > _SMALL_BYTES else nullcontext():
        yield await _read(request)


async def _read(request: Request) -> bytes:
    body = io.BytesIO()
    try:
        async for chunk in request.stream():
            body.write(chunk)
            _check_size(body.tell())
    except ClientDisconnect:
        raise HTTPException(400, "the upload was cut short") from None
    return body.getvalue()


def _check_size(size: int) -> None:
    if size > UPLOAD_LIMIT:
        raise HTTPException(413, f"the upload is over the limit of {UPLOAD_LIMIT // 1024**2} MiB")


Upload = Annotated[bytes, Depends(_upload)]
