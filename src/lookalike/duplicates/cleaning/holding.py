"""The holding folder and its journal.

    FOLDER/.lookalike-held/RUN/journal.json
    FOLDER/.lookalike-held/RUN/files/2008/IMG_1.jpg      was FOLDER/2008/IMG_1.jpg

The journal lists all that a run means to move, and is on disk before the first move. What was
really moved is what lies under `files`, so a run that is killed leaves nothing to repair.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from lookalike.duplicates.cleaning.refusals import Refusal
from lookalike.duplicates.cleaning.spares import Held, Spare
from lookalike.duplicates.cleaning.survey import HOLDING, is_real, survey
from lookalike.store.database import store_folder

_JOURNAL, _FILES, _README = "journal.json", "files", "README.txt"
_RUN_NAME = "%Y-%m-%d-%H%M%S-%f"
_HIDDEN_ON_WINDOWS = 2
_EXPLANATION = """\
`lookalike clean` moved spare files here. With the folder above this one as FOLDER:

    lookalike restore FOLDER                  puts them back
    lookalike clean FOLDER --empty --apply    hands them to the trash
"""


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Wait until no other thread or process moves files. Two plans could each keep the other's."""
    store_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(store_folder() / "cleaning.lock"):
        yield


def new_run() -> str:
    """Name a run by the present moment."""
    return datetime.now(UTC).strftime(_RUN_NAME)


def holding_for(path: Path, folders: Sequence[Path]) -> Path:
    """Give a file's holding folder: as high in `folders` as lies on the file's own drive."""
    top, drive = path.parent, path.parent.stat().st_dev
    while top not in folders and top != top.parent and top.parent.stat().st_dev == drive:
        top = top.parent
    return top / HOLDING


def place_in(holding: Path, run: str, path: Path) -> Path:
    """Give the path that a file has while it is held."""
    return holding / run / _FILES / path.relative_to(holding.parent)


def write_journal(holding: Path, run: str, spares: Iterable[Spare]) -> None:
    """Start a run. Paths are relative, so the drive may come back under another name."""
    if not is_real(holding):
        raise Refusal(f"{holding} is a link")
    if not holding.is_dir():
        holding.mkdir()
        (holding / _README).write_text(_EXPLANATION, encoding="utf-8")
        if sys.platform == "win32":
            from ctypes import windll

            windll.kernel32.SetFileAttributesW(str(holding), _HIDDEN_ON_WINDOWS)
    entries = {
        _relative(spare.path, holding.parent): {
            "kept": spare.kept and _relative(spare.kept, holding.parent),
            "reason": spare.reason,
            "sha256": spare.sha256,
            "kept_sha256": spare.kept_sha256,
        }
        for spare in spares
    }
    (holding / run).mkdir(mode=0o700)  # The files may come from folders that others cannot open.
    with open(holding / run / _JOURNAL, "x", encoding="ascii") as journal:
        json.dump(entries, journal, indent=1)
        journal.flush()
        os.fsync(journal.fileno())


def rename(source: Path, target: Path) -> None:
    """Move a file within its drive to a name that is free, making the folders on the way."""
    if not is_real(target.parent):
        raise Refusal(f"{target.parent} now leads through a link")
    target.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(target):
        raise Refusal("another file has its name now")
    os.rename(source, target)


def held_files(folders: Sequence[Path]) -> list[Held]:
    """List the held files that came from `folders`, those of the earliest run first."""
    runs = [run for holding in survey(folders).holdings for run in _runs(holding)]
    files = [file for run in runs for file in _held_in(run)]
    ours = [file for file in files if any(map(file.path.is_relative_to, folders))]
    return sorted(ours, key=lambda file: (file.run, file.path))


def tidy(holdings: Iterable[Path]) -> None:
    """Remove the runs that hold nothing any more, and holding folders without a run."""
    for holding in holdings:
        with suppress(OSError):
            for run in _runs(holding):
                for folder, _, _ in os.walk(run / _FILES, topdown=False):
                    with suppress(OSError):
                        os.rmdir(folder)
                _remove_if_it_holds_only(run, _JOURNAL)
            _remove_if_it_holds_only(holding, _README)


def _remove_if_it_holds_only(folder: Path, own_file: str) -> None:
    if set(os.listdir(folder)) <= {own_file}:
        (folder / own_file).unlink(missing_ok=True)
        folder.rmdir()


def _runs(holding: Path) -> list[Path]:
    runs = []
    for run in holding.iterdir():
        with suppress(ValueError):
            datetime.strptime(run.name, _RUN_NAME)
            if os.access(run, os.R_OK) and run.is_dir() and is_real(run / _FILES):
                runs.append(run)
    return runs


def _held_in(run: Path) -> Iterator[Held]:
    top, entries = run.parent.parent, _read_journal(run)
    moved = datetime.strptime(run.name, _RUN_NAME).replace(tzinfo=UTC)
    for folder, _, names in os.walk(run / _FILES):
        # We hold no hidden file. One that is here was left by a file manager.
        for held_at in (Path(folder, name) for name in names if not name.startswith(".")):
            relative = held_at.relative_to(run / _FILES)
            entry = entries.get(relative.as_posix(), {})
            yield Held(
                path=top / relative,
                kept=top / entry["kept"] if entry.get("kept") else None,
                size=held_at.lstat().st_size,
                reason=entry.get("reason", "not in the journal"),
                sha256=entry.get("sha256", ""),
                kept_sha256=entry.get("kept_sha256", ""),
                held_at=held_at,
                run=run.name,
                moved=moved,
            )


def _read_journal(run: Path) -> dict[str, dict[str, Any]]:
    """A damaged journal reads as an empty one: its files can be restored, but not emptied."""
    try:
        entries = json.loads((run / _JOURNAL).read_bytes()).items()
        return {path: {key: str(entry[key]) for key in entry} for path, entry in entries}
    except OSError, ValueError, AttributeError, TypeError, LookupError:
        return {}


def _relative(path: Path, top: Path) -> str:
    return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()
