"""Let in only the server's own page, or a client that knows the token.

A browser sends a host's cookies to all of its ports. So the page lives under a path that cannot be
guessed, and its cookie is sent only there. Neither of the two reveals the token, or serves alone.
"""

import hmac
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_COOKIE = "lookalike"
_COOKIE_SECONDS = 365 * 24 * 3600
_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?")


class Guard:
    """Wraps the application, and answers in its place whatever may not reach it.

    Args:
        app: The application.
        token: The secret that every client must show.
        is_loopback: Whether the server listens on this machine alone. It then answers to no other
            name, on whichever port a tunnel brings it to. Elsewhere, the certificate says which
            names are its own.
    """

    def __init__(self, app: ASGIApp, token: str, is_loopback: bool) -> None:
        self._app, self._token, self._is_loopback = app, token, is_loopback
        self._home = f"/{_derived(token, 'path')[:20]}/"
        self._cookie = _derived(token, "cookie")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        request = HTTPConnection(scope)
        app = self._refusal(request) or self._welcome(request) or self._app
        if self._is_at_home(request):
            scope = {**scope, "root_path": self._home.removesuffix("/")}
        await app(scope, receive, send_guarded)

    def _is_at_home(self, request: HTTPConnection) -> bool:
        return _same(request.scope["path"][: len(self._home)], self._home)

    def _is_visit(self, request: HTTPConnection) -> bool:
        is_document = request.headers.get("sec-fetch-dest") == "document"
        return is_document and request.scope["path"] in ("/", self._home)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if self._is_loopback and not _LOOPBACK_HOST.fullmatch(host):
            return _refused(403, "this server answers only as 127.0.0.1 or localhost")
        origin = f"{request.scope['scheme']}://{host}"
        is_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if headers.get("origin", origin) != origin or (
            is_elsewhere and not self._is_visit(request)
        ):
            return _refused(403, "requests from other sites are refused")
        has_cookie = _same(request.cookies.get(_COOKIE, ""), self._cookie)
        if not (self._has_token(request) or (has_cookie and self._is_at_home(request))):
            return _refused(401, "open the address that `lookalike serve` printed, with its token")
        return None

    def _has_token(self, request: HTTPConnection) -> bool:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        return any(_same(x, self._token) for x in (request.query_params.get("token", ""), bearer))

    def _welcome(self, request: HTTPConnection) -> Response | None:
        """Send a browser that comes with the token on to the page, with its cookie."""
        if not (self._is_visit(request) and "token" in request.query_params):
            return None
        response = RedirectResponse(self._home, 303)
        is_secure = request.scope["scheme"] == "https"
        # Not "strict": a link in a web terminal or notebook would then arrive without the cookie.
        response.set_cookie(
            _COOKIE, self._cookie, _COOKIE_SECONDS, path=self._home, secure=is_secure, httponly=True
        )
        for name, value in request.cookies.items():
            if _same(value, self._token):  # An earlier release left it where every port gets it.
                response.delete_cookie(name)
        return response


def _derived(token: str, purpose: str) -> str:
    return hmac.new(token.encode(), purpose.encode(), "sha256").hexdigest()


def _same(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


def _refused(status: int, reason: str) -> Response:
    return JSONResponse({"detail": reason}, status)
