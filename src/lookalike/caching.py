"""Keep what is costly to compute from one fixed state of a collection."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import cached_property
from typing import Any, Self, cast

_MOST_KEPT = 96


class Cached:
    """The base of an unchanging object from which several threads derive values."""

    def cached[T, *Arguments](
        self, build: Callable[[Self, *Arguments], T], *arguments: *Arguments
    ) -> T:
        """`build(self, *arguments)`, computed once. Only callers of that same value wait for it.

        Args:
            build: A function at the top of a module, which with `arguments` is the value's key.
            arguments: Hashable values.
        """
        key, mine = (build, arguments), Future[T]()
        with _LOCK:
            future = self._futures.setdefault(key, mine)
            self._futures.move_to_end(key)
            if len(self._futures) > _MOST_KEPT:
                self._futures.popitem(last=False)
        if future is mine:
            try:
                mine.set_result(build(self, *arguments))
            except BaseException as error:
                with _LOCK:
                    self._futures.pop(key, None)
                mine.set_exception(error)
        return cast(T, future.result())

    @cached_property
    def _futures(self) -> OrderedDict[Hashable, Future[Any]]:
        return OrderedDict()


_LOCK = threading.Lock()
