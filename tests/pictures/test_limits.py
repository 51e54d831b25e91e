import gzip
import os
import struct
import subprocess
import sys
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image
from scenes import difference, encoded, scene

from lookalike import Collection, UnreadablePicture
from lookalike.pictures import formats, limits
from lookalike.pictures.decode import decode
from lookalike.pictures.pool import POOL, decode_in_worker
from lookalike.pictures.preview import make_preview, open_preview


@pytest.mark.parametrize("side", [17_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = bytearray(encoded(Image.new("L", (1, 1))))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(UnreadablePicture, match="limit of 260 megapixels"):
        decode(bytes(data))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.png").open("wb") as stream:
        stream.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(UnreadablePicture, match="limit of 2,048 MiB"):
        decode(tmp_path / "a.png")


def test_a_packed_svg_is_refused_by_its_unpacked_size():
    with pytest.raises(UnreadablePicture, match="limit of 64 MiB"):
        decode(gzip.compress(b"<svg>" + b" " * limits.MAX_SVG_BYTES, 1))


def test_a_200_megapixel_photo_is_read():
    large = scene(0).convert("L").resize((16320, 12240), Image.Resampling.NEAREST)
    picture = decode_in_worker(encoded(large, "JPEG"))
    assert (picture.size, picture.rgb.shape) == ((16320, 12240), (336, 448, 3))


def test_a_jpeg_past_the_pixel_limit_is_read_at_an_eighth(monkeypatch):
    for module in ("limits", "decoders.jpeg"):
        monkeypatch.setattr(f"lookalike.pictures.{module}.MAX_PIXELS", 100_000)
    large = scene(0, (1600, 1200))
    picture = decode(encoded(large, "JPEG", quality=95), side=1600)
    assert picture.size == (1600, 1200)
    assert difference(picture, large.reduce(8)) < 6
    with pytest.raises(UnreadablePicture, match="over the limit"):
        decode(encoded(large, "JPEG", progressive=True))


def test_a_worker_reads_more_pixels_than_pillow_allows_its_host(tmp_path):
    ink = np.zeros((13_500, 13_500), bool)
    ink[:6750] = True
    tifffile.imwrite(tmp_path / "a.tif", ink, compression="zlib", photometric="minisblack")
    picture = decode_in_worker(tmp_path / "a.tif")
    assert (picture.size, picture.grey[100, 0], picture.grey[300, 0]) == (ink.shape, 255, 0)


def test_decoding_leaves_pillow_as_it_was_and_loads_only_what_it_needs(tmp_path):
    scene(0).save(tmp_path / "a.jpg")
    scene(0).save(tmp_path / "a.png")
    pillow_heif.from_pillow(scene(0, (64, 64))).save(tmp_path / "a.heic")
    program = """if True:
        import sys
        from PIL import Image, ImageFile
        limit = Image.MAX_IMAGE_PIXELS
        from lookalike.pictures.decode import decode
        from lookalike.pictures.facts import read_facts
        for name in ("a.jpg", "a.png"):
            decode(name), read_facts(name)
        heavy = {"pillow_heif", "tifffile", "imagecodecs", "psd_tools", "pypdfium2", "resvg_py"}
        assert not heavy & set(sys.modules)
        decode("a.heic"), read_facts("a.heic")
        assert Image.MAX_IMAGE_PIXELS == limit and not ImageFile.LOAD_TRUNCATED_IMAGES
        assert "HEIF" not in Image.OPEN
    """
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("size", "working", "preview"),
    [
        ((1500, 500), (448, 149), (224, 74)),
        ((400, 4800), (75, 896), (38, 448)),
        ((9600, 200), (1792, 37), (896, 18)),
    ],
)
@pytest.mark.parametrize("format", ["JPEG", "PNG", "PDF"])
def test_a_long_picture_keeps_its_area(size, working, preview, format):
    picture = decode(encoded(Image.new("RGB", size, "red"), format))
    assert picture.rgb.shape[1::-1] == pytest.approx(working, abs=1)
    assert open_preview(make_preview(picture)).shape[1::-1] == pytest.approx(preview, abs=1)


def test_extreme_shapes_are_indexed_and_searched(folder):
    sizes = [(1, 1), (20_000, 50), (50, 20_000), (3000, 1), (2, 3)]
    for width, height in sizes:
        scene(9, (width, height)).save(folder / f"wide-{width}.png")
    collection = Collection(folder, profile="classic")
    assert collection.update().skipped == []
    assert set(sizes) < {(file.width, file.height) for file in collection.pictures()}
    for file in collection.pictures():
        assert len(collection.search(file)) == 10
    assert isinstance(collection.duplicates(), list)


def test_threads_never_hold_more_than_the_budget():
    budget, held, peaks, lock = limits.Budget(100), [], [], threading.Lock()

    def work(share):
        with budget.hold(share):
            with lock:
                held.append(min(share, 100))
                peaks.append(sum(held))
            time.sleep(0.002)
            with lock:
                held.remove(min(share, 100))

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(work, [30, 60, 500, 10] * 12))
    assert max(peaks) == 100


def test_a_missing_extra_is_named_and_its_files_are_read_once_it_is_there(
    folder, monkeypatch, tmp_path_factory
):
    import pillow_jxl  # noqa: F401  (registers the writer)

    scene(9).save(folder / "a.jxl")
    collection = Collection(folder, profile="classic")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pillow_jxl", None)
        site = tmp_path_factory.mktemp("site")  # The same, for new workers.
        (site / "sitecustomize.py").write_text("import sys; sys.modules['pillow_jxl'] = None")
        patch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        POOL.close()
        formats.installed_extras.cache_clear()
        [(_, reason)] = collection.update().skipped
        [unread] = collection.status()[0].unread
    formats.installed_extras.cache_clear()
    POOL.close()
    assert (unread.format, unread.count) == ("jxl", 1)
    assert "[jxl]" in unread.install and unread.install in reason
    assert collection.update().added == 1
