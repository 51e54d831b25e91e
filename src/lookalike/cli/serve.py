"""The `serve` command."""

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
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    *,
    indexing: Updating,
) -> None:
    """Open a web page on a folder. Indexing goes on behind it."""
    import threading
    import webbrowser

    from lookalike.web.server import Server

    collection = indexing.open(folders)
    server = Server(collection, port)
    print(server.address, flush=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run(update=not indexing.no_update, threads=indexing.threads)
