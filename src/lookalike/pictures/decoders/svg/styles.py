"""Work out the CSS functions that resvg would draw as black: `var()` and `light-dark()`."""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from lookalike.pictures.decoders.svg.document import local_name

_FUNCTION = re.compile(r"(?:var|light-dark)\(")
_MOST_CHARACTERS = 10_000  # Of one value. Variables that name others can multiply without end.

Declarations = dict[str, str]


def resolve_variables(root: Element) -> None:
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
    own: Declarations = {}
    variables = ChainMap(own, dict(inherited))
    declared = {name: value for name, value in winning.items() if name.startswith("--")}
    for _ in range(2):  # A variable may be named before it is declared.
        own |= {name: _substituted(value, variables) for name, value in declared.items()}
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
        return f"{function.name}({_serialised(arguments, variables)})"
    comma = next((i for i, token in enumerate(arguments) if token == ","), len(arguments))
    first = _serialised(arguments[:comma], variables)
    if function.lower_name == "light-dark":
        return first
    return variables.get(first) or _serialised(arguments[comma + 1 :], variables)
