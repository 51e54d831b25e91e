"""List the picture files under a folder, and tell a folder that is away from one that is empty."""

import fnmatch
import os
import re
import stat
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from lookalike.pictures.formats import format_of

_PASSED_OVER = {"@eadir", "@recycle", "#recycle", "$recycle.bin", "recycler", "__macosx"}
_PASSED_OVER |= {"system volume information", "lost+found"}
_WALKERS = 8

T = TypeVar("T")


class Stamp(NamedTuple):
    """Changes whenever a file's bytes do."""

    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass
class Listing:
    """What a walk found.

    Attributes:
        files: Picture files by absolute path.
        problems: Reasons for files and folders that could not be looked at.
        offline: Folders that are away or unreadable. What the store knows of them still holds.
        anchors: The root, mount points and linked folders, each with its identity.
    """

    files: dict[str, Stamp] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    offline: list[str] = field(default_factory=list)
    anchors: dict[str, str] = field(default_factory=dict)


def walk(
    root: str,
    exclude: Sequence[str] = (),
    anchors: Mapping[str, str] = {},
    below: str | None = None,
) -> Listing:
    """List the picture files under a folder, one level at a time.

    Args:
        root: The folder, as an absolute path.
        exclude: Shell patterns of names and paths to leave out.
        anchors: The anchors of the last walk of `root`.
        below: A subfolder of `root`, to list that alone, as the whole walk would list it. The
            anchors elsewhere in `root` are handed on unchanged.
    """
    below = below or root
    elsewhere = {path: anchors[path] for path in anchors if not _in_line(path, below)}
    away = {
        path: identity
        for path, identity in anchors.items()
        if path not in elsewhere and is_away(path, identity, root)
    }
    listing = Listing(offline=list(away), anchors=elsewhere | away)
    listing.problems = dict.fromkeys(away, "the folder is offline; its pictures are kept")
    listing.anchors |= {path: anchors[path] for path in anchors for x in away if is_within(path, x)}
    if root in away:
        return listing
    excluded = compile_patterns(exclude) if exclude else None

    def is_listed_elsewhere(link: str) -> bool:
        target = os.path.realpath(link)
        for anchor in [root, *elsewhere]:
            if is_within(target, real := os.path.realpath(anchor)):
                path = anchor + target[len(real) :]
                if not is_within(path, below) and reaches(root, exclude, path):
                    return True
        return False

    seen: set[str] = set()
    level = [(root, -1)]
    links: list[tuple[str, int]] = []
    with ThreadPoolExecutor(_WALKERS) as pool:
        # Links wait until all else is listed, so that a folder is known by its real name.
        while level or links:
            if not level:
                level, links = sorted(links), []
            scans = _in_turn_or_at_once(pool, lambda x: _scan(x[0], root, excluded, below), level)
            parents, level = level, []
            for (folder, parent_device), scan in zip(parents, scans, strict=True):
                if folder in away or scan.identity in seen:
                    continue
                _merge(listing, scan.listing)
                if scan.identity:
                    seen.add(scan.identity)
                    if scan.device != parent_device:
                        listing.anchors[folder] = scan.identity
                level += [(path, scan.device) for path in sorted(scan.folders)]
                links += [(path, -1) for path in scan.links if not is_listed_elsewhere(path)]
    return listing


def reaches(root: str, exclude: Sequence[str], folder: str) -> bool:
    """Whether a walk of `root` would enter `folder`, judged by names alone, so also offline."""
    excluded = compile_patterns(exclude) if exclude else None
    if not is_within(folder, root):
        return False
    while len(folder) > len(root):
        if _is_left_out(folder, root, excluded):
            return False
        folder = os.path.dirname(folder)
    return True


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(os.path.join(folder, ""))


def _in_line(path: str, folder: str) -> bool:
    return is_within(path, folder) or is_within(folder, path)


def _is_left_out(path: str, root: str, excluded: re.Pattern[str] | None) -> bool:
    name = path.rpartition(os.sep)[2]
    hidden = name.startswith(".") or name.lower() in _PASSED_OVER
    return hidden or bool(excluded and matches(excluded, path, root))


