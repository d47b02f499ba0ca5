"""Folds for cross-validation."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from hvulao.lao.normalisation import content_key

if TYPE_CHECKING:
    from hvulao.corpus.models import Sentence

SEED = 42


def folds_of(sentences: "Sequence[Sentence]", count: int) -> "list[list[Sentence]]":
    """Deal shuffled sentences into folds. A sentence's repeats go with it, however they are segmented."""
    groups: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        groups.setdefault(content_key("".join(sentence.tokens)), []).append(sentence)
    distinct, order = list(groups.values()), np.random.default_rng(SEED).permutation(len(groups)).tolist()
    return [[sentence for i in order[fold::count] for sentence in distinct[i]] for fold in range(count)]


def cross_validation(
    sentences: "Sequence[Sentence]", count: int
) -> "Iterator[tuple[list[Sentence], list[Sentence]]]":
    """Each fold in turn, as (training, held out)."""
    folds = folds_of(sentences, count)
    for held_out in folds:
        yield [sentence for fold in folds if fold is not held_out for sentence in fold], held_out
