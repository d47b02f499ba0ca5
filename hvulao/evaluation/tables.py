"""Small tables of scores, for a terminal or a Markdown page."""

from collections.abc import Sequence

from hvulao.files.escaping import markdown, visible
from hvulao.files.padding import padded

Rows = Sequence[Sequence[str]]
"""The header, then the body."""


def figure(value: float | None, sign: str = "") -> str:
    return "-" if value is None else f"{value:{sign}.3f}"


def interval(bounds: Sequence[float] | None, sign: str = "") -> str:
    return f"{figure(bounds[0], sign)} to {figure(bounds[1], sign)}" if bounds else "-"


def text_table(rows: Rows, left: int = 1) -> str:
    """The first `left` columns are flush left."""
    cells = padded((map(visible, row) for row in rows), [number < left for number in range(len(rows[0]))])
    return "\n".join("  ".join(row).rstrip() for row in cells)


def markdown_table(rows: Rows, left: int = 1) -> str:
    header, *body = ([markdown(cell) for cell in row] for row in rows)
    rule = ["---" if number < left else "---:" for number in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
