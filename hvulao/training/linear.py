"""Training the linear segmenter."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from hvulao.corpus.models import Sentence
from hvulao.errors import DataError
from hvulao.models.linear import LinearSegmenter
from hvulao.models.linear_symbols import SYMBOLS
from hvulao.models.linear_weights import LONGEST, SCALE, Weights
from hvulao.training.linear_features import SPACE_COLUMNS, examples_of, features_of

COST = 0.03
"""The SVM's C, chosen on the validation split."""


def train_linear(
    sentences: Sequence[Sentence], *, seed: int = 42, lexicon: Iterable[str] = ()
) -> LinearSegmenter:
    """Fit a linear SVM to the gaps that the rules leave open.

    `lexicon` adds words to those of the sentences. They are evidence, which the model learns to weigh.
    """
    if not sentences:
        raise DataError("found no sentences to train on; give a release with a segmented layer")
    examples = examples_of(sentences)
    features = features_of(examples, lexicon)
    labels = examples.cuts[examples.open_gaps]
    if labels.any() and not labels.all():
        svm = LinearSVC(C=COST, loss="hinge", tol=0.1, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(features.of_gaps, labels)
        fitted = svm.coef_[0]
        bias = svm.intercept_[0] + fitted[features.first_stint :].mean()
    else:
        fitted, bias = np.zeros(features.of_gaps.shape[1]), 1.0 if labels.any() else -1.0

    merged = features.of_cells @ fitted
    merged[LONGEST] += bias
    values = np.rint(merged * SCALE).astype(np.int16)
    cells = np.flatnonzero(values).astype(np.int32)
    at_space = np.rint(fitted[:SPACE_COLUMNS] * SCALE).astype(np.int16).reshape(-1, SYMBOLS)
    return LinearSegmenter(Weights(features.edges, cells, values[cells], at_space))
