"""Read the properties of an XMP packet."""

from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PREFIXES = {
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://ns.adobe.com/xap/1.0/": "xmp",
    "http://ns.adobe.com/exif/1.0/": "exif",
    "http://ns.adobe.com/tiff/1.0/": "tiff",
    "http://ns.adobe.com/photoshop/1.0/": "photoshop",
}


def xmp_properties(packet: bytes) -> dict[str, list[str]]:
    """The values of each property of the picture itself, as far as the packet is well formed.

    Descriptions nested in others are left out: they tell of the documents it was made from.
    """
    parser: Any = ElementTree.XMLPullParser(["start"])
    rdf = None
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        parser.feed(packet.lstrip())
        rdf = next((x for _, x in parser.read_events() if x.tag == f"{_RDF}RDF"), None)
    found: dict[str, list[str]] = {}
    for description in () if rdf is None else rdf:
        found |= {name: [value] for name, value in description.attrib.items()}
        found |= {element.tag: _values(element) for element in description}
    names = {tag: tag.removeprefix("{").rpartition("}") for tag in found}
    return {
        f"{_PREFIXES[namespace]}:{name}": found[tag]
        for tag, (namespace, _, name) in names.items()
        if namespace in _PREFIXES
    }


def _values(element: ElementTree.Element) -> list[str]:
    """The items of a list, with the default language first, or else the one value."""
    items = sorted(element.iter(f"{_RDF}li"), key=lambda item: item.get(_LANGUAGE) != "x-default")
    return [item.text or "" for item in items or [element]]
