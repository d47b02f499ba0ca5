"""The style of every figure in the package, and how one is saved."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from hvulao.errors import InputError
from hvulao.files.reading import Source
from hvulao.files.writing import atomic_file

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000")
"""Okabe and Ito's palette, which readers with any common colour blindness can tell apart."""

_STYLE = {
    # DejaVu Sans comes with matplotlib and has Lao letters, so no figure depends on the machine's fonts.
    "font.family": "DejaVu Sans",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 200,
    # A `$` in a user's label is a dollar sign.
    "text.parse_math": False,
    # Publishers refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.hashsalt": "hvulao",
}
# Without dates, the same data gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
FORMATS = tuple(_METADATA)


@contextmanager
def figure(
    targets: Iterable[Path], *, size: tuple[float, float] = (5.5, 3.2), inputs: Iterable[Source | None] = ()
) -> Iterator[Axes]:
    """Yield axes to draw on, then save the figure to each of `targets` in the format that its suffix names.

    `size` is in inches. Neither pyplot's state nor the user's matplotlib settings are read or changed.
    """
    formats = {target: target.suffix.lower().removeprefix(".") for target in targets}
    for target, kind in formats.items():
        if kind not in FORMATS:
            raise InputError(f"{target}: not the name of a figure; end it in .png, .svg or .pdf")
    inputs = list(inputs)
    with matplotlib.style.context(["default", _STYLE]):
        drawing = Figure(figsize=size)
        yield drawing.add_subplot()
        for target, kind in formats.items():
            with atomic_file(target, inputs) as stream:
                drawing.savefig(stream, format=kind, metadata=_METADATA[kind])
