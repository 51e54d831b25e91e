"""How answers are written. Their shapes are the library's own records."""

import json
import os
from typing import Any
from urllib.parse import quote

from fastapi.responses import JSONResponse
from pydantic import BaseModel, create_model


class Json(JSONResponse):
    """Records are written by their `as_dict`, and in ASCII, so that any file name survives."""

    def render(self, content: Any) -> bytes:
        """The body for `content`."""
        return json.dumps(content, separators=(",", ":"), default=lambda x: x.as_dict()).encode()


def shape(name: str, /, **fields: object) -> type[BaseModel]:
    """An object with fields of these types, for OpenAPI."""
    definitions: dict[str, Any] = {field: (kind, ...) for field, kind in fields.items()}
    return create_model(name, **definitions)


def attachment(name: str) -> dict[str, str]:
    """The header that makes an answer a download of this name."""
    escaped = quote(os.fsencode(name), safe="")
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{escaped}"}
