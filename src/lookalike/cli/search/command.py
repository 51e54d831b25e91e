"""The `search` command itself."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from lookalike.cli.indexing import Updating
from lookalike.cli.search.each import print_each
from lookalike.cli.search.examples import check_examples, each_example
from lookalike.cli.search.output import OutputOptions
from lookalike.cli.search.query import QueryOptions
from lookalike.cli.search.scope import FilterOptions, default_folders


def search(
    *,
    examples: Annotated[
        list[Path] | None, Argument(metavar="EXAMPLE", help="Pictures to look for.")
    ] = None,
    folders: Annotated[
        list[Path] | None,
        Option(
            "--in",
            metavar="FOLDER",
            help="Where to look; repeat it for more. By default LOOKALIKE_FOLDERS, else the "
            "current folder if it is indexed.",
        ),
    ] = None,
    each: Annotated[
        bool,
        Option(
            "--each",
            help="Search for every example on its own, and print JSON lines or CSV. The examples "
            "may be folders, or paths on stdin.",
        ),
    ] = False,
    query: QueryOptions,
    filters: FilterOptions,
    output: OutputOptions,
    indexing: Updating,
) -> None:
    """Find pictures like an example, a part of one, or a few words.

    Filters alone, such as --place or --after, list the newest pictures that pass them.
    """
    # Whatever can be wrong is found out before a first index takes its time.
    output.check(each)
    if examples:
        from lookalike import start_worker

        start_worker()
    collection = indexing.open(folders or default_folders())
    arguments = query.arguments(collection)
    arguments["where"] = filters.filter()
    examples = examples or []
    check_examples(query.unlike or (), collection.folders)
    if each:
        examples = each_example(examples, collection.folders)
    elif examples or query.words() or arguments["where"]:
        check_examples(examples, collection.folders)
    else:
        raise BadParameter("give an example picture, --text, --colour or a filter.")
    indexing.update(collection)
    if each:
        print_each(collection, examples, arguments, output.csv)
    else:
        is_dated = query.sort == "date" or filters.concerns_capture()
        is_dated |= not examples and not query.words()
        output.give(collection.search(examples, **arguments), collection, examples, query, is_dated)
