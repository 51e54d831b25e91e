"""Show a file in the desktop's file manager."""

import subprocess
import sys
import threading
from pathlib import Path

from lookalike import LookalikeError


def reveal_file(path: Path) -> None:
    commands = {"darwin": ["open", "-R", str(path)], "win32": ["explorer", "/select,", str(path)]}
    command = commands.get(sys.platform, ["xdg-open", str(path.parent)])
    try:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except OSError:
        raise LookalikeError(f"cannot open a file manager: {command[0]} is not installed") from None
    threading.Thread(target=process.wait, daemon=True).start()
