import base64
import gzip

import pytest
from PIL import Image
from scenes import difference, encoded

from lookalike import UnreadablePicture
from lookalike.pictures.decode import decode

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
