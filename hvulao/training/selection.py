"""Which sentences a run trains on, validates on and is scored on."""

import logging
from collections.abc import Sequence

import numpy as np

from hvulao.corpus.loading import Corpus
from hvulao.corpus.models import Sentence
from hvulao.corpus.splits import SEED, validation_split, without
from hvulao.errors import DataError, InputError
from hvulao.training.recipes import Recipe
from hvulao.training.settings import Data

logger = logging.getLogger(__name__)

HELD_OUT = "held-out"
"""What a run is scored on when there is no test split: its own validation sentences."""


class Pool:
    """The sentences of a corpus that a recipe can use."""

    def __init__(self, corpus: Corpus, recipe: Recipe) -> None:
        self._recipe = recipe
        self._test_name = next(
            (name for name in ("test", "dev", "validation") if name in corpus.splits), None
        )
        name, *others = corpus.splits
        self.train = self._usable(corpus, "train" if others or self._test_name else name)
        self._test = self._usable(corpus, self._test_name) if self._test_name else []
        if not self.train:
            raise DataError(
                "no training sentence has usable tags; add the tagged layer, name a file with --tagged, "
                "or give its tags with --tagset"
            )

    def _usable(self, corpus: Corpus, name: str) -> Sequence[Sentence]:
        sentences = corpus.split(name)
        usable = [sentence for sentence in sentences if sentence.pos_tags or not self._recipe.tags]
        if usable and (lacking := len(sentences) - len(usable)):
            logger.warning(
                "%s: left out %d of %d sentences, which lack usable tags", name, lacking, len(sentences)
            )
        return usable

    def select(self, size: int) -> Data:
        """`size` sentences before the validation split. A smaller choice is always part of a larger one."""
        if size > len(self.train):
            raise InputError(f"cannot train on {size:,} sentences of {len(self.train):,}; lower --train-size")
        order = np.random.default_rng(SEED).permutation(len(self.train))
        chosen = [self.train[i] for i in np.sort(order[:size])]
        if not self._recipe.paper_split:
            chosen = without(chosen, self._test)
        training, validation = validation_split(chosen, disjoint=not self._recipe.paper_split)
        if not training or not validation:
            raise DataError(
                f"{size:,} sentence(s) leave none to train on or none to validate on; "
                "give more, different from each other and from the test sentences"
            )
        if self._test and self._test_name:
            return Data(training, validation, self._test, self._test_name)
        return Data(training, validation, validation, HELD_OUT)
