"""Decode so that a decoder that hangs or crashes costs one file, not the folder.

Run as a module, this decodes the file named by its argument and writes the picture to stdout.
"""

import io
import json
import subprocess
import sys
import threading
from concurrent.futures import Future
from queue import SimpleQueue

import numpy as np

from lookalike.errors import UnreadablePicture
from lookalike.pictures.decode import decode
from lookalike.pictures.picture import Picture

PATIENCE_SECONDS = 60.0
_REFUSED = 3
_ONE_AT_A_TIME = threading.Lock()


class PatientDecoder:
    """Decodes on threads of its own. One cannot be stopped, so one that hangs is left behind."""

    def __init__(self, threads: int) -> None:
        self._jobs: SimpleQueue[tuple[str, Future[Picture]] | None] = SimpleQueue()
        for _ in range(threads):
            self._add_thread()

    def decode(self, path: str) -> Picture:
        future: Future[Picture] = Future()
        self._jobs.put((path, future))
        try:
            return future.result(PATIENCE_SECONDS)
        except TimeoutError:
            self._add_thread()
            return decode_apart(path)  # It may only have been queueing behind the real culprit.

    def close(self) -> None:
        self._jobs.put(None)

    def _add_thread(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job[1].set_result(decode(job[0]))
            except BaseException as error:
                job[1].set_exception(error)
        self.close()  # For the next thread.


def decode_apart(path: str) -> Picture:
    """Decode in a process of its own."""
    command = [sys.executable, "-P", "-m", __name__, path]
    try:
        with _ONE_AT_A_TIME:
            child = subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise UnreadablePicture(f"the decoder hung for {PATIENCE_SECONDS:g} seconds") from None
    if child.returncode == _REFUSED:
        raise UnreadablePicture(json.loads(child.stdout))
    if child.returncode:
        raise UnreadablePicture("the decoder crashed on it")
    with np.load(io.BytesIO(child.stdout)) as saved:
        (width, height), pixel_hash = saved["size"].tolist(), saved["pixel_hash"].tobytes()
        return Picture(
            saved["rgb"], (width, height), saved.get("alpha"), str(saved["format"]), pixel_hash
        )


def _child(path: str) -> None:
    try:
        picture = decode(path)
    except UnreadablePicture as error:
        print(json.dumps(str(error)))
        sys.exit(_REFUSED)
    fields = {
        "rgb": picture.rgb,
        "size": np.array(picture.size),
        "format": np.array(picture.format),
    }
    fields["pixel_hash"] = np.frombuffer(picture.pixel_hash, np.uint8)
    if picture.alpha is not None:
        fields["alpha"] = picture.alpha
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **fields)
    sys.stdout.buffer.write(buffer.getvalue())


if __name__ == "__main__":
    _child(sys.argv[1])
