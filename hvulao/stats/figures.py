"""The paper's histograms of sentence length, and figures of tags and vocabulary."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from hvulao.files.reading import Source
from hvulao.stats.counting import SplitStatistics, Statistics, tags_by_frequency
from hvulao.stats.measures import share
from hvulao.stats.plotting import COLOURS, FORMATS, figure

Splits = Mapping[str, SplitStatistics]

MOST_TAGS = 30
# matplotlib's own font piles a Lao tone mark on top of the vowel sign below it, and no other font is sure to
# be installed. So figures hold Latin text only.
_DRAWABLE = re.compile("[ -~\xa1-\u017f\u2010-\u2026]+")


def draw_figures(statistics: Statistics, folder: Path, inputs: Sequence[Source] = ()) -> dict[str, str]:
    """Save each figure in every one of `FORMATS`. Return their titles by file name, less the suffix."""
    splits = {
        _label(name, f"split {number}"): split
        for number, (name, split) in enumerate(statistics["splits"].items(), 1)
        if split["tokens"]
    }
    note = textwrap.fill(_label(statistics.get("note", ""), ""), 110, max_lines=3)
    titles = {}
    for name, title, draw in _figures(splits):
        targets = [folder / f"{name}.{kind}" for kind in FORMATS]
        with figure(targets, size=(6.3, 3.4), inputs=inputs) as axes:
            draw(axes)
            axes.set_title(title)
            if note:
                axes.figure.supxlabel(note, size=7, color="#555555")
        titles[name] = title
    return titles


def _label(text: str, otherwise: str) -> str:
    return text if _DRAWABLE.fullmatch(text) else otherwise


def _figures(splits: Splits) -> Iterator[tuple[str, str, Callable[[Axes], None]]]:
    if len(splits) > 1:
        yield "lengths", "Sentence length by split", partial(_lengths, splits)
    for number, (name, split) in enumerate(splits.items()):
        suffix = name if re.fullmatch(r"[a-z][a-z0-9_-]*", name) else number + 1
        title = f"Sentence length in {name} ({split['sentences']:,} sentences)"
        yield f"lengths-{suffix}", title, partial(_histogram, split, _colour(number))
    if any(split["tags"] for split in splits.values()):
        yield "tags", "Tag frequencies", partial(_tags, splits)
    if splits:
        yield "growth", "Vocabulary growth", partial(_growth, splits)


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def _name_bars(axes: Axes, names: Sequence[str]) -> None:
    crowded = len(names) * max(map(len, names)) > 60
    axes.set_xticks(range(len(names)), names, rotation=90 if crowded else 0, size=8)
    axes.margins(x=0.01)


def _name_bins(axes: Axes, bins: Mapping[str, int]) -> None:
    _name_bars(axes, [name.replace("-", "–") for name in bins])
    axes.set_xlabel("Tokens in the sentence")


def _histogram(split: SplitStatistics, colour: str, axes: Axes) -> None:
    bins = split["length_bins"]
    bars = axes.bar(range(len(bins)), list(bins.values()), width=0.9, color=colour)
    axes.bar_label(bars, fmt="{:,.0f}", size=7 if len(bins) < 15 else 6, padding=1)
    axes.yaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.margins(y=0.08)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set_ylabel("Sentences")
    _name_bins(axes, bins)


def _shares(axes: Axes, counts: Mapping[str, Mapping[str, int]], keys: Sequence[str]) -> None:
    """Bars side by side for each split that has counts. A split keeps its colour in every figure."""
    drawn = [(number, name) for number, name in enumerate(counts) if counts[name]]
    width = 0.84 / len(drawn)
    for slot, (number, name) in enumerate(drawn):
        total = sum(counts[name].values())
        places = [place - 0.42 + (slot + 0.5) * width for place in range(len(keys))]
        heights = [share(counts[name].get(key, 0), total) for key in keys]
        axes.bar(places, heights, width, color=_colour(number))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.legend(axes.containers, [name for _, name in drawn], loc="upper right")


def _lengths(splits: Splits, axes: Axes) -> None:
    bins = {name: split["length_bins"] for name, split in splits.items()}
    longest = max(bins.values(), key=len)
    _shares(axes, bins, list(longest))
    axes.set_ylabel("Share of the split's sentences")
    _name_bins(axes, longest)


def _tags(splits: Splits, axes: Axes) -> None:
    tags = tags_by_frequency(splits)
    shown = tags[:MOST_TAGS]
    _shares(axes, {name: split["tags"] for name, split in splits.items()}, shown)
    axes.set_ylabel("Share of the split's tagged tokens")
    axes.set_xlabel("Tag" if shown == tags else f"The {MOST_TAGS} most frequent of {len(tags):,} tags")
    _name_bars(axes, [_label(tag[:12], f"tag {rank}") for rank, tag in enumerate(shown, 1)])


def _growth(splits: Splits, axes: Axes) -> None:
    for number, split in enumerate(splits.values()):
        growth = split["vocabulary_growth"]
        axes.loglog(list(growth), list(growth.values()), ".-", markersize=3, color=_colour(number))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.0f}")
        axis.set_minor_formatter("")
    axes.grid(axis="x")
    axes.set(xlabel="Tokens read, in the file's order", ylabel="Word types")
    axes.legend(axes.lines, list(splits), loc="upper left")
