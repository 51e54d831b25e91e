"""The `search` command."""

import os
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from lookalike.cli import options, outputs
from lookalike.cli.terminal import print_json, print_table, say
from lookalike.cli.text import one_line
from lookalike.cli.updating import update_quietly
from lookalike.errors import InputError

if TYPE_CHECKING:
    from lookalike import Hit, Region

_DAY = ["%Y-%m-%d"]
_MOST_ON_A_SHEET = 500


def search(
    examples: Annotated[
        list[Path] | None, Argument(metavar="EXAMPLE", help="Pictures to look for.")
    ] = None,
    *,
    folders: Annotated[
        list[Path], Option("--in", metavar="FOLDER", help="Where to look; repeat it for more.")
    ],
    text: Annotated[
        str | None, Option(metavar="WORDS", help="What the pictures should show.")
    ] = None,
    unlike: Annotated[
        list[Path] | None, Option(metavar="PICTURE", help="A picture to keep away from.")
    ] = None,
    region: Annotated[
        str | None, Option(metavar="X,Y,W,H", help="A part of the example, in its upright pixels.")
    ] = None,
    colour: Annotated[
        str | None,
        Option("--colour", "--color", metavar="HEX", help="A colour that they should have."),
    ] = None,
    by: Annotated[
        list[str] | None,
        Option(metavar="NAME[=WEIGHT]", help="meaning, shape, colour, texture, or a descriptor."),
    ] = None,
    method: Annotated[
        str,
        Option(
            metavar="NAME",
            help="auto, two-stage, som, concat, selected, combsum, combmnz, combmin, "
            "combmax, borda, rrf or weighted.",
        ),
    ] = "auto",
    settings: options.Settings = None,
    k: Annotated[int, Option("-k", metavar="N", min=0, help="How many hits.")] = 20,
    distinct: Annotated[
        bool, Option("--distinct", help="Fold copies into their best hit.")
    ] = False,
    under: Annotated[
        Path | None, Option(metavar="SUBFOLDER", help="Only in this subfolder.")
    ] = None,
    pattern: Annotated[
        str | None, Option(metavar="GLOB", help="Only names or paths like this.")
    ] = None,
    formats: Annotated[
        list[str] | None, Option("--format", metavar="NAME", help="Only this format, such as png.")
    ] = None,
    transparent: Annotated[
        bool | None, Option("--transparent/--opaque", help="Only with, or without, transparency.")
    ] = None,
    min_size: Annotated[
        int | None, Option(metavar="PIXELS", help="The longer side is at least this.")
    ] = None,
    max_size: Annotated[
        int | None, Option(metavar="PIXELS", help="The longer side is at most this.")
    ] = None,
    after: Annotated[
        datetime | None,
        Option(formats=_DAY, metavar="YYYY-MM-DD", help="Modified on or after this day."),
    ] = None,
    before: Annotated[
        datetime | None,
        Option(formats=_DAY, metavar="YYYY-MM-DD", help="Modified before this day."),
    ] = None,
    json: options.Json = False,
    null: Annotated[
        bool, Option("--null", "-0", help="Print exact paths, each ended by NUL.")
    ] = False,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Also draw the hits on a contact sheet.")
    ] = None,
    no_update: options.NoUpdate = False,
    profile: options.Profile = None,
    exclude: options.Exclude = None,
    threads: options.Threads = None,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Find pictures like an example, a part of one, or a few words."""
    from lookalike import Collection, Filter
    from lookalike.pictures.decode import decode
    from lookalike.ranking.methods import make_ranker

    # Whatever can be wrong is found out before a first index takes its time.
    collection = Collection(*folders, profile=profile, exclude=exclude, model=model, device=device)
    ranker = make_ranker(method, collection.descriptors, by, options.parse_settings(settings))
    where = Filter(under, pattern, formats or (), transparent, min_size, max_size, after, before)
    where.test(collection.folders)
    box, examples = _parse_region(region), examples or []
    _check_query([*examples, *(unlike or ())], bool(examples or text or colour), collection.folders)
    if sheet:
        sheet = outputs.checked(sheet, collection.folders, outputs.PICTURE_SUFFIXES)
    update_quietly(collection, no_update, threads)
    hits = collection.search(
        examples,
        k,
        text=text,
        unlike=unlike,
        region=box,
        colour=colour,
        method=ranker,
        where=where,
        distinct=distinct,
    )
    _print(hits, json, null)
    if sheet:
        from lookalike.cli.sheet import contact_sheet

        shown = [decode(path.expanduser(), box) for path in examples if path.expanduser().exists()]
        title = " + ".join(filter(None, [*(path.name for path in examples), text, colour]))
        outputs.save_picture(
            contact_sheet(collection, shown, hits[:_MOST_ON_A_SHEET], title), sheet
        )
        say(f"Wrote {sheet}")


def _parse_region(text: str | None) -> "Region | None":
    from lookalike import Region

    try:
        return None if text is None else Region(*map(int, text.replace(",", " ").split()))
    except (TypeError, ValueError):
        raise BadParameter(
            "give four whole numbers, like 10,20,300,200.", param_hint="--region"
        ) from None


def _check_query(pictures: Sequence[Path], has_query: bool, roots: Sequence[str]) -> None:
    from lookalike.pictures.walk import is_within

    if not has_query:
        raise BadParameter("give an example picture, --text or --colour.")
    for path in pictures:
        may_be_offline = any(is_within(os.path.realpath(path), root) for root in roots)
        if not path.expanduser().is_file() and not may_be_offline:
            raise InputError(f"there is no file {path}; to search by words, use --text")


def _print(hits: Sequence["Hit"], json: bool, null: bool) -> None:
    if json:
        print_json({"hits": [hit.as_dict() for hit in hits]})
    elif null or not sys.stdout.isatty():
        lines = (f"{hit.path}\0" if null else f"{one_line(str(hit.path))}\n" for hit in hits)
        sys.stdout.buffer.writelines(map(os.fsencode, lines))
    elif hits:
        first = hits[0].evidence
        headers = [f">{family} {evidence['weight']:.0%}" for family, evidence in first.items()]
        rows = (
            [
                f"{hit.score:.3f}",
                *(f"{hit.evidence[x]['percentile']:.0f}" for x in first),
                _described(hit),
            ]
            for hit in hits
        )
        print_table([">Score", *headers, "Picture"], rows)
        say("Each family shows how much it counted, and each hit's percentile of closeness.")
    if not hits:
        say("No pictures found.")


def _described(hit: "Hit") -> str:
    path = hit.path.relative_to(Path.cwd()) if hit.path.is_relative_to(Path.cwd()) else hit.path
    notes = [
        f"copy: {hit.edit}" if hit.relation == "copy" else hit.relation.replace("similar", ""),
        f"+{len(hit.copies)} folded in" if hit.copies else "",
        "offline" if hit.offline else "",
    ]
    return f"{path}  ({', '.join(filter(None, notes))})" if any(notes) else str(path)
