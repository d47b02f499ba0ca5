"""The figures that the corpus paper prints, and how far a release's are from them.

Nguyen-Tien, Palongve, Nguyen-Quy and Le-Trung, Informatica 49 (2025) 379-394: Table 3, Figures 2 and 3.
"""

import math
from collections.abc import Mapping
from typing import TypedDict

from hvulao.errors import InputError
from hvulao.stats import measures
from hvulao.stats.measures import Sentences
from hvulao.stats.published import WORDED_LAYERS, PublishedSplit
from hvulao.stats.summary import summarise_tokens

PAPER: dict[str, dict[str, float]] = {
    "train": {
        "sentences": 10_000,
        "tokens": 193_714,
        "mean_sentence_length": 19.37,
        "mean_token_length": 4.32,
        "types": 13_339,
        "commonest_bin": 10,
    },
    "test": {
        "sentences": 1_000,
        "tokens": 15_730,
        "mean_sentence_length": 15.73,
        "mean_token_length": 4.26,
        "types": 2_901,
        "coverage": 0.801,
        "commonest_bin": 10,
        "under_10": 0.173,
        "10_to_29": 0.776,
        "30_to_39": 0.043,
        "40_or_more": 0.005,
    },
}
_BANDS = {"under_10": (0, 10), "10_to_29": (10, 30), "30_to_39": (30, 40), "40_or_more": (40, math.inf)}
SHARES = ("coverage", *_BANDS)


class Comparison(TypedDict):
    split: str
    figure: str
    paper: float
    ours: float
    difference: float
    """Ours less the paper's, at the precision that the paper prints."""
    as_published: dict[str, float]
    """The same figure from each layer as it stands."""


def compare(words: Mapping[str, Sentences], published: Mapping[str, PublishedSplit]) -> list[Comparison]:
    """Set each of the paper's figures that `words` can give beside it."""
    if not PAPER.keys() & words.keys():
        raise InputError(
            f"the paper has figures for train and test, not for {', '.join(words)}; "
            "put the files in a folder named train or test, or leave out --compare-paper"
        )
    comparisons: list[Comparison] = []
    for name in filter(words.__contains__, PAPER):
        ours = _figures(words[name], words.get("train"))
        train = published["train"].words if "train" in published else {}
        layers = {
            layer: _figures(published[name].words[layer], train.get(layer))
            for layer in WORDED_LAYERS
            if layer in published[name].words
        }
        comparisons += (
            {
                "split": name,
                "figure": figure,
                "paper": printed,
                "ours": ours[figure],
                "difference": _difference(figure, ours[figure], printed),
                "as_published": {layer: found[figure] for layer, found in layers.items() if figure in found},
            }
            for figure, printed in PAPER[name].items()
            if figure in ours
        )
    return comparisons


def _difference(figure: str, ours: float, printed: float) -> float:
    digits = 3 if figure in SHARES else 2
    return round(round(ours, digits) - printed, digits)


def _figures(sentences: Sentences, train: Sentences | None) -> dict[str, float]:
    lengths = list(map(len, sentences))
    bins = list(measures.length_bins(lengths).values()) or [0]
    figures: dict[str, float] = {**summarise_tokens(sentences)}  # type: ignore[dict-item]
    figures["commonest_bin"] = bins.index(max(bins)) * measures.BIN_WIDTH
    for band, (start, end) in _BANDS.items():
        figures[band] = measures.share(sum(start <= length < end for length in lengths), len(lengths))
    if train is not None and train is not sentences:
        figures["coverage"] = measures.against_train(sentences, train)["coverage"]
    return figures
