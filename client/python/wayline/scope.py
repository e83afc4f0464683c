"""Ending blocked work from another thread."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


class Scope:
    """Work that can be cancelled for good. Cancelling a scope cancels those within it."""

    def __init__(self, *outer: Scope) -> None:
        self._outer = outer
        self._lock = threading.Lock()
        self._cancelled = False
        self._hooks: list[Callable[[], object]] = []

    @property
    def cancelled(self) -> bool:
        return self._cancelled or any(scope.cancelled for scope in self._outer)

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            hooks = list(self._hooks)
        for hook in hooks:
            hook()

    @contextmanager
    def on_cancel(self, hook: Callable[[], object]) -> Iterator[None]:
        """Runs `hook`, perhaps more than once, if the scope is cancelled before the block ends."""
        with self._lock:
            self._hooks.append(hook)
        try:
            if self._cancelled:
                hook()
            with ExitStack() as stack:
                for scope in self._outer:
                    stack.enter_context(scope.on_cancel(hook))
                yield
        finally:
            with self._lock:
                self._hooks.remove(hook)

    def sleep(self, seconds: float) -> None:
        """Returns early if it is cancelled."""
        woken = threading.Event()
        with self.on_cancel(woken.set):
            woken.wait(seconds)
