"""Any page or frame is read at any size, and a PDF gives its own text."""

import io

import numpy as np
import pillow_heif
import pytest
import tifffile
from scenes import difference, encoded, scene

from lookalike import UnreadablePicture
from lookalike.pictures.decode import decode, decode_pages
from lookalike.pictures.pdf import page_text

PAGES = [scene(seed, (128, 96)) for seed in range(3)]


def document(format):
    if format == "HEIC":
        heif, buffer = pillow_heif.HeifFile(), io.BytesIO()
        for page in (PAGES[1], PAGES[0], PAGES[2]):
            heif.add_from_pillow(page)
        heif.save(buffer, primary_index=1, quality=90)
        return buffer.getvalue()
    options = {} if format == "TIFF" else {"quality": 90}
    first, *rest = (page.copy() for page in PAGES)
    return encoded(first, format, save_all=True, append_images=rest, **options)


@pytest.mark.parametrize("format", ["PDF", "TIFF", "GIF", "PNG", "WEBP", "AVIF", "HEIC", "MPO"])
def test_each_page(format):
    data = document(format)
    together = decode_pages(data, [1, 2, 3, 1], side=64)
    for number, picture in zip([1, 2, 3, 1], together, strict=True):
        assert difference(picture, decode(data, side=64, page=number)) == 0
        assert difference(picture, decode(PAGES[number - 1], side=64)) < 10
        assert (picture.size, picture.pixel_hash) == ((128, 96), b"")
    for missing in (0, 4):
        with pytest.raises(UnreadablePicture, match=f"no page {missing}; the file has 3"):
            decode(data, page=missing)


def test_pages_of_a_tiff_differ_in_kind_and_thumbnails_are_passed_over(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        tiff.write(np.asarray(PAGES[0].reduce(4)), subfiletype=1)
        tiff.write(np.asarray(PAGES[0]))
        tiff.write(np.asarray(PAGES[1], np.uint16) * 257)
    first, second = decode_pages(tmp_path / "a.tif", [1, 2])
    assert difference(first, PAGES[0]) == difference(second, PAGES[1]) == 0


def pdf(content, attributes="", catalogue=""):
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica"
    return f"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R{catalogue}>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R{attributes}
{font}/Encoding/WinAnsiEncoding>>>>>>>>endobj
4 0 obj<</Length {len(content)}>>stream
{content}
endstream endobj
trailer<</Root 1 0 R>>""".encode("cp1252")


@pytest.mark.parametrize("attributes", ["", "/Rotate 90", "/Rotate 180/CropBox[20 50 300 200]"])
def test_text_comes_with_the_box_in_which_it_is_drawn(attributes):
    data = pdf("BT /F 20 Tf 40 150 Td (Grüße aus Köln) Tj 0 -60 Td (Total 12) Tj ET", attributes)
    lines = page_text(data)
    assert sorted(line.text for line in lines) == ["Grüße aus Köln", "Total 12"]
    grey = decode(data).grey
    rows, columns = np.nonzero(grey < 128)
    ink = np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / (grey.shape[::-1] * 2)
    boxes = np.array([line.box for line in lines])
    assert [*boxes[:, :2].min(0), *boxes[:, 2:].max(0)] == pytest.approx(ink, abs=0.015)


def test_a_scan_has_no_text():
    assert page_text(document("PDF"), page=2) == []


def test_a_page_is_white_paper_but_white_ink_alone_is_kept():
    pale = decode(pdf("0.9 g 0 0 200 200 re f"))
    assert (pale.alpha, pale.grey[100, 400]) == (None, 255)
    white = decode(pdf("1 g 0 0 200 200 re f"))
    assert (white.grey[100, 100], white.grey[100, 400]) == (255, 0)


def test_what_is_typed_into_a_form_shows():
    field = "5 0 obj<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/F 4/V(Anna)/Rect[20 20 300 80]"
    field += "/DA(/Helv 40 Tf 0 g)>>endobj\ntrailer"
    form = pdf("", "/Annots[5 0 R]", "/AcroForm<</Fields[5 0 R]/NeedAppearances true>>")
    picture = decode(form.replace(b"trailer", field.encode()))
    assert (picture.grey < 100).sum() > 300
    assert picture.rgb[150, 300].tolist() == [255] * 3  # Not highlighted as in an editor.
