"""Lining up the columns of a table in a fixed-width font."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

_WIDEST_PADDING = 60


def padded(rows: Iterable[Iterable[str]], flush_left: Sequence[bool]) -> list[tuple[str, ...]]:
    """Each cell as wide as its column. Lao marks take no room, which `str.ljust` does not know."""
    columns = []
    for left, cells in zip(flush_left, zip(*rows, strict=True), strict=True):
        width = min(max(map(cell_len, cells)), _WIDEST_PADDING)
        gaps = [(cell, " " * (width - cell_len(cell))) for cell in cells]
        columns.append([cell + gap if left else gap + cell for cell, gap in gaps])
    return list(zip(*columns, strict=True))
