"""Put the routes and the page together."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from lookalike import Collection, InputError, LookalikeError
from lookalike.web import duplicate_routes, picture_routes, search_routes
from lookalike.web.requests import Site
from lookalike.web.schemas import Json
from lookalike.web.watcher import Watcher


def create_app(collection: Collection, watcher: Watcher) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(
        title="Lookalike",
        version=version("lookalike"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.site = Site(collection, watcher)
    for routes in (search_routes, picture_routes, duplicate_routes):
        app.include_router(routes.router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))

    @app.exception_handler(LookalikeError)
    def explain(request: Request, error: LookalikeError) -> Json:
        return Json({"detail": str(error)}, 400 if isinstance(error, InputError) else 503)

    @app.exception_handler(RequestValidationError)
    def explain_parameters(request: Request, error: RequestValidationError) -> Json:
        first = error.errors()[0]
        return Json({"detail": f"{first['loc'][-1]}: {first['msg'].lower()}"}, 422)

    return app
