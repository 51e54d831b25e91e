"""Turn labels that are HTML, as Mermaid and draw.io write them, into SVG text."""

import re
import textwrap
from xml.etree.ElementTree import Element, SubElement

from lookalike.pictures.decoders.svg.document import NAMESPACE, local_name

_BLOCKS = {"br", "div", "p", "li", "tr", "h1", "h2", "h3", "h4"}
_UNSEEN = {"style", "script"}
_FONT_SIZE = 16
_LINE_HEIGHT = 1.25  # In font sizes, like the next.
_LETTER_WIDTH = 0.45


def replace_html_labels(root: Element) -> None:
    """Put each label's words where its box is. Diagrams often differ in nothing else."""
    for element in list(root.iter()):
        if element.get("requiredFeatures", "").endswith("#Extensibility"):
            # Else a switch picks its stand-in: a label cut short, or "Text is not SVG".
            del element.attrib["requiredFeatures"]
        if local_name(element) == "foreignObject" and (lines := _text(element).strip()):
            _rewrite(element, [line.strip() for line in lines.splitlines() if line.strip()])


def _text(element: Element) -> str:
    if local_name(element) in _UNSEEN:
        return ""
    parts = [re.sub(r"\s+", " ", element.text or "")]
    for child in element:
        parts += [_text(child), re.sub(r"\s+", " ", child.tail or "")]
    return f"\n{''.join(parts)}\n" if local_name(element) in _BLOCKS else "".join(parts)


def _rewrite(label: Element, lines: list[str]) -> None:
    styles = [_style(element) for element in label.iter() if element is not label] or [{}]
    outer, inner = styles[0], {key: value for style in styles for key, value in style.items()}
    size = _pixels(inner.get("font-size")) or _FONT_SIZE
    # draw.io makes the box as large as the drawing, and places a block inside it.
    width = _pixels(label.get("width")) or _pixels(outer.get("width"))
    height = _pixels(label.get("height"))
    left = _pixels(label.get("x")) + _pixels(outer.get("margin-left"))
    top = _pixels(label.get("y")) + _pixels(outer.get("padding-top"))
    if width > size and "nowrap" not in inner.get("white-space", ""):
        letters = int(width / size / _LETTER_WIDTH)
        lines = [part for line in lines for part in textwrap.wrap(line, letters)]
    across = _share(outer.get("justify-content") or inner.get("text-align", ""), default=0.5)
    down = _share(outer.get("align-items", ""), default=0.5)
    first_line = top + down * (height - len(lines) * _LINE_HEIGHT * size) + size
    transform = label.get("transform", "")
    label.clear()
    label.tag = f"{{{NAMESPACE}}}g"
    label.set("transform", transform)
    anchor = {0: "start", 0.5: "middle", 1: "end"}[across]
    style = f"font-family:sans-serif;font-size:{size}px;text-anchor:{anchor};stroke:none"
    style += f";fill:{inner['color']}" if "color" in inner else ""
    for number, line in enumerate(lines):
        x, y = left + across * width, first_line + number * _LINE_HEIGHT * size
        SubElement(label, f"{{{NAMESPACE}}}text", x=str(x), y=str(y), style=style).text = line


def _style(element: Element) -> dict[str, str]:
    pairs = re.findall(r"([-\w]+)\s*:\s*([^;!]+)", element.get("style", ""))
    return {key: value.strip() for key, value in pairs}


def _pixels(length: str | None) -> float:
    """A length in pixels; 0 for one that is missing or relative."""
    match = re.fullmatch(r"\s*(-?\d*\.?\d+)(px)?\s*", length or "")
    return float(match[1]) if match else 0


def _share(alignment: str, default: float) -> float:
    """How far along its box an alignment puts the text."""
    if alignment.endswith(("start", "left")):
        return 0
    return 1 if alignment.endswith(("end", "right")) else default
