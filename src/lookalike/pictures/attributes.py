"""What Windows and macOS record about a file, beside its name."""

import os
import stat

# FILE_ATTRIBUTE_OFFLINE, FILE_ATTRIBUTE_RECALL_ON_OPEN and FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS.
_WINDOWS_ONLINE_ONLY = 0x1000 | 0x40000 | 0x400000
_WINDOWS_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT
_MACOS_ONLINE_ONLY = 0x40000000  # SF_DATALESS


def is_hidden(status: os.stat_result) -> bool:
    """Whether Explorer or the Finder would hide it, whatever its name."""
    on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(on_windows or getattr(status, "st_flags", 0) & stat.UF_HIDDEN)


def is_online_only(status: os.stat_result) -> bool:
    """Whether opening it would have OneDrive, iCloud, Dropbox or the like download it."""
    on_windows = getattr(status, "st_file_attributes", 0) & _WINDOWS_ONLINE_ONLY
    return bool(on_windows or getattr(status, "st_flags", 0) & _MACOS_ONLINE_ONLY)


def is_link(status: os.stat_result) -> bool:
    """Whether the result of `lstat` is that of a symbolic link, or of a junction on Windows."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
