import csv
import errno
import io
import os
from contextlib import suppress

import pytest
from platforms import needs_links
from scenes import scene

from lookalike import InputError
from lookalike.reports.outputs import replacing, save_picture
from lookalike.reports.spreadsheet import as_csv


def test_a_full_disk_leaves_the_last_good_file(tmp_path):
    (target := tmp_path / "lookalike.npz").write_bytes(b"good")
    with (
        pytest.raises(OSError, match=r"cannot write .*lookalike\.npz"),
        replacing(target) as stream,
    ):
        stream.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert target.read_bytes() == b"good" and os.listdir(tmp_path) == [target.name]


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp"])
def test_a_sheet_replaces_a_sheet_and_no_other_picture(suffix, tmp_path):
    ours, theirs = tmp_path / f"ours{suffix}", tmp_path / f"theirs{suffix}"
    scene(0).save(theirs)
    save_picture(scene(1), ours)
    first, before = ours.read_bytes(), theirs.read_bytes()
    save_picture(scene(2), ours)
    with pytest.raises(InputError, match="did not make"):
        save_picture(scene(2), theirs)
    assert ours.read_bytes() != first and theirs.read_bytes() == before


@needs_links
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("name", ["out.npz", "out.png"])
def test_no_link_leads_an_output_over_a_picture(link, name, tmp_path):
    scene(0).save(picture := tmp_path / "mine.png")
    before = picture.read_bytes()
    link(picture, tmp_path / name)
    with suppress(InputError), replacing(tmp_path / name) as stream:
        stream.write(b"output")
    assert picture.read_bytes() == before


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "name", ["=1+1.jpg", "a;=1+1;.jpg", 'a;"=1";.jpg', "a\t@SUM(1)", "a\n-2+3", " +1", 'a",=1,"']
)
def test_no_cell_is_a_formula_whatever_the_separator(name, separator):
    text = as_csv([[1, name, "x"], [name, 2]]).decode()
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert cells and not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)
