"""The statistics laid out as tables, whatever format they are then written in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from hvulao.corpus.tagset import TAG_CLASSES
from hvulao.stats.counting import SplitStatistics, Statistics, tags_by_frequency
from hvulao.stats.measures import bin_name, share
from hvulao.stats.paper import SHARES, Comparison
from hvulao.stats.published import LayerSummaries

Splits = Mapping[str, SplitStatistics]
Columns = Mapping[str, Mapping[str, object]]

_SUMMARY = {
    "sentences": "Sentences",
    "tokens": "Tokens",
    "mean_sentence_length": "Tokens per sentence",
    "mean_token_length": "Characters per token",
    "types": "Word types",
}
_FIGURES = _SUMMARY | {
    "coverage": "Types seen in train",
    "commonest_bin": "Commonest length",
    "under_10": "Under 10 tokens",
    "10_to_29": "10-29 tokens",
    "30_to_39": "30-39 tokens",
    "40_or_more": "40 tokens or more",
}
_PERCENTILES = {0: "Shortest", 50: "Median", 100: "Longest"}


@dataclass(frozen=True)
class Number:
    """A cell that is not shown as a plain count or mean."""

    value: float
    shown: str


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    frame: pd.DataFrame
    """Its cells are text, counts, means, `Number`s, or None where a figure does not apply."""


def build_tables(statistics: Statistics) -> list[Table]:
    """Every table that has something to show, the paper's Table 3 first."""
    splits = statistics["splits"]
    counted = "as published" if statistics["counted"] == "as-published" else "after repair"
    tables = [
        _table("summary", f"The corpus {counted}", "Figure", _overview(splits)),
        *(_layers(name, layers) for name, layers in statistics.get("layers", {}).items()),
        *(_paper(name, counted, statistics.get("paper", [])) for name in splits),
        _table("lengths", "Sentences by length", "Tokens", _lengths(splits)),
        _table("percentiles", "Sentence length in tokens", "Percentile", _percentiles(splits)),
        _table("tags", "Tag frequencies", "Tag", _tags(splits)),
        _table("words", "Most frequent words", "Rank", _words(splits)),
        _table("vocabulary", "Rare and unseen words", "Figure", _vocabulary(splits)),
        _table("growth", "Word types among the first tokens", "Tokens", _growth(splits)),
        _table("duplicates", "Duplicates and overlap", "Sentences", _duplicates(splits)),
        _table("repairs", "Sentences that took each repair", "Repair", _repairs(splits)),
    ]
    return [table for table in tables if not table.frame.empty]


def show(cell: object) -> str:
    """A cell as people read it."""
    match cell:
        case Number():
            return cell.shown
        case int():
            return f"{cell:,}"
        case float():
            return f"{cell:,.2f}"
    return "" if cell is None else str(cell)


def _table(name: str, title: str, stub: str, columns: Columns) -> Table:
    # As objects, counts stay whole numbers beside means and gaps.
    frame = pd.DataFrame({key: pd.Series(cells, dtype=object) for key, cells in columns.items() if cells})
    rows = dict.fromkeys(row for cells in columns.values() for row in cells)
    frame = frame.reindex(list(rows)).rename_axis(stub)
    return Table(name, title, frame.where(frame.notna(), None))


def _percent(value: float) -> Number:
    return Number(value, f"{value:.1%}")


def _summary(summary: Mapping[str, Any]) -> dict[str, object]:
    return {label: summary[key] for key, label in _SUMMARY.items() if key in summary}


def _overview(splits: Splits) -> Columns:
    columns = {}
    for name, split in splits.items():
        column = columns[name] = _summary(split)
        if against := split["against_train"]:
            column[_FIGURES["coverage"]] = _percent(against["coverage"])
        column["Sentences with tags"] = split["tagged_sentences"]
        if "layer" in split:
            column["Words counted from"] = split["layer"]
    # Train lacks the coverage row, which still belongs with the rest of the paper's table.
    rows = max(map(list, columns.values()), key=len)
    return {name: {row: column.get(row) for row in rows} for name, column in columns.items()}


def _layers(split: str, layers: LayerSummaries) -> Table:
    columns: Columns = {layer: _summary(summary) for layer, summary in layers.items()}
    return _table(f"layers-{split}", f"The layers of {split} as published", "Figure", columns)


