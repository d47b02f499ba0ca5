"""Compiling inner loops with Numba."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile on the first call, keep the machine code for later runs, and release the GIL."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:
        # Numba can write neither beside the package nor in the user's cache, as in a read-only container.
        return cast(Function, numba.njit(nogil=True)(function))
