"""Put the routes and the page together."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from lookalike import InputError, LookalikeError
from lookalike.web.answers import Json
from lookalike.web.routes import cleaning, duplicates, pictures, search, selections, status
from lookalike.web.site import Site


def create_app(site: Site) -> FastAPI:
    """The API under `/api`, and the page beside it. Nothing here asks for the token."""
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(
        title="Lookalike",
        version=version("lookalike"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        exception_handlers={LookalikeError: _explain, RequestValidationError: _explain_parameters},
    )
    app.state.site = site
    for routes in (status, search, pictures, selections, duplicates, cleaning):
        app.include_router(routes.router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


async def _explain(request: Request, error: LookalikeError) -> Json:
    return Json({"detail": str(error)}, 400 if isinstance(error, InputError) else 503)


async def _explain_parameters(request: Request, error: RequestValidationError) -> Json:
    first = error.errors()[0]
    return Json({"detail": f"{first['loc'][-1]}: {first['msg'].lower()}"}, 422)
