"""Show a file in the desktop's file manager."""

import subprocess
import sys
import threading
from pathlib import Path

from lookalike import LookalikeError

_PATIENCE_SECONDS = 3.0
"""An opener that still runs after this long has become the file manager."""


def reveal_file(path: Path) -> None:
    """Open the folder of a file, with the file selected where the system can do that.

    Raises:
        LookalikeError: If the system's opener is missing, or reports a failure.
    """
    commands = {"darwin": ["open", "-R", str(path)], "win32": ["explorer", "/select,", str(path)]}
    command = commands.get(sys.platform, ["xdg-open", str(path.parent)])
    nowhere = subprocess.DEVNULL
    try:
        process = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
        status = process.wait(_PATIENCE_SECONDS)
    except OSError:
        raise LookalikeError(f"cannot open a file manager: {command[0]} is not installed") from None
    except subprocess.TimeoutExpired:
        threading.Thread(target=process.wait, daemon=True).start()
        return
    if status and command[0] != "explorer":  # Explorer ends with 1 when it has succeeded.
        raise LookalikeError(f"no file manager opened: {command[0]} failed with status {status}")
