"""Intervals and the paired test, from each sentence's counts of (correct, gold, predicted)."""

import numpy as np
from numpy.typing import NDArray

from hvulao.evaluation.results import Difference, Score

Counts = NDArray[np.int64]

RESAMPLES = 1000
SEED = 42


def _f1(totals: Counts) -> NDArray[np.float64]:
    size = totals[..., 1] + totals[..., 2]
    return np.where(size > 0, 2 * totals[..., 0] / np.maximum(size, 1), 1.0)


def _bootstrap_totals(counts: Counts) -> Counts:
    # Sentences with equal counts are drawn together, so a large corpus costs little more than a small one.
    rows, repeats = np.unique(counts, axis=0, return_counts=True)
    generator, shares = np.random.default_rng(SEED), repeats / len(counts)
    return np.array([generator.multinomial(len(counts), shares) @ rows for _ in range(RESAMPLES)])


def _middle_95(values: NDArray[np.float64]) -> list[float]:
    return [float(bound) for bound in np.percentile(values, [2.5, 97.5])]


def score_with_interval(counts: Counts) -> Score:
    """The corpus's score, with a percentile bootstrap over sentences."""
    return Score(Score.of(*counts.sum(axis=0).tolist()), interval=_middle_95(_f1(_bootstrap_totals(counts))))


def paired_difference(first: Counts, second: Counts) -> Difference:
    """F1 of `first` less F1 of `second`: a paired bootstrap interval, and a two-sided randomisation test."""
    totals = _bootstrap_totals(np.hstack([first, second]))
    first_total, second_total = first.sum(axis=0), second.sum(axis=0)
    observed = float(_f1(first_total) - _f1(second_total))
    gaps, repeats = np.unique(first - second, axis=0, return_counts=True)
    swapped = np.random.default_rng(SEED).binomial(repeats, 0.5, (RESAMPLES, len(repeats))) @ gaps
    by_chance = _f1(first_total - swapped) - _f1(second_total + swapped)
    return Difference(
        difference=observed,
        interval=_middle_95(_f1(totals[:, :3]) - _f1(totals[:, 3:])),
        p_value=(int((np.abs(by_chance) >= abs(observed) - 1e-12).sum()) + 1) / (RESAMPLES + 1),
    )
