"""List the picture files under a folder, and tell a folder that is away from one that is empty."""

import fnmatch
import os
import re
import stat
import time
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from lookalike.pictures.attributes import is_hidden, is_link, is_online_only
from lookalike.pictures.formats import format_of

_PASSED_OVER = {"@eadir", "@recycle", "#recycle", "$recycle.bin", "recycler", "__macosx"}
_PASSED_OVER |= {"system volume information", "lost+found"}
_APPLE_LIBRARIES = (".photoslibrary", ".photolibrary", ".aplibrary")
_APPLE_ORIGINALS = {"originals", "masters"}  # All else in such a library is derived from these.
_ICLOUD_STUB = ".icloud"  # Before macOS 14, an online-only a.jpg is a small file .a.jpg.icloud.
_LATEST_TIME = 2**63 - 1  # The year 2262 in nanoseconds, and the largest number that SQLite holds.
_WALKERS = 8


class Stamp(NamedTuple):
    """Changes whenever a file's bytes do.

    Attributes:
        size: In bytes.
        modified: In nanoseconds since 1970, held to the years 1677 to 2262.
        changed: Likewise, when its record changed; on Windows, when it was created.
    """

    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, status: os.stat_result) -> Stamp:
        """The stamp in a result of `os.stat`."""
        modified, changed = status.st_mtime_ns, status.st_ctime_ns
        if abs(modified) > _LATEST_TIME or abs(changed) > _LATEST_TIME:
            modified = max(-_LATEST_TIME, min(modified, _LATEST_TIME))
            changed = max(-_LATEST_TIME, min(changed, _LATEST_TIME))
        return cls(status.st_size, modified, changed)


@dataclass
class Listing:
    """What a walk found.

    Attributes:
        files: Picture files by absolute path.
        problems: Reasons for files and folders that could not be looked at.
        offline: Folders and files that are away, unreadable or online only. What the store knows
            of them still holds.
        anchors: The root, and the mount points and linked folders that hold pictures, each with
            its identity.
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
    wanted: Callable[[str], object] = format_of,
) -> Listing:
    """List the picture files under a folder, without opening any.

    Args:
        root: The folder, as an absolute path.
        exclude: Shell patterns of names and paths to leave out.
        anchors: The anchors of the last walk of `root`.
        below: A subfolder of `root`, to list that alone, as the whole walk would list it. The
            anchors elsewhere in `root` are handed on unchanged.
        wanted: Says from a file's name whether to list it.
    """
    below = below or root
    elsewhere = {path: anchors[path] for path in anchors if not _in_line(path, below)}
    away = [
        path for path in anchors if path not in elsewhere and is_away(path, anchors[path], root)
    ]
    listing = Listing(offline=list(away), anchors=dict(elsewhere))
    listing.problems = dict.fromkeys(away, "the folder is offline; its pictures are kept")
    met: dict[str, str] = {}
    occupied = {root}
    for scan in _Scanner(root, exclude, below, wanted).scans(away, [root, *elsewhere]):
        listing.files.update(scan.listing.files)
        listing.problems.update(scan.listing.problems)
        listing.offline += scan.listing.offline
        met.update(scan.listing.anchors)
        if scan.listing.files or scan.listing.offline:
            occupied.update(lineage(scan.path))
    for path in away:
        occupied.update(lineage(path))
    if below != root:  # Folders above it may hold pictures that this walk did not see.
        occupied.update(lineage(os.path.dirname(below)))
    listing.anchors |= {path: met[path] for path in met if path in occupied}
    offline = set(listing.offline)
    listing.anchors |= {path: anchors[path] for path in anchors if offline & set(lineage(path))}
    return listing


def reaches(root: str, exclude: Sequence[str], folder: str) -> bool:
    """Whether a walk of `root` would enter `folder`. One that is offline is judged by its name."""
    if not is_within(folder, root):
        return False
    excluded = compile_patterns(exclude) if exclude else None
    for path in lineage(folder):
        if path == root:
            break
        if _is_left_out(path, root, excluded):
            return False
        with suppress(OSError):
            if is_hidden(os.lstat(path)):
                return False
    return True


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(os.path.join(folder, ""))


def lineage(path: str) -> Iterator[str]:
    """`path`, and then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def is_away(folder: str, identity: str, root: str) -> bool:
    """Whether an anchor of `root` is unplugged: gone, unreadable, or a stand-in for the real one.

    A stand-in, such as a bare mount point, is another folder than before, and holds no picture.
    """
    try:
        os.scandir(folder).close()
        return _identity(folder, os.stat(folder)) != identity and not _holds_pictures(folder)
    except FileNotFoundError:
        # A link that was itself deleted is gone; a missing target or mount point is away.
        return folder == root or os.path.lexists(folder) or _was_mounted(identity, root)
    except OSError:
        return True


