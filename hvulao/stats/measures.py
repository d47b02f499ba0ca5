"""What is measured on one split, and between a split and train. Each takes lists of words."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypedDict

from hvulao.lao.normalisation import content_key

Sentences = Sequence[Sequence[str]]

BIN_WIDTH = 5
LAST_BIN = 100
"""Longer sentences share one open bin, so that an unsplit document cannot stretch the histogram."""
PERCENTILES = (0, 5, 25, 50, 75, 95, 99, 100)


class Duplicates(TypedDict):
    """Sentences that repeat an earlier one of their split."""

    same_tokens: int
    same_text: int
    """Spaces aside, as for the dataset's `duplicate` flag."""


class AgainstTrain(TypedDict):
    coverage: float
    """The share of the split's types that train has."""
    unseen_types: int
    unseen_type_share: float
    unseen_tokens: int
    unseen_token_share: float
    sentences_in_train: int
    """Spaces and equivalent spellings aside, as for the dataset's `in-both-splits` flag."""


def share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def frequencies(sentences: Iterable[Iterable[str]]) -> dict[str, int]:
    """How often each word or tag occurs, the most frequent first."""
    return dict(Counter(chain.from_iterable(sentences)).most_common())


def bin_name(start: int) -> str:
    return f"{start}+" if start == LAST_BIN else f"{start}-{start + BIN_WIDTH - 1}"


def length_bins(lengths: Iterable[int]) -> dict[str, int]:
    """Sentences in the paper's bins (`0-4`, `5-9`, ...), up to the last that holds any."""
    counts = Counter(min(length - length % BIN_WIDTH, LAST_BIN) for length in lengths)
    return {bin_name(start): counts[start] for start in range(0, max(counts, default=-1) + 1, BIN_WIDTH)}


def length_percentiles(lengths: Iterable[int]) -> dict[int, int]:
    """By nearest rank, so that each is the length of a real sentence."""
    ordered = sorted(lengths)
    return {p: ordered[max(math.ceil(p * len(ordered) / 100), 1) - 1] for p in PERCENTILES if ordered}


def vocabulary_growth(sentences: Sentences) -> dict[int, int]:
    """Types among the first 10, 20, ... 100, 200, ... tokens in the file's order, and among all of them."""
    tokens = list(chain.from_iterable(sentences))
    # Read backwards, each word is left with its first position.
    firsts = sorted(dict(zip(reversed(tokens), reversed(range(len(tokens))), strict=True)).values())
    steps = (digit * 10**power for power in range(1, len(str(len(tokens)))) for digit in range(1, 10))
    return {n: bisect_left(firsts, n) for n in [*steps, len(tokens)] if 0 < n <= len(tokens)}


def _keys(sentences: Sentences) -> list[str]:
    return [content_key("".join(words)) for words in sentences if words]


def duplicates(sentences: Sentences) -> Duplicates:
    filled = list(filter(None, sentences))
    return {
        "same_tokens": len(filled) - len(set(map(tuple, filled))),
        "same_text": len(filled) - len(set(map("".join, filled))),
    }


def against_train(sentences: Sentences, train: Sentences) -> AgainstTrain:
    known, train_keys = set(chain.from_iterable(train)), set(_keys(train))
    words = frequencies(sentences)
    unseen = [count for word, count in words.items() if word not in known]
    return {
        "coverage": share(len(words) - len(unseen), len(words)),
        "unseen_types": len(unseen),
        "unseen_type_share": share(len(unseen), len(words)),
        "unseen_tokens": sum(unseen),
        "unseen_token_share": share(sum(unseen), sum(words.values())),
        "sentences_in_train": sum(key in train_keys for key in _keys(sentences)),
    }
