import csv
import io
import json
import os
import shutil

import pytest

from lookalike import indexed_folders


def test_clean_plans_applies_and_is_restored_with_no_index(run, folder):
    spare = folder / "\x1b[31m=copy.png" if os.name == "posix" else folder / "copy.png"
    shutil.copy(folder / "0.png", spare)
    size = spare.stat().st_size
    planned = run("clean", folder)
    assert "identical" in planned.stdout and "\x1b" not in planned.stdout
    assert "only a plan" in planned.stderr and spare.exists()
    listed = json.loads(run("duplicates", folder, "--identical", "--json").stdout)
    assert listed["spare_bytes"] == size
    done = json.loads(run("clean", folder, "--apply", "--json").stdout)
    assert (done["bytes"], done["files"][0]["kept"]) == (size, str(folder / "0.png"))
    assert not spare.exists()
    assert "Put back 1 file" in run("restore", folder).stderr and spare.exists()
    assert not indexed_folders()


def test_marks_are_set_listed_and_taken_back(run, folder, indexed):
    shutil.copy(folder / "0.png", folder / "wanted.png")
    run("duplicates", folder, "--mark", folder / "wanted.png")
    assert "wanted.png" in run("duplicates", folder, "--marked").stdout
    assert not indexed.duplicates() and not indexed.clean().files
    assert "1 mark" in run("duplicates", folder, "--unmark", folder / "wanted.png").stderr
    assert len(indexed.duplicates()) == 1


@pytest.mark.parametrize("options", [[], ["--identical"]])
def test_the_csv_of_two_folders_names_the_match_on_the_other_side(options, run, folder, indexed):
    (folder / "test").mkdir()
    shutil.copy(folder / "0.png", folder / "test/leak.png")
    shutil.copy(folder / "1.png", folder / "no leak.png")
    text = run("duplicates", folder / "test", "--against", folder, "--csv", *options).stdout
    found = {(x["path"], x["match"], float(x["score"])) for x in csv.DictReader(io.StringIO(text))}
    pair = str(folder / "0.png"), str(folder / "test/leak.png")
    assert found == {(*pair, 1), (*pair[::-1], 1)}
