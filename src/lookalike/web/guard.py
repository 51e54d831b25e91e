"""Let in only this machine's own page, or a client that knows the token."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_COOKIE = f"Max-Age={365 * 24 * 3600}; Path=/; HttpOnly; SameSite=Strict"


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self._cookie = f"lookalike-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        refusal = self._refusal(request)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
                if not refusal and "token" in request.query_params:
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; {_COOKIE}")
            await send(message)

        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            return 403, "this server answers only as 127.0.0.1 or localhost"
        # A page on another port of this machine is sent the cookie too, so it must be told apart.
        elsewhere = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_visit = request.url.path == "/" and request.headers.get("sec-fetch-dest") == "document"
        if request.headers.get("origin", f"http://{host}") != f"http://{host}" or (
            elsewhere and not is_visit
        ):
            return 403, "requests from other sites are refused"
        offered = (
            request.query_params.get("token", ""),
            request.headers.get("authorization", "").removeprefix("Bearer "),
            request.cookies.get(self._cookie, ""),
        )
        if not any(
            secrets.compare_digest(x.encode(errors="replace"), self._token.encode())
            for x in offered
        ):
            return 401, "open the address that `lookalike serve` printed, with its token"
        return None
