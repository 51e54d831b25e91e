"""Where `search` looks, many searches at once, and where its hits go."""

import csv
import io
import json
import os
import shutil

from PIL import Image
from PIL.ExifTags import IFD, Base
from scenes import scene, write_scenes


def test_in_defaults_to_the_variable_and_then_to_an_indexed_current_folder(run, folder, indexed):
    assert len(run("search", "0.png", cwd=folder).stdout.splitlines()) == 5
    other = write_scenes(folder.parent / "other", [7, 8])
    env = {"LOOKALIKE_FOLDERS": os.pathsep.join([str(folder), "", str(other)])}
    assert len(run("search", "0.png", cwd=other.parent / "pictures", env=env).stdout.split()) == 7


def test_each_takes_a_folder_or_stdin_and_passes_over_a_bad_file(run, folder, indexed, tmp_path):
    (tmp_path / "new").mkdir()
    for seed in (1, 4):
        scene(seed).save(tmp_path / f"new/{seed}.jpg")
    (tmp_path / "new/2.jpg").write_text("no picture")
    each = ("search", "--each", "--in", folder, "-k", 2)
    result = run(*each, "new")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    firsts = [os.path.basename(x["hits"][0]["path"]) for x in lines if "error" not in x]
    assert firsts == ["1.png", "4.png"] and len(lines) == 3 and "2.jpg" in result.stderr
    for paths in ("\ufeffnew/4.jpg\r\n\r\nnew/1.jpg\r\n", "new/4.jpg\0new/1.jpg\0"):
        rows = list(csv.DictReader(io.StringIO(run(*each, "--csv", input=paths).stdout)))
        assert [(row["example"][-5:], row["rank"]) for row in rows[::2]] == [
            ("4.jpg", "1"),
            ("1.jpg", "1"),
        ]
        assert len(rows) == 4 and rows[0]["path"] == str(folder / "4.png")
    assert "none of the examples" in run(*each, input="new/2.jpg\nlost.jpg", status=1).stderr


def test_copy_to_keeps_the_order_and_overwrites_nothing(run, folder, indexed, tmp_path):
    (folder / "sub").mkdir()
    shutil.move(folder / "2.png", folder / "sub/1.png")
    search = ("search", folder / "0.png", "--in", folder, "--copy-to", "out")
    hits = run(*search).stdout.splitlines()
    copies = sorted((tmp_path / "out").iterdir())
    assert [x.read_bytes() for x in copies] == [(folder / x).read_bytes() for x in hits]
    copies[0].write_bytes(b"mine")
    run(*search)
    assert copies[0].read_bytes() == b"mine" and len(os.listdir(tmp_path / "out")) == 10


def test_filters_alone_list_the_newest_with_their_facts(run, folder, tmp_path):
    for name, day in (("old", "2008:10:22"), ("new", "2008:12:31"), ("later", "2009:01:01")):
        tags = Image.Exif()
        tags[Base.Model] = "COOLPIX P6000"
        tags[IFD.Exif] = {Base.DateTimeOriginal: f"{day} 16:28:39"}
        tags[IFD.GPSInfo] = {1: "N", 2: (43.0, 46.0, 17.0), 3: "E", 4: (11.0, 15.0, 15.0)}
        scene(len(name)).save(folder / f"{name}.jpg", exif=tags)
    filters = ("--after", "2008", "--before", "2009", "--place", "Italy", "--camera", "coolpix")
    outputs = ("--csv", "--sheet", "sheet.png", "--profile", "classic")
    text = run("search", "--in", folder, *filters, *outputs).stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["taken"] for row in rows] == ["2008-12-31 16:28:39", "2008-10-22 16:28:39"]
    assert "Tuscany" in rows[0]["place"] and (tmp_path / "sheet.png").exists()


def test_weak_hits_are_given_and_called_weak_unless_matches_are_asked_for(run, indexed, tmp_path):
    Image.new("RGB", (200, 200), "navy").save(tmp_path / "blank.png")
    search = ("search", "blank.png", "--in", *indexed.folders, "-k", 3)
    closest, good = run(*search), run(*search, "--matches", "--sort", "date")
    assert len(closest.stdout.splitlines()) == 3 and not good.stdout
    assert "no good match" in closest.stderr and "no good match" in good.stderr


def test_a_pipe_gets_utf_8_whatever_the_code_page(run, folder, indexed):
    shutil.copy(folder / "0.png", folder / "写真.png")
    assert "写真.png" in run("duplicates", folder, env={"PYTHONIOENCODING": "cp1252"}).stdout


def test_the_shell_completes_commands_and_values(run):
    def completed(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return run(env=words | {"_LOOKALIKE_COMPLETE": "complete_bash"}).stdout.split()

    assert completed("lookalike dup") == ["duplicates"]
    assert completed("lookalike search --method tw") == ["two-stage"]
