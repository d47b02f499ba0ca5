"""Inner loops, which Numba compiles. They are plain Python too, for jobs shorter than Numba's own start."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])

WORTH_COMPILING = 10_000
"""The characters that plain Python segments in about half the time that Numba takes to load."""

_interpreting = ContextVar("interpreting", default=False)


@contextmanager
def interpreted(wanted: bool = True) -> Iterator[None]:
    """Inside the block, run the loops as they are written. The results are the same."""
    token = _interpreting.set(wanted)
    try:
        yield
    finally:
        _interpreting.reset(token)


class HeadStart:
    """Runs a job's first characters as plain Python, so that a short job never waits for Numba."""

    def __init__(self) -> None:
        self.left = WORTH_COMPILING

    def spend(self, lines: Sequence[str]) -> AbstractContextManager[None]:
        """The block in which to work on `lines`."""
        self.left -= len(lines) + sum(map(len, lines))
        return interpreted(self.left > 0)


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
    import numba.extending

    # This lets one loop call another.
    numba.extending.typeof_impl.register(_Loop)(lambda loop, _: numba.typeof(loop.native))
    return numba


def compiled(function: Function) -> Function:
    """Compile on the first call, keep the machine code for later runs, and release the GIL.

    Numba renews that code only when the loop's own file changes. After editing a constant or a loop that
    another file's loops use, delete `__pycache__`.
    """
    return cast(Function, _Loop(function))
