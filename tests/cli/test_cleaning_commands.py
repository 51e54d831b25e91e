import json
import os
import shutil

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
