"""Work out the CSS functions that resvg would draw as black: variables and the newer colours."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from lookalike.pictures.decoders.svg.document import local_name

_COLOURS = ("color", "color-mix", "hwb", "lab", "lch", "oklab", "oklch")
_FUNCTION = re.compile(rf"\b(?:var|light-dark|{'|'.join(_COLOURS)})\(")
_NAME = re.compile(r"--[-\w]+")
_MOST_CHARACTERS = 10_000  # Of one value. Variables that name others can multiply without end.

Declarations = dict[str, str]


def resolve_functions(root: Element) -> None:
    """Write the value of each such function into the element that it applies to."""
    sheet = "\n".join(x.text or "" for x in root.iter() if local_name(x) == "style")
    values = (value for element in root.iter() for value in element.attrib.values())
    if _FUNCTION.search(sheet) or any("(" in x and _FUNCTION.search(x) for x in values):
        _resolve(cssselect2.ElementWrapper.from_xml_root(root), _matcher(sheet), {})


def _matcher(sheet: str) -> cssselect2.Matcher:
    """The rules that always hold. Those for dark mode or print lie in at-rules."""
    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            with suppress(cssselect2.SelectorError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, _declarations(rule.content))
    return matcher


def _declarations(css: Any) -> Declarations:
    found = tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True)
    return {x.name: tinycss2.serialize(x.value).strip() for x in found if x.type == "declaration"}


def _resolve(node: Any, matcher: cssselect2.Matcher, inherited: Mapping[str, str]) -> None:
    element = node.etree_element
    inline = _declarations(element.get("style", ""))
    winning: Declarations = {}
    for _, _, pseudo_element, declarations in matcher.match(node):  # The weakest comes first.
        winning |= {} if pseudo_element else declarations
    winning |= inline
    declared = {name: value for name, value in winning.items() if name.startswith("--")}
    variables = _with_declared(inherited, declared) if declared else inherited
    for name, value in element.attrib.items():
        if _FUNCTION.search(value):
            element.set(name, _substituted(value, variables) or "inherit")
    for name, value in winning.items():
        if _FUNCTION.search(value):
            inline[name] = _substituted(value, variables) or "inherit"
    styles = (f"{name}:{value}" for name, value in inline.items() if name not in declared)
    element.set("style", ";".join(styles))
    for child in node.iter_children():
        _resolve(child, matcher, variables)


def _with_declared(inherited: Mapping[str, str], declared: Declarations) -> Declarations:
    """Variables may name one another in any order. Those in a circle have no value."""
    variables = dict(inherited) | dict.fromkeys(declared, "")
    names = TopologicalSorter({name: _NAME.findall(value) for name, value in declared.items()})
    with suppress(CycleError):
        names.prepare()
    while ready := names.get_ready():
        variables |= {x: _substituted(declared[x], variables) for x in ready if x in declared}
        names.done(*ready)
    return variables


def _substituted(value: str, variables: Mapping[str, str]) -> str:
    return _serialised(tinycss2.parse_component_value_list(value), variables)[:_MOST_CHARACTERS]


def _serialised(tokens: Iterable[Any], variables: Mapping[str, str]) -> str:
    return "".join(
        _called(token, variables) if token.type == "function" else token.serialize()
        for token in tokens
    ).strip()


def _called(function: Any, variables: Mapping[str, str]) -> str:
    arguments = function.arguments
    if function.lower_name not in ("var", "light-dark"):
        call = f"{function.name}({_serialised(arguments, variables)})"
        return _plain_colour(call) if function.lower_name in _COLOURS else call
    comma = next((i for i, token in enumerate(arguments) if token == ","), len(arguments))
    first = _serialised(arguments[:comma], variables)
    if function.lower_name == "light-dark":
        return first
    return variables.get(first) or _serialised(arguments[comma + 1 :], variables)


def _plain_colour(colour: str) -> str:
    from coloraide import Color

    try:
        return Color(colour).convert("srgb").to_string(hex=True, fit="clip")
    except ValueError:
        return "gray"  # It is computed from other colours. Grey shows on light and on dark.
