import base64
import gzip

import numpy as np
import pytest
from PIL import Image
from scenes import difference, encoded

from lookalike import UnreadablePicture
from lookalike.pictures import limits
from lookalike.pictures.decode import decode
from lookalike.pictures.pool import decode_in_worker

SQUARE = '<rect x="10" y="10" width="20" height="20" fill="blue"/>'


def svg(body, size='width="80" height="40"'):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'{size} viewBox="0 0 80 40">{body}</svg>'
    )


def test_it_is_drawn_at_the_working_size():
    picture = decode(svg(SQUARE).encode())
    assert (picture.size, picture.rgb.shape, picture.format) == ((80, 40), (224, 448, 3), "svg")
    assert picture.rgb[112, 112].tolist() == [0, 0, 255]
    assert picture.rgb[112, 300].tolist() == [255, 255, 255]


@pytest.mark.parametrize(
    "data",
    [
        svg(SQUARE).encode("utf-8-sig"),
        svg(SQUARE).encode("utf-16"),
        gzip.compress(svg(SQUARE).encode()),
        b'\n <?xml version="1.0" encoding="iso-8859-1"?><!-- \xe9 -->' + svg(SQUARE).encode(),
        svg(SQUARE, 'width="8cm" height="4cm"').encode(),
        svg(SQUARE, "").encode(),
        f'<svg viewBox="0 0 80 40">{SQUARE}</svg>'.encode(),
        svg(f'<defs><g id="a">{SQUARE}</g></defs><use xlink:href="#a"/>').encode(),
    ],
    ids=["BOM", "UTF-16", "gzip", "Latin-1", "centimetres", "no size", "no namespace", "use"],
)
def test_ways_of_saving_give_one_picture(data):
    assert difference(decode(data), decode(svg(SQUARE).encode())) < 0.5


@pytest.mark.parametrize(
    "element",
    [
        '<image width="80" height="40" href="{}"/>',
        '<image width="80" height="40" xlink:href="{}"/>',
        '<filter id="f"><feImage href="{}"/></filter><rect width="80" height="40" fill="#fff" '
        'filter="url(#f)"/>',
    ],
)
def test_an_embedded_picture_shows_and_an_outside_file_never_does(element, tmp_path):
    red = encoded(Image.new("RGB", (80, 40), "red"))
    (tmp_path / "secret.png").write_bytes(red)

    def shows_red(target):
        return decode(svg(element.format(target)).encode()).rgb[112, 224].tolist() == [255, 0, 0]

    def embedded(kind, data):
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    nested = svg(element.format(tmp_path / "secret.png")).encode()
    assert shows_red(embedded("png", red))
    assert not shows_red(tmp_path / "secret.png")
    assert not shows_red(embedded("svg+xml", nested))


def test_an_outside_entity_is_not_read(tmp_path):
    (tmp_path / "part.xml").write_text(SQUARE)
    head = f'<!DOCTYPE svg [<!ENTITY part SYSTEM "{(tmp_path / "part.xml").as_uri()}">]>'
    with pytest.raises(UnreadablePicture, match="entity"):
        decode((head + svg("&part;")).encode())


def test_a_saved_web_page_is_named_as_such():
    with pytest.raises(UnreadablePicture, match="HTML"):
        decode(b"<html><body>Not found</body></html>")


def drawn(body):
    return decode(svg(body).encode())


def ink_box(picture):
    """Where something is drawn, in the drawing's own units."""
    rows, columns = np.nonzero(picture.grey < 200)
    return [x * 80 / 448 for x in (columns.min(), rows.min(), columns.max(), rows.max())]


@pytest.mark.parametrize("family", ["", "Arial", "sans-serif", "monospace", "No Such Font"])
def test_text_is_drawn_whatever_font_it_names(family):
    left, top, right, bottom = ink_box(drawn(f'<text y="30" font-family="{family}">Hello</text>'))
    assert (left, top, right, bottom) == pytest.approx((1, 18, 41, 30), abs=7)


