"""When a process stops segmenting with NumPy alone and loads Numba, which is faster but slow to start."""

from contextlib import AbstractContextManager, nullcontext

from hvulao.models.compiling import interpreted

CHARACTERS = 2_000_000
"""What NumPy segments in about half the time that Numba takes to load."""
_CALL = 10_000
"""A call counts as this many more, so that a long loop over single lines moves on to Numba early."""
_AS_IT_IS = nullcontext()


class HeadStart:
    def __init__(self) -> None:
        self.left = CHARACTERS

    def expect(self, characters: float) -> None:
        """Go straight to Numba if a job of this size will need it anyway."""
        if characters >= self.left:
            self.left = 0

    def spend(self, characters: int) -> AbstractContextManager[None]:
        """The block in which to segment this many characters."""
        if self.left:
            self.left = max(0, self.left - characters - _CALL)
        return interpreted() if self.left else _AS_IT_IS


HEAD_START = HeadStart()
