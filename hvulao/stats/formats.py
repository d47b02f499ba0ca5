"""Writing the tables for a terminal, a Markdown page, a LaTeX document or a spreadsheet."""

import re
from collections.abc import Callable, Iterator

from rich.cells import cell_len

from hvulao.files import escaping
from hvulao.files.padding import padded
from hvulao.stats.tables import Number, Table, show

_LATEX_HEAD = r"""% Needs \usepackage{booktabs}.
% pdfLaTeX cannot set Lao, so a table with text outside ASCII is set only where \lao is defined.
% For that, use LuaLaTeX and put this in the preamble:
%   \usepackage{fontspec}
%   \newfontfamily\laofont{Noto Sans Lao}[Script=Lao, Renderer=HarfBuzz]
%   \newcommand{\lao}[1]{{\laofont #1}}"""
_LAO_RUN = re.compile("[\u0e80-\u0eff]+")


def _grid(table: Table, escape: Callable[[str], str]) -> tuple[list[tuple[str, ...]], list[bool]]:
    """The header and the rows, escaped and padded, and whether each column is set flush left."""
    frame = table.frame
    left = [True, *(all(isinstance(c, str | None) for c in cells) for _, cells in frame.items())]
    rows = [(frame.index.name, *frame.columns), *frame.itertuples(name=None)]
    return padded(([escape(show(cell)) for cell in row] for row in rows), left), left


def _text_table(table: Table) -> str:
    (header, *rows), _ = _grid(table, escaping.visible)
    rule = ["─" * cell_len(cell) for cell in header]
    return "\n".join(
        [escaping.visible(table.title), *("  ".join(row).rstrip() for row in (header, rule, *rows))]
    )


def _markdown_table(table: Table) -> str:
    (header, *rows), left = _grid(table, escaping.markdown)
    dashes = ["-" * max(cell_len(cell) - 1, 2) for cell in header]
    rule = [f":{line}" if flush_left else f"{line}:" for line, flush_left in zip(dashes, left, strict=True)]
    return "\n".join(
        [
            f"## {escaping.markdown(table.title)}",
            "",
            *(f"| {' | '.join(row)} |" for row in (header, rule, *rows)),
        ]
    )


def _latex_text(text: str) -> str:
    if re.fullmatch(r"-\d[\d,.]*( pt)?", text):
        return f"$-${text[1:]}"
    # Two hyphens would fuse into a dash, which is what a range of numbers wants.
    text = escaping.latex(text).replace("--", "-{}-{}")
    return _LAO_RUN.sub(r"\\lao{\g<0>}", re.sub(r"^(\d+)-(\d+( tokens)?)$", r"\1--\2", text))


def _only_with_lao(source: str, otherwise: str) -> str:
    if source.isascii():
        return source
    return f"\\ifdefined\\lao\n{source}\n\\else\\PackageWarning{{hvulao}}{{{otherwise}}}\\fi"


def _latex_table(table: Table) -> str:
    rows, left = _grid(table, _latex_text)
    header, *body = (f"    {' & '.join(row)} \\\\" for row in rows)
    label = re.sub("[^a-z0-9]", "-", table.name)
    lines = [
        r"\begin{table}[htbp]",
        r"  \centering\small\setlength{\tabcolsep}{5pt}",
        rf"  \caption{{{_latex_text(table.title)}}}\label{{tab:hvulao-{label}}}\smallskip",
        rf"  \begin{{tabular}}{{{''.join('l' if flush_left else 'r' for flush_left in left)}}}",
        r"    \toprule",
        header,
        r"    \midrule",
        *body,
        r"    \bottomrule",
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return _only_with_lao("\n".join(lines), rf"Table {label} is left out: define \string\lao")


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def as_text(tables: list[Table], note: str) -> str:
    return _paragraphs(escaping.visible(note), *map(_text_table, tables))


def as_markdown(tables: list[Table], note: str) -> str:
    return _paragraphs(escaping.markdown(note), *map(_markdown_table, tables))


def as_latex(tables: list[Table], note: str) -> str:
    """Floats to `\\input` or to copy from, not a whole document."""
    note = _only_with_lao(_latex_text(note), r"The note is left out: define \string\lao")
    return _paragraphs(_LATEX_HEAD, note, *map(_latex_table, tables))


def as_csv(tables: list[Table], note: str) -> str:
    """One unrounded figure on each line, so that tables of different shapes make one sound file."""
    header = [("table", "row", "column", "value"), *([("note", "", "", note)] if note else [])]
    return escaping.delimited([*header, *(cell for table in tables for cell in _cells(table))], ",")


def _cells(table: Table) -> Iterator[tuple[object, ...]]:
    for row, *cells in table.frame.itertuples(name=None):
        for column, cell in zip(table.frame.columns, cells, strict=True):
            if cell is not None:
                yield table.name, row, column, cell.value if isinstance(cell, Number) else cell


WRITERS = {"text": as_text, "markdown": as_markdown, "latex": as_latex, "csv": as_csv}
