"""The validation split, and keeping test sentences out of training."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from hvulao.corpus.models import Sentence
from hvulao.lao.normalisation import content_key

VALIDATION_SHARE = 0.15
SEED = 42

Row = TypeVar("Row", bound=Sentence | Mapping[str, Any])


def _key(row: Sentence | Mapping[str, Any]) -> str:
    return content_key("".join(row.tokens if isinstance(row, Sentence) else row["tokens"]))


def validation_split(train: Sequence[Row], *, disjoint: bool = False) -> tuple[Any, Any]:
    """Divide `train` into (training, validation) as the paper does: 15% held out, seed 42.

    The paper's split has repeated sentences on both sides. With `disjoint`, their held-out copies go to
    training instead. A `datasets.Dataset` gives two datasets, and any other sequence two lists.
    """
    # The authors call datasets' train_test_split, which holds out the start of this permutation.
    order = np.random.default_rng(SEED).permutation(len(train)).tolist()
    size = math.ceil(VALIDATION_SHARE * len(train))
    validation, training = order[:size], order[size:]
    if disjoint:
        keys = [_key(row) for row in train]
        seen = {keys[i] for i in training}
        training += [i for i in validation if keys[i] in seen]
        validation = [i for i in validation if keys[i] not in seen]
    if select := getattr(train, "select", None):
        return select(training), select(validation)
    return [train[i] for i in training], [train[i] for i in validation]


def without(sentences: Iterable[Row], held_out: Iterable[Row]) -> list[Row]:
    """`sentences` less those that are in `held_out`, however they are segmented."""
    keys = set(map(_key, held_out))
    return [sentence for sentence in sentences if _key(sentence) not in keys]
