"""The statistics in one format, or as a folder with every format and figure."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from hvulao.files import escaping
from hvulao.files.reading import Source
from hvulao.files.records import recorded_folder
from hvulao.files.writing import write_text
from hvulao.stats.counting import Statistics

_FILES = {"json": "statistics.json", "latex": "tables.tex", "csv": "tables.csv"}
# json.dumps leaves these as they are. Terminals obey them.
_RAW_IN_JSON = re.compile(r"[\x7f-\x9f]")


def render(statistics: Statistics, output_format: str) -> str:
    """`text`, `json`, `markdown`, `latex` or `csv`."""
    if output_format == "json":
        text = json.dumps(statistics, ensure_ascii=False, indent=2)
        return _RAW_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
    from hvulao.stats.formats import WRITERS
    from hvulao.stats.tables import build_tables

    return WRITERS[output_format](build_tables(statistics), statistics.get("note", ""))


def write_folder(statistics: Statistics, target: Path, inputs: Sequence[Source] = ()) -> None:
    """Write `README.md`, the other formats and `figures/`, in place of an untouched earlier such folder."""
    from hvulao.stats.figures import draw_figures

    with recorded_folder(target, "stats", inputs) as folder:
        for output_format, name in _FILES.items():
            write_text(folder / name, render(statistics, output_format))
        titles = draw_figures(statistics, folder / "figures")
        links = ", ".join(f"[{name}]({name})" for name in _FILES.values())
        page = [
            "<!-- Written by `hvulao stats --output`. -->",
            "# Corpus statistics",
            f"The tables are also in {links}, and each figure is in [figures](figures) as PNG, SVG and PDF.",
            render(statistics, "markdown").rstrip(),
            "## Figures",
            *(f"![{escaping.markdown(title)}](figures/{name}.png)" for name, title in titles.items()),
        ]
        write_text(folder / "README.md", "\n\n".join(page) + "\n")
