"""Listen where that is safe, and run the application."""

import ipaddress
import os
import socket
import ssl

from lookalike import Collection, InputError

FilePath = str | os.PathLike[str]

_USUAL_PORTS = range(8765, 8785)


class Server:
    """Listens from the moment it is made, so that its address can be shown at once.

    Args:
        collection: What to serve.
        port: By default the first free one from 8765; 0 is any.
        host: The address or name to listen on. By default 127.0.0.1.
        certificate, key: PEM files for HTTPS. Beyond loopback they are required.
        allow_changes: Whether the page may move files beyond loopback. On loopback it always may.

    Attributes:
        address: Where to point a browser, with the token.

    Raises:
        InputError: If it cannot listen there, or the certificate is missing or unusable.
    """

    def __init__(
        self,
        collection: Collection,
        port: int | None = None,
        *,
        host: str | None = None,
        certificate: FilePath | None = None,
        key: FilePath | None = None,
        allow_changes: bool = False,
    ) -> None:
        collection.check()
        host = (host or "127.0.0.1").strip("[]")
        ip = _resolved(host)
        if certificate or key:
            _check_certificate(certificate, key)
        elif not ip.is_loopback:
            raise InputError(
                f"other machines can reach {host}, so it needs --certificate and --key; "
                "docs/web.md shows how to make them"
            )
        self._collection, self._certificate, self._key = collection, certificate, key
        self._is_loopback, self._allow_changes = ip.is_loopback, allow_changes or ip.is_loopback
        self._socket = _listen(ip, port)
        self._port: int = self._socket.getsockname()[1]
        name = socket.gethostname() if ip.is_unspecified else str(ip) if ip.is_loopback else host
        origin = f"http{'s' if key else ''}://{f'[{name}]' if ':' in name else name}:{self._port}"
        self.address = f"{origin}/?token={collection.token}"

    def run(self, update: bool, threads: int | None) -> None:
        """Serve until interrupted. With `update`, keep the index current on `threads` threads."""
        import uvicorn

        from lookalike.web.app import create_app
        from lookalike.web.guard import Guard
        from lookalike.web.site import Site
        from lookalike.web.watcher import Watcher

        watcher = Watcher(self._collection, threads)
        local_port = self._port if self._is_loopback else None
        site = Site(self._collection, watcher, self._allow_changes, local_port)
        config = uvicorn.Config(
            Guard(create_app(site), self._collection.token, self._is_loopback),
            ssl_certfile=self._certificate,
            ssl_keyfile=self._key,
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


def _resolved(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        raise InputError(f"--host {host} is no address or known name") from None
    return ipaddress.ip_address(min(found)[4][0])  # IPv4 sorts first.


def _check_certificate(certificate: FilePath | None, key: FilePath | None) -> None:
    if not (certificate and key):
        raise InputError("--certificate and --key go together")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise InputError(
            f"{certificate} and {key} must be a PEM certificate and its key, without a password"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {certificate} or {key}: {error.strerror}") from None


def _listen(ip: ipaddress.IPv4Address | ipaddress.IPv6Address, port: int | None) -> socket.socket:
    family = socket.AF_INET if ip.version == 4 else socket.AF_INET6
    for candidate in [*_USUAL_PORTS, 0] if port is None else [port]:
        try:
            listener = socket.create_server((str(ip), candidate), family=family, backlog=256)
        except OSError as error:
            reason = os.strerror(error.errno or 0).lower()
        else:
            # Accepted connections inherit this; without it each reply waits 40 ms for an ACK.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"cannot listen on {ip}, port {candidate}: {reason}; see --host and --port")