def _paper(split: str, counted: str, comparisons: list[Comparison]) -> Table:
    columns: dict[str, dict[str, object]] = {"Paper": {}, "Ours": {}, "Difference": {}}
    for row in comparisons:
        if row["split"] == split:
            figure, label = row["figure"], _FIGURES[row["figure"]]
            files = {f"{layer.capitalize()} file": value for layer, value in row["as_published"].items()}
            for column, value in {"Paper": row["paper"], "Ours": row["ours"], **files}.items():
                columns.setdefault(column, {})[label] = _paper_cell(figure, value)
            columns["Difference"][label] = _difference(figure, row["difference"])
    return _table(f"paper-{split}", f"The paper's {split} split, and ours {counted}", "Figure", columns)


def _paper_cell(figure: str, value: float) -> object:
    if figure == "commonest_bin":
        return bin_name(int(value))
    return _percent(value) if figure in SHARES else value


def _difference(figure: str, value: float) -> Number:
    size = f"{abs(value) * 100:.1f} pt" if figure in SHARES else show(abs(value))
    return Number(value, f"{'+' if value > 0 else '-'}{size}" if value else "0")


def _with_shares(counts: Mapping[str, Mapping[str, int]], rows: list[str]) -> Columns:
    columns: dict[str, Mapping[str, object]] = {}
    for name, count in counts.items():
        if total := sum(count.values()):
            columns[name] = {row: count.get(row, 0) for row in rows}
            columns[f"{name} share"] = {row: _percent(share(count.get(row, 0), total)) for row in rows}
    return columns


def _lengths(splits: Splits) -> Columns:
    bins = {name: split["length_bins"] for name, split in splits.items()}
    return _with_shares(bins, max(map(list, bins.values()), key=len))


def _percentiles(splits: Splits) -> Columns:
    return {
        name: {_PERCENTILES.get(p, f"{p}th"): length for p, length in split["length_percentiles"].items()}
        for name, split in splits.items()
    }


def _tags(splits: Splits) -> Columns:
    tags = tags_by_frequency(splits)
    # Another corpus's N or PRE need not mean what it means here.
    classes = {tag: TAG_CLASSES[tag] for tag in tags} if TAG_CLASSES.keys() >= set(tags) else {}
    return {"Class": classes, **_with_shares({name: split["tags"] for name, split in splits.items()}, tags)}


def _words(splits: Splits) -> Columns:
    columns: dict[str, Mapping[str, object]] = {}
    for name, split in splits.items():
        words = split["frequent_words"]
        columns[f"{name} word"] = {str(rank): word for rank, word in enumerate(words, 1)}
        columns[f"{name} count"] = {str(rank): count for rank, count in enumerate(words.values(), 1)}
    return columns


def _vocabulary(splits: Splits) -> Columns:
    columns: dict[str, dict[str, object]] = {}
    for name, split in splits.items():
        columns[name] = {
            "Types that occur once": split["hapaxes"],
            "Share of types that occur once": _percent(split["hapax_share"]),
        }
        if against := split["against_train"]:
            columns[name] |= {
                "Types not in train": against["unseen_types"],
                "Share of types not in train": _percent(against["unseen_type_share"]),
                "Tokens not in train": against["unseen_tokens"],
                "Share of tokens not in train": _percent(against["unseen_token_share"]),
            }
    return columns


def _growth(splits: Splits) -> Columns:
    most = max((split["tokens"] for split in splits.values()), default=0)
    steps = [n for power in range(2, 10) for digit in (1, 2, 5) if (n := digit * 10**power) <= most]
    return {
        name: {**{show(n): split["vocabulary_growth"].get(n) for n in steps}, "All": split["types"]}
        for name, split in splits.items()
    }


def _duplicates(splits: Splits) -> Columns:
    columns = {}
    for name, split in splits.items():
        columns[name] = {
            "Repeat an earlier one": split["duplicates"]["same_tokens"],
            "Repeat one, spaces aside": split["duplicates"]["same_text"],
        }
        if against := split["against_train"]:
            columns[name]["Are also in train"] = against["sentences_in_train"]
    return columns


def _repairs(splits: Splits) -> Columns:
    repairs = sorted({repair for split in splits.values() for repair in split.get("repairs", ())})
    return {
        name: {repair: split["repairs"].get(repair, 0) for repair in repairs}
        | {"Any repair": split["repaired_sentences"]}
        for name, split in splits.items()
        if "repairs" in split
    }
