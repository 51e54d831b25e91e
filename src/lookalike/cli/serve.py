"""The `serve` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from lookalike.cli import options
from lookalike.cli.indexing import Updating


def serve(
    folders: options.Folders,
    port: Annotated[
        int | None,
        Option(
            metavar="N", min=0, max=65535, help="By default 8765 or the next free one; 0 is any."
        ),
    ] = None,
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Listen here, such as on 0.0.0.0. By default 127.0.0.1."),
    ] = None,
    certificate: Annotated[
        Path | None,
        Option(metavar="FILE", help="A PEM certificate for HTTPS. Needed beyond loopback."),
    ] = None,
    key: Annotated[Path | None, Option(metavar="FILE", help="That certificate's key.")] = None,
    allow_changes: Annotated[
        bool, Option("--allow-changes", help="Let the page move files, also beyond loopback.")
    ] = False,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    *,
    indexing: Updating,
) -> None:
    """Open a web page on a folder. Indexing goes on behind it."""
    import threading
    import webbrowser

    from lookalike.web.server import Server

    collection = indexing.open(folders)
    server = Server(
        collection, port, host=host, certificate=certificate, key=key, allow_changes=allow_changes
    )
    print(server.address, flush=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run(update=not indexing.no_update, threads=indexing.threads)