def compile_patterns(patterns: Sequence[str]) -> re.Pattern[str]:
    """Shell patterns, for `matches`. Case, the kind of slash and Unicode's forms do not matter."""
    cleaned = (pattern.replace("\\", "/").removeprefix("./").rstrip("/") for pattern in patterns)
    return re.compile("|".join(fnmatch.translate(_composed(x)) for x in cleaned), re.IGNORECASE)


def matches(patterns: re.Pattern[str], path: str, root: str) -> bool:
    """Whether a pattern fits the name, the path below `root`, or the whole path."""
    whole = path.replace(os.sep, "/")
    forms = (whole.rpartition("/")[2], whole[len(root) :].lstrip("/"), whole)
    return any(patterns.match(_composed(form)) for form in forms)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _in_line(path: str, folder: str) -> bool:
    return is_within(path, folder) or is_within(folder, path)


def _is_left_out(path: str, root: str, excluded: re.Pattern[str] | None) -> bool:
    parent, _, name = path.lower().rpartition(os.sep)
    if name.startswith(".") or name in _PASSED_OVER:
        return True
    if parent.endswith(_APPLE_LIBRARIES) and name not in _APPLE_ORIGINALS:
        return True
    return bool(excluded and matches(excluded, path, root))


def _holds_pictures(folder: str) -> bool:
    scans = _Scanner(folder, (), folder, format_of).scans([], [folder])
    return any(scan.listing.files or scan.online_only for scan in scans)


def _was_mounted(identity: str, root: str) -> bool:
    return os.path.isdir(root) and not identity.startswith(f"{os.stat(root).st_dev}:")


def _identity(folder: str, status: os.stat_result) -> str:
    # Some network drives report no inode numbers.
    return f"{status.st_dev}:{status.st_ino or os.path.realpath(folder)}"


class _Folder(NamedTuple):
    path: str
    real_path: str
    parent_device: int | None = None
    """None for the root and for a link."""


@dataclass
class _Scan:
    """What one folder holds."""

    path: str
    identity: str = ""
    listing: Listing = field(default_factory=Listing)
    online_only: list[str] = field(default_factory=list)
    folders: list[_Folder] = field(default_factory=list)
    links: list[_Folder] = field(default_factory=list)


