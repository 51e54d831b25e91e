"""Write self-contained HTML pages from the templates."""

import base64
import io
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def write_page(path: Path, template: str, **values: object) -> None:
    loader = jinja2.PackageLoader("lookalike")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    path.parent.mkdir(parents=True, exist_ok=True)
    page = environment.get_template(template).render(values)
    path.write_text(page, encoding="utf-8", errors="backslashreplace")


def png(figure: "Figure") -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=130, bbox_inches="tight")
    return buffer.getvalue()
