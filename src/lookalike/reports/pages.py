"""Write self-contained HTML pages from the templates."""

import base64
import io
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from lookalike.reports.outputs import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def write_page(path: Path, template: str, **values: object) -> None:
    """Fill in a template, with every value escaped, and write it to `path`."""
    loader = jinja2.PackageLoader("lookalike")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    page = environment.get_template(template).render(values)
    with replacing(path) as stream:
        stream.write(page.encode(errors="backslashreplace"))


def png(figure: Figure) -> bytes:
    """Render a plot as a PNG file."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=130, bbox_inches="tight")
    return buffer.getvalue()
