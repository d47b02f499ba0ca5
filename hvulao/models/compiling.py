"""Inner loops, written once and run in either of two ways: by NumPy at once, or compiled by Numba.

A loop over `every` has a body without branches, so that it means the same for one item and for a slice.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from hvulao.files.collector import collector_paused

Function = TypeVar("Function", bound=Callable[..., object])

_interpreting = ContextVar("interpreting", default=False)


@contextmanager
def interpreted() -> Iterator[None]:
    """Inside the block, run the loops as they are written, without Numba. The results are the same."""
    token = _interpreting.set(True)
    try:
        yield
    finally:
        _interpreting.reset(token)


def every(start: int, stop: int, step: int = 1) -> Iterable[slice]:
    """`range` in compiled code. Otherwise the loop has one turn, in which NumPy takes all the items."""
    return [slice(start, stop, step)]


def places(wanted: NDArray[np.bool_]) -> NDArray[np.intp]:
    """`np.flatnonzero`. Compiled code gets a form without branches, several times as fast as Numba's own."""
    return np.flatnonzero(wanted)


def _places(wanted: NDArray[np.bool_]) -> NDArray[np.intp]:
    found, size = np.empty(len(wanted), np.intp), np.uintp(0)
    for i in range(len(wanted)):
        found[size] = i
        size += np.uintp(wanted[i])
    return found[:size]


def spread(widths: NDArray[np.uint8], start: int) -> tuple[NDArray[np.uint32], int]:
    """Lay items end to end from `start` on: the last place of each, or 0 if it has no width, and the end."""
    spots = (np.cumsum(widths, dtype=np.uint32) + (start - 1)) * (widths > 0)
    return spots, start + int(widths.sum())


def _spread(widths: NDArray[np.uint8], start: int) -> tuple[NDArray[np.uint32], int]:
    spots, last = np.empty(len(widths), np.uint32), start - 1
    for i in range(len(widths)):
        last += widths[i]
        spots[i] = last * (widths[i] > 0)
    return spots, last + 1


class _Loop:
    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function

    def __call__(self, *arguments: object) -> object:
        return (self._function if _interpreting.get() else self.native)(*arguments)

    @cached_property
    def native(self) -> Any:
        try:
            return _numba().njit(cache=True, nogil=True)(self._function)
        except RuntimeError:
            # Numba can write neither beside the package nor in the user's cache, as in a read-only container.
            return _numba().njit(nogil=True)(self._function)


@cache
def _numba() -> Any:
    with collector_paused():
        import numba.extending

    # This lets one loop call another.
    numba.extending.typeof_impl.register(_Loop)(lambda loop, _: numba.typeof(loop.native))
    overload: Any = numba.extending.overload(every, strict=False, inline="always")
    overload(lambda start, stop, step=1: lambda start, stop, step=1: range(start, stop, step))
    numba.extending.overload(places, strict=False)(lambda wanted: _places)
    numba.extending.overload(spread, strict=False)(lambda widths, start: _spread)
    return numba


def compiled(function: Function) -> Function:
    """Compile on the first call, keep the machine code for later runs, and release the GIL.

    Numba renews that code only when the loop's own file changes. After editing a constant or a loop that
    another file's loops use, delete `__pycache__`.
    """
    return cast(Function, _Loop(function))
