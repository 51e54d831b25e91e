import csv
import io
import json
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from platforms import needs_posix
from scenes import scene, write_scenes

CLASSIC = ("--profile", "classic")
HOSTILE = ["new\nline.png", "\x1b[31mred.png", "<img src=x>[bold].png", "=1+1.png", "caf\udce9.png"]


def in_a_terminal(*arguments):
    import pty

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "lookalike", *arguments]
    env = os.environ | {"COLUMNS": "250", "NO_COLOR": "1", "TERM": "xterm"}
    subprocess.run(command, stdout=theirs, env=env, check=True)
    text = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    return text


def test_one_command_indexes_and_prints_paths_when_piped(run, folder):
    scene(2).rotate(180).save(folder.parent / "turned.jpg")
    result = run("search", "turned.jpg", "--in", "pictures", "-k", 3, *CLASSIC)
    assert result.stdout.splitlines()[0] == str(folder / "2.png")
    assert len(result.stdout.splitlines()) == 3 and "6 added" in result.stderr
    [hit, *_] = json.loads(run("search", "turned.jpg", "--in", folder, "--json").stdout)["hits"]
    assert (hit["relation"], hit["edit"]) == ("copy", "turned 180°")
    assert hit["score"] > 0.95 and set(hit["evidence"]) == {"shape", "colour", "texture"}


def test_no_update_searches_what_is_there(run, folder, indexed):
    write_scenes(folder, [6])
    search = ("search", folder / "0.png", "--in", folder)
    assert len(run(*search, "--no-update").stdout.splitlines()) == 5
    assert len(run(*search).stdout.splitlines()) == 6


def test_status_export_and_forget(run, folder, tmp_path):
    (folder / "bad.gif").write_text("no")
    assert json.loads(run("index", folder, "--json", *CLASSIC).stdout)["added"] == 6
    shown = run("status", folder).stdout
    assert "bad.gif: not a picture" in shown and "Not read: 1 GIF file" in shown
    run("export", folder)
    with np.load(tmp_path / "lookalike.npz") as arrays:
        assert arrays["paths"][0] == str(folder / "0.png") and arrays["rays"].shape == (6, 8)
    run("forget", folder)
    assert json.loads(run("status", "--json").stdout)["folders"] == []


def test_sheets_and_maps_replace_only_their_own_kind(run, folder, indexed, tmp_path):
    search = ("search", folder / "0.png", "--in", folder, "--sheet")
    for _ in range(2):
        run(*search, "sheet.png")
    run("map", folder, "--size", 3)
    assert Image.open(tmp_path / "sheet.png").width > 1200
    assert Image.open(tmp_path / "lookalike-map.png").size == (384, 384)
    shutil.copy(folder / "1.png", tmp_path / "mine.png")
    assert "did not make" in run(*search, "mine.png", status=1).stderr
    assert (tmp_path / "mine.png").read_bytes() == (folder / "1.png").read_bytes()


def test_evaluate_tune_and_reproduce(run, classic, samples, tmp_path):
    methods = ("--method", "auto", "--method", "two-stage:rings=2")
    result = json.loads(run("evaluate", samples, *methods, "--json", "--report", "out").stdout)
    assert result["methods"]["auto"]["map"] > result["methods"]["two-stage:rings=2"]["map"]
    assert "worst queries" in (tmp_path / "out" / "report.html").read_text()
    assert "mAP on left-out pictures" in run("tune", samples).stdout
    run("tune", samples, "--reset")
    assert "0.908 0.958 0.975" in run("reproduce", "textures", samples, "--draws", 1).stdout
    assert "19 class subfolders" in run("reproduce", "clipart", samples, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("search --in pictures", 2, "give an example"),
        ("search cat --in pictures", 1, "use --text"),
        ("search pictures/0.png --in typo", 1, "there is no folder"),
        ("search pictures/0.png --in pictures --region 1,2", 2, "four whole numbers"),
        ("search pictures/0.png --in pictures --method som --set rings=x", 1, "rings cannot be"),
        ("search pictures/0.png --in pictures --by smell", 1, "no family or descriptor"),
        ("search pictures/0.png", 2, "--in FOLDER"),
        ("search --in pictures --text cat --text dog", 2, "only once"),
        ("search --in pictures --colour red --color blue", 2, "only once"),
        ("search pictures/0.png --in pictures --after May", 2, "no date"),
        ("search pictures --in pictures --each --sheet a.png", 2, "do not go together"),
        ("index pictures --profile huge", 1, "choose from best"),
        ("index pictures --threads 0", 1, "1 or more"),
        ("forget elsewhere", 1, "holds nothing"),
    ],
)
def test_an_error_is_one_line_on_stderr(arguments, status, message, run, indexed):
    result = run(*arguments.split(), status=status)
    [line] = result.stderr.splitlines()
    assert message in line and not result.stdout


@needs_posix("SIGINT")
def test_ctrl_c_ends_cleanly_and_keeps_the_work(run, folder):
    write_scenes(folder, range(6, 120), (120, 90))
    program = "from lookalike.cli import main, terminal; terminal._LOG_SECONDS = 0; main.main()"
    command = [sys.executable, "-c", program, "index", folder, "--threads", "1", *CLASSIC]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    assert "s left" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    errors = process.communicate()[1]
    assert process.returncode == 130 and "Traceback" not in errors
    assert 0 < json.loads(run("index", folder, "--json").stdout)["described"] < 120


@needs_posix("such names, and no pseudo-terminals")
def test_hostile_names_stay_text_in_every_output(run, folder, indexed, tmp_path):
    for name in HOSTILE:
        shutil.copy(folder / "0.png", folder / name)
        (folder / f"bad {name}").write_text("no")
    paths = {str(folder / name) for name in HOSTILE}
    search = ("search", folder / "0.png", "--in", folder, "-k", "5")
    skipped = run("index", folder).stderr
    assert len(skipped.splitlines()) == 6 and "\x1b" not in skipped + run("status", folder).stdout
    assert len(run(*search, "--sheet", "sheet.png").stdout.splitlines()) == 5
    assert set(run(*search, "--null").stdout.split("\0")[:-1]) == paths
    assert {hit["path"] for hit in json.loads(run(*search, "--json").stdout)["hits"]} == paths
    for table in (in_a_terminal(*search), in_a_terminal("duplicates", folder)):
        assert (
            "\x1b[31m" not in table and "<img src=x>[bold].png" in table and "new\\nline" in table
        )
    text = run("duplicates", folder, "--csv", "--sheet", "groups.html").stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == 6 and all(row["path"].startswith(str(folder)) for row in rows)
    page = (tmp_path / "groups.html").read_text()
    assert "&lt;img src=x&gt;" in page and "<img src=x>" not in page
    run("export", folder)
    assert paths < set(np.load(tmp_path / "lookalike.npz")["paths"])
