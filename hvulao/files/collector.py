"""Pausing the garbage collector while a large file becomes many small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Entries and rows hold no cycles, so scanning them again and again only costs time."""
    # Only a thread that will start it again may stop it: another thread's pause can end at any moment.
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