class _Scanner:
    def __init__(
        self, root: str, exclude: Sequence[str], below: str, wanted: Callable[[str], object]
    ) -> None:
        self._root, self._exclude, self._below, self._wanted = root, exclude, below, wanted
        self._excluded = compile_patterns(exclude) if exclude else None
        self._real_root = os.path.realpath(root)

    def scans(self, away: Sequence[str], other_anchors: Sequence[str]) -> Iterator[_Scan]:
        """Each folder once, one level at a time."""
        seen: set[object] = set()
        level = [_Folder(self._root, self._real_root)]
        links: list[_Folder] = []
        with ThreadPoolExecutor(_WALKERS) as pool:
            # Links wait until all else is listed, so that a folder is known by its real name.
            while level or links:
                if not level:
                    level = [x for x in sorted(links) if not self._is_covered(x, other_anchors)]
                    links = []
                folders, level = [folder for folder in level if folder.path not in away], []
                for folder, scan in zip(folders, self._scan_all(pool, folders), strict=True):
                    marks: set[object] = {folder.real_path}
                    if scan.listing.files:
                        # This finds a folder that is mounted twice. Its identity alone would not
                        # do, since some drives give many folders the same inode number.
                        marks.add((scan.identity, hash(frozenset(scan.listing.files.values()))))
                    if seen.isdisjoint(marks):
                        seen |= marks
                        level += sorted(scan.folders)
                        links += scan.links
                        yield scan

    def _is_covered(self, link: _Folder, anchors: Sequence[str]) -> bool:
        """Whether the whole walk would list the link's target outside of `below`."""
        if self._below == self._root:
            return False
        for anchor in anchors:
            if is_within(link.real_path, real := os.path.realpath(anchor)):
                path = anchor + link.real_path[len(real) :]
                if not is_within(path, self._below) and reaches(self._root, self._exclude, path):
                    return True
        return False

    def _scan_all(self, pool: ThreadPoolExecutor, folders: Sequence[_Folder]) -> Iterator[_Scan]:
        """Threads help once the time goes into waiting for a drive. Until then they slow it."""
        start, worked = time.perf_counter(), time.thread_time()
        for done, folder in enumerate(folders):
            if time.perf_counter() - start > 2 * (time.thread_time() - worked) + 0.01:
                yield from pool.map(self._scan, folders[done:])
                return
            yield self._scan(folder)

    def _scan(self, folder: _Folder) -> _Scan:
        path, is_above = folder.path, not is_within(folder.path, self._below)
        try:
            status = os.stat(path)
            scan = _Scan(path, _identity(path, status))
            with os.scandir(path) as entries:
                for entry in entries:
                    if not is_above or is_within(self._below, entry.path):
                        self._add(scan, entry, folder.real_path, status.st_dev)
        except OSError as error:
            reason = f"the folder cannot be read: {(error.strerror or '').lower()}"
            return _Scan(path, listing=Listing(problems={path: reason}, offline=[path]))
        if status.st_dev != folder.parent_device:
            scan.listing.anchors[path] = scan.identity
        if count := len(scan.online_only):
            files = "1 file is" if count == 1 else f"{count:,} files are"
            scan.listing.problems[path] = f"{files} online only, and not downloaded"
            scan.listing.offline += scan.online_only
        return scan

    def _add(self, scan: _Scan, entry: os.DirEntry[str], real_parent: str, device: int) -> None:
        if entry.name.startswith(".") and entry.name.endswith(_ICLOUD_STUB):
            name = entry.name[1:].removesuffix(_ICLOUD_STUB)
            path = os.path.join(scan.path, name)
            if self._wanted(name) and not _is_left_out(path, self._root, self._excluded):
                scan.online_only.append(path)
        if _is_left_out(entry.path, self._root, self._excluded):
            return
        try:
            if entry.is_dir():
                self._add_folder(scan, entry, real_parent, device)
            elif self._wanted(entry.name):
                self._add_file(scan, entry)
        except OSError as error:
            if self._wanted(entry.name):
                reason = "a link that leads nowhere" if entry.is_symlink() else error.strerror
                scan.listing.problems[entry.path] = (reason or "cannot be read").lower()
            if not isinstance(error, FileNotFoundError):  # It may well be there.
                scan.listing.offline.append(entry.path)

    def _add_folder(
        self, scan: _Scan, entry: os.DirEntry[str], real_parent: str, device: int
    ) -> None:
        status = entry.stat(follow_symlinks=False)
        if is_hidden(status):
            return
        if not is_link(status):
            scan.folders.append(_Folder(entry.path, os.path.join(real_parent, entry.name), device))
        elif not is_within(self._real_root, target := os.path.realpath(entry.path)):
            scan.links.append(_Folder(entry.path, target))  # Not to a parent, with its siblings.

    def _add_file(self, scan: _Scan, entry: os.DirEntry[str]) -> None:
        status = entry.stat()
        if is_hidden(status):
            return
        if is_online_only(status):
            scan.online_only.append(entry.path)
        elif not stat.S_ISREG(status.st_mode):
            scan.listing.problems[entry.path] = "not a regular file"
        else:
            # On Windows a folder's listing may hold other times than `os.stat` later gives.
            status = os.stat(entry.path) if os.name == "nt" else status
            scan.listing.files[entry.path] = Stamp.of(status)
