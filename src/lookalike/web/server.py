"""Bind to this machine alone, and run the application."""

import secrets
import socket

from lookalike import Collection, InputError
from lookalike.store.database import Database
from lookalike.store.settings import Settings

_USUAL_PORTS = range(8765, 8785)


class Server:
    """Listens from the moment it is made, so that its address can be shown at once."""

    def __init__(self, collection: Collection, port: int | None) -> None:
        collection.check()
        self._collection, self._socket = collection, _listen(port)
        self._port: int = self._socket.getsockname()[1]
        self._token = Settings(Database()).setdefault("token", secrets.token_urlsafe(24))
        self.address = f"http://127.0.0.1:{self._port}/?token={self._token}"

    def run(self, update: bool, threads: int | None) -> None:
        import uvicorn

        from lookalike.web.app import create_app
        from lookalike.web.guard import Guard
        from lookalike.web.watcher import Watcher

        watcher = Watcher(self._collection, threads)
        app = Guard(create_app(self._collection, watcher), self._token, self._port)
        config = uvicorn.Config(
            app,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        if update:
            watcher.start()
        try:
            uvicorn.Server(config).run([self._socket])
        finally:
            watcher.stop()


def _listen(port: int | None) -> socket.socket:
    for candidate in [*_USUAL_PORTS, 0] if port is None else [port]:
        try:
            listener = socket.create_server(("127.0.0.1", candidate), backlog=256)
        except OSError:
            continue
        # Accepted connections inherit this; without it each reply waits 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    raise InputError(f"cannot listen on port {port}; choose another with --port")
