"""Which sentences a run trains on, validates on and is scored on."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hvulao.corpus.layers import layer_of
from hvulao.corpus.loading import Corpus
from hvulao.corpus.models import Sentence
from hvulao.corpus.release import Release, release_of_layers
from hvulao.corpus.splits import SEED, validation_split, without
from hvulao.errors import DataError, InputError
from hvulao.training.recipes import Recipe
from hvulao.training.settings import Data

logger = logging.getLogger(__name__)

GIVEN = "given"
"""The split that `--test` adds."""
HELD_OUT = "held-out"
"""What a run is scored on when there is no test split: its own validation sentences."""


def with_test(release: Release, test: Path | None, recipe: Recipe) -> Release:
    """`release` as a run sees it, with the file `test` as one more split."""
    splits = dict(release.splits)
    if release.root is None:
        # Files named one by one are for training, whatever they are called.
        [split] = splits.values()
        splits = {"train": replace(split, name="train")}
    if test:
        layer: str = "tagged" if recipe.tags else layer_of(test)
        [split] = release_of_layers(**{layer: test}).splits.values()
        splits[GIVEN] = replace(split, name=GIVEN)
    return Release(splits, None if test else release.root)


class Pool:
    """The sentences of a corpus that a recipe can use."""

    def __init__(self, corpus: Corpus, recipe: Recipe) -> None:
        self._recipe = recipe
        tests = [name for name in (GIVEN, "test", "dev", "validation") if name in corpus.splits]
        others = [name for name in corpus.splits if name not in tests]
        self.train = self._usable(corpus, others[0] if len(others) == 1 else "train")
        self._unseen = [sentence for name in tests for sentence in corpus.split(name)]
        self._test = self._usable(corpus, tests[0]) if tests else []
        self.test_name = tests[0] if self._test else HELD_OUT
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
            chosen = without(chosen, self._unseen)
        if self._test and not self._recipe.fine_tuning and chosen:
            # A linear model has no epoch to choose, so nothing need be held out.
            return Data(chosen, [], self._test, self.test_name)
        training, validation = validation_split(chosen, disjoint=not self._recipe.paper_split)
        if not training or not validation:
            raise DataError(
                f"{size:,} sentence(s) leave none to train on or none to validate on; "
                "give more, different from each other and from the test sentences"
            )
        return Data(training, validation, self._test or validation, self.test_name)
