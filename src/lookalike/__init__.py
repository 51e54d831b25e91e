"""Find pictures by what they look like.

Names load on first use, so that `lookalike --help` does not wait for NumPy and OpenCV.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lookalike.public import *  # noqa: F403
else:

    def __getattr__(name):
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module 'lookalike' has no attribute '{name}'")
        # This one is only of use before the others have loaded.
        home = "lookalike.pictures.pool" if name == "start_worker" else "lookalike.public"
        return getattr(import_module(home), name)

    def __dir__():
        return import_module("lookalike.public").__all__
