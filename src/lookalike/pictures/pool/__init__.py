"""Worker processes that can be killed and replaced, so that no file can stop its reader.

Importing this package loads no heavy library.
"""

from lookalike.pictures.pool.calls import POOL, decode_in_worker, run_in_worker, start_worker

__all__ = ["POOL", "decode_in_worker", "run_in_worker", "start_worker"]