HTML = 'xmlns="http://www.w3.org/1999/xhtml"'
EXTENSIBLE = 'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"'
LABELS = {
    "Mermaid": f"""<g transform="translate(20 8)"><foreignObject width="40" height="24">
        <div {HTML} style="white-space: nowrap"><span><p>{{}}</p></span></div>
        </foreignObject></g>""",
    "draw.io": f"""<switch><foreignObject width="100%" height="100%" {EXTENSIBLE}>
        <div {HTML} style="align-items: unsafe center; justify-content: unsafe center; width: 60px;
        height: 1px; padding-top: 20px; margin-left: 10px"><div style="font-size: 0">
        <div style="font-size: 16px; color: light-dark(#000, #fff)">{{}}</div></div></div>
        </foreignObject><text y="9">Y...</text></switch>
        <switch><g {EXTENSIBLE}/><text y="39">Text is not SVG</text></switch>""",
}


@pytest.mark.parametrize("program", LABELS)
def test_a_label_in_html_is_drawn_in_its_box(program):
    yes, no = (drawn(LABELS[program].format(word)) for word in ("Yes", "No"))
    assert ink_box(yes) == pytest.approx((27, 14, 53, 26), abs=2)
    assert difference(yes, no) > 3


@pytest.mark.parametrize(
    ("sheet", "attributes"),
    [
        (":root{--a:blue}", 'fill="var(--a)"'),
        ("", 'fill="var(--a, blue)"'),
        ("", 'style="--a:blue;fill:var(--a,red)"'),
        ("svg{--b:var(--a);--a:0,0,255} rect{fill:rgb(var(--b))}", ""),
        (".x{--a:blue} .y{--a:red} g{--a:red} rect{fill:var(--a)}", ""),
        ("#r{fill:blue} rect{fill:var(--a,red)}", 'id="r"'),
        ("svg{--a:blue} @media (prefers-color-scheme:dark){svg{--a:red}}", 'fill="var(--a)"'),
        ("svg{--d:var(--c);--c:var(--x,var(--b));--b:var(--a);--a:blue}", 'fill="var(--d)"'),
        ("svg{--a:var(--b);--b:var(--a)}", 'fill="var(--a,blue)"'),
        ("", 'fill="red" style="fill:red;fill:color(display-p3 0 0 0.9596)"'),
        ("rect{fill:oklch(45.201% 0.31321 264.052)}", ""),
        ("g{fill:blue}", 'style="fill:var(--missing)"'),
        ("", 'style="fill:light-dark(rgb(0, 0, 255), red)"'),
    ],
)
def test_css_variables_and_colour_functions(sheet, attributes):
    square = SQUARE.replace('fill="blue"', attributes)
    assert difference(drawn(f'<style>{sheet}</style><g class="x">{square}</g>'), drawn(SQUARE)) == 0


@pytest.mark.parametrize("encoding", ["Shift_JIS", "EUC-JP", "GB2312", "windows-1251"])
def test_the_stated_encoding_is_used(encoding):
    markup = svg('<text y="30">Привет</text>')
    stated = f'<?xml version="1.0" encoding="{encoding}"?>{markup}'
    assert difference(decode(stated.encode(encoding)), decode(markup.encode())) == 0


def test_nesting_is_drawn_up_to_its_limit_and_then_refused():
    def nested(depth):
        return svg("<g>" * depth + SQUARE + "</g>" * depth).encode()

    assert difference(decode_in_worker(nested(limits.MAX_SVG_DEPTH - 2)), drawn(SQUARE)) == 0
    with pytest.raises(UnreadablePicture, match="levels"):
        decode(nested(300))


def test_too_many_elements_are_refused():
    with pytest.raises(UnreadablePicture, match="300,000 elements"):
        drawn("<g/>" * 2_000_000)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "WEBP"])
def test_the_pictures_inside_count_towards_the_pixel_limit(format, monkeypatch):
    def holding(data):
        return (
            f'<image width="80" height="40" href="data:;base64,{base64.b64encode(data).decode()}"/>'
        )

    monkeypatch.setattr("lookalike.pictures.limits.MAX_PIXELS", 300_000)
    red = holding(encoded(Image.new("RGB", (600, 300), "red"), format))
    assert drawn(red).rgb[112, 224].tolist() == pytest.approx([255, 0, 0], abs=2)
    with pytest.raises(UnreadablePicture, match="pictures inside are over the limit"):
        drawn(red + holding(svg(red).encode()))