def _in_turn_or_at_once(
    pool: ThreadPoolExecutor, scan: Callable[[T], "_Scan"], folders: Sequence[T]
) -> Iterator["_Scan"]:
    """Threads help once the time goes into waiting for a drive. Until then they halve the pace."""
    start, worked = time.perf_counter(), time.thread_time()
    for done, folder in enumerate(folders):
        if time.perf_counter() - start > 2 * (time.thread_time() - worked) + 0.01:
            yield from pool.map(scan, folders[done:])
            return
        yield scan(folder)


def is_away(folder: str, identity: str, root: str) -> bool:
    """Whether an anchor is unplugged: gone, unreadable, or an empty stand-in for the real one."""
    try:
        with os.scandir(folder) as entries:
            return next(entries, None) is None and _identity(folder, os.stat(folder)) != identity
    except FileNotFoundError:
        # A link that was itself deleted is gone; a missing target or mount point is away.
        return folder == root or os.path.islink(folder) or _was_mounted(identity, root)
    except OSError:
        return True


def _was_mounted(identity: str, root: str) -> bool:
    return os.path.isdir(root) and not identity.startswith(f"{os.stat(root).st_dev}:")


def compile_patterns(patterns: Sequence[str]) -> re.Pattern[str]:
    """Shell patterns, for `matches`. Case and the kind of slash do not matter."""
    cleaned = (pattern.replace("\\", "/").removeprefix("./").rstrip("/") for pattern in patterns)
    return re.compile("|".join(map(fnmatch.translate, cleaned)), re.IGNORECASE)


def matches(patterns: re.Pattern[str], path: str, root: str) -> bool:
    """Whether a pattern fits the name, the path below `root`, or the whole path."""
    whole = path.replace(os.sep, "/")
    forms = (whole.rpartition("/")[2], whole[len(root) :].lstrip("/"), whole)
    return any(patterns.match(form) for form in forms)


@dataclass
class _Scan:
    listing: Listing = field(default_factory=Listing)
    folders: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    identity: str = ""
    device: int = -1


def _scan(folder: str, root: str, excluded: re.Pattern[str] | None, below: str) -> _Scan:
    scan, passing = _Scan(), not is_within(folder, below)
    try:
        status = os.stat(folder)
        with os.scandir(folder) as entries:
            for entry in entries:
                if passing and not is_within(below, entry.path):
                    continue
                if not _is_left_out(entry.path, root, excluded):
                    _add(scan, entry, root)
    except OSError as error:
        reason = f"the folder cannot be read: {(error.strerror or '').lower()}"
        return _Scan(Listing(problems={folder: reason}, offline=[folder]))
    scan.identity, scan.device = _identity(folder, status), status.st_dev
    return scan


def _add(scan: _Scan, entry: os.DirEntry[str], root: str) -> None:
    try:
        if entry.is_dir():
            if not entry.is_symlink():
                scan.folders.append(entry.path)
            elif not root.startswith(os.path.join(os.path.realpath(entry.path), "")):
                scan.links.append(entry.path)  # A link to a parent would pull in all its siblings.
        elif format_of(entry.name):
            status = entry.stat()
            if stat.S_ISREG(status.st_mode):
                scan.listing.files[entry.path] = Stamp.of(status)
            else:
                scan.listing.problems[entry.path] = "not a regular file"
    except OSError as error:
        if format_of(entry.name):
            reason = "a link that leads nowhere" if entry.is_symlink() else error.strerror
            scan.listing.problems[entry.path] = (reason or "cannot be read").lower()
            if isinstance(error, PermissionError):
                scan.listing.offline.append(entry.path)


def _merge(listing: Listing, part: Listing) -> None:
    listing.files.update(part.files)
    listing.problems.update(part.problems)
    listing.offline += part.offline


def _identity(folder: str, status: os.stat_result) -> str:
    # Some network drives report no inode numbers.
    return f"{status.st_dev}:{status.st_ino or os.path.realpath(folder)}"
