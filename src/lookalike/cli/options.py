"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

Folders = Annotated[
    list[Path],
    Argument(metavar="FOLDER", help="One or more folders, which form one collection."),
]
Profile = Annotated[
    str | None,
    Option(metavar="best|fast|classic", help="By default the folder's last profile, else best."),
]
Threads = Annotated[
    int | None,
    Option(metavar="N", help="Pictures to describe at once; by default enough for all cores."),
]
Exclude = Annotated[
    list[str] | None,
    Option(metavar="PATTERN", help="Leave out matching files and folders, from now on. '' resets."),
]
Model = Annotated[
    Path | None, Option(metavar="FOLDER", help="A copy of the model, instead of the download.")
]
Device = Annotated[
    str | None, Option(metavar="NAME", help="An installed ONNX Runtime provider; by default cpu.")
]
NoUpdate = Annotated[bool, Option("--no-update", help="Use the index as it is.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Labels = Annotated[
    Path | None,
    Option(metavar="FILE", help="A CSV of path and label, or TREC qrels; by default subfolders."),
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="OPTION=VALUE", help="An option of the method.")
]


def parse_settings(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(equals for _, equals, _ in pairs):
        raise BadParameter("write it like --set rings=2.", param_hint="--set")
    return {name.strip(): value.strip() for name, _, value in pairs}
