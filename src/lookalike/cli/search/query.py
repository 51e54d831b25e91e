"""The options that say what to look for, and how to rank."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import BadParameter, Option

from lookalike.cli.options import method_names, offering, only_one, parse_settings

if TYPE_CHECKING:
    from lookalike import Collection, Region


@dataclass(frozen=True)
class QueryOptions:
    """All of a query but its examples and filters."""

    text: Annotated[
        list[str] | None,
        Option(
            metavar="WORDS",
            help='What the pictures show, or what is written in them. "Quoted words" must be.',
        ),
    ] = None
    without: Annotated[
        list[str] | None, Option(metavar="WORDS", help="What they should not show.")
    ] = None
    unlike: Annotated[
        list[Path] | None, Option(metavar="PICTURE", help="A picture to keep away from.")
    ] = None
    region: Annotated[
        list[str] | None,
        Option(metavar="X,Y,W,H", help="A part of the example, in its upright pixels."),
    ] = None
    inside: Annotated[
        bool, Option("--inside", help="Find pictures that contain it somewhere, and say where.")
    ] = False
    colour: Annotated[
        list[str] | None,
        Option("--colour", "--color", metavar="HEX", help="A colour that they should have."),
    ] = None
    by: Annotated[
        list[str] | None,
        Option(
            metavar="NAME[=WEIGHT]",
            help="meaning, shape, colour, texture, or a descriptor.",
            autocompletion=offering("meaning", "shape", "colour", "texture"),
        ),
    ] = None
    method: Annotated[
        str,
        Option(
            metavar="NAME",
            help="auto, two-stage, som, concat, selected, combsum, combmnz, combmin, "
            "combmax, borda, rrf or weighted.",
            autocompletion=method_names,
        ),
    ] = "auto"
    settings: Annotated[
        list[str] | None, Option("--set", metavar="OPTION=VALUE", help="An option of the method.")
    ] = None
    k: Annotated[int, Option("-k", metavar="N", min=0, help="How many hits.")] = 20
    matches: Annotated[bool, Option("--matches", help="Give only good matches.")] = False
    sort: Annotated[
        Literal["score", "date"],
        Option(metavar="score|date", help="Order the hits best first, or newest first."),
    ] = "score"
    distinct: Annotated[bool, Option("--distinct", help="Fold copies into their best hit.")] = False

    def arguments(self, collection: Collection) -> dict[str, Any]:
        """Check the options, and give them as keyword arguments of `Collection.search`."""
        settings = parse_settings(self.settings)
        return {
            "k": self.k,
            "text": only_one(self.text, "--text"),
            "without": only_one(self.without, "--without"),
            "inside": self.inside,
            "matches": self.matches,
            "sort": self.sort,
            "unlike": self.unlike,
            "region": self.box(),
            "colour": only_one(self.colour, "--colour"),
            "method": collection.ranker(self.method, self.by, settings),
            "distinct": self.distinct,
        }

    def box(self) -> Region | None:
        """Give the part of the example that `--region` names, if it does."""
        from lookalike import Region

        text = only_one(self.region, "--region")
        try:
            return None if text is None else Region(*map(int, text.replace(",", " ").split()))
        except TypeError, ValueError:
            raise BadParameter(
                "give four whole numbers, like 10,20,300,200.", param_hint="--region"
            ) from None

    def words(self) -> list[str]:
        """List the words and the colour that are looked for."""
        return [value for value in (*(self.text or ()), *(self.colour or ())) if value]
