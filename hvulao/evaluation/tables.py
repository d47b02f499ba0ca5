"""Small tables of scores, for a terminal or a Markdown page."""

from collections.abc import Sequence

from rich.cells import cell_len

from hvulao.files.escaping import markdown, visible

Rows = Sequence[Sequence[str]]
"""The header, then the body."""

_WIDEST_PADDING = 48


def figure(value: float | None, sign: str = "") -> str:
    return "-" if value is None else f"{value:{sign}.3f}"


def interval(bounds: Sequence[float] | None, sign: str = "") -> str:
    return f"{figure(bounds[0], sign)} to {figure(bounds[1], sign)}" if bounds else "-"


def text_table(rows: Rows, left: int = 1) -> str:
    """The first `left` columns are flush left. Lao marks take no column, which `str.ljust` does not know."""
    columns = []
    for number, column in enumerate(zip(*rows, strict=True)):
        cells = list(map(visible, column))
        width = min(max(map(cell_len, cells)), _WIDEST_PADDING)
        gaps = [(cell, " " * (width - cell_len(cell))) for cell in cells]
        columns.append([cell + gap if number < left else gap + cell for cell, gap in gaps])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def markdown_table(rows: Rows, left: int = 1) -> str:
    header, *body = ([markdown(cell) for cell in row] for row in rows)
    rule = ["---" if number < left else "---:" for number in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
