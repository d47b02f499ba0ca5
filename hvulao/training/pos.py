"""Training the part-of-speech tagger."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hvulao.errors import DataError
from hvulao.models.compiling import compiled
from hvulao.models.pos import Matrix, PosTagger, potentials, sweep
from hvulao.models.pos_features import FeatureIndex, Features, Lexicon, word_key
from hvulao.training.folds import folds_of

if TYPE_CHECKING:
    from hvulao.corpus.models import Sentence

MAX_TAGS = 256

# Chosen on a fifth of Yunshan's train set.
EPOCHS = 12
LEARNING_RATE = 0.2
L2 = 2.0
LEXICON_FOLDS = 20
FREQUENT_TAG_SHARE = 0.15
NEGLIGIBLE_WEIGHT = 0.04


def train_pos(sentences: "Iterable[Sentence]", *, seed: int = 42) -> PosTagger:
    """Learn from those of `sentences` that have tags. The tagset is whatever they use."""
    tagged = [sentence for sentence in sentences if sentence.pos_tags]
    tagset = sorted({tag for sentence in tagged for tag in sentence.pos_tags or ()})
    if not tagset:
        raise DataError("no training sentence has tags; give tagged JSON, CoNLL-U or two columns as --tagged")
    if len(tagset) > MAX_TAGS:
        raise DataError(
            f"found {len(tagset):,} different tags, more than the limit of {MAX_TAGS}; "
            "check that each word comes before its tag"
        )
    # A word's lexicon entry comes from the other folds, or the model would never meet an unknown word.
    folds = folds_of(tagged, LEXICON_FOLDS)
    counts = [_count(fold) for fold in folds]
    total = sum(counts, Counter())
    known, rows = _numbered(
        [
            Features(_lexicon(total - own)).of([sentence.tokens for sentence in fold])[0]
            for fold, own in zip(folds, counts, strict=True)
        ]
    )
    numbers = {tag: number for number, tag in enumerate(tagset)}
    gold = [[numbers[tag] for tag in sentence.pos_tags or ()] for fold in folds for sentence in fold]
    weights, transitions = _fit(rows, gold, len(tagset), seed)
    kept = np.abs(weights).max(axis=1) > NEGLIGIBLE_WEIGHT
    # Rounded as they are saved, so that a tagger and its saved copy agree.
    weights = np.pad(weights[kept], ((1, 0), (0, 0))).astype(np.float16).astype(np.float32)
    return PosTagger(tagset, _lexicon(total), known[kept[1:]], weights, transitions)


def _numbered(parts: list[NDArray[np.uint64]]) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """As `np.unique` with its inverse, but counting from 1, and in a fraction of the memory."""
    index = FeatureIndex(np.unique(np.concatenate(list(map(np.unique, parts)))))
    return index.known, np.concatenate(list(map(index.rows, parts)))


def _count(sentences: "Sequence[Sentence]") -> Counter[tuple[str, str]]:
    return Counter(
        (word_key(word), tag) for s in sentences for word, tag in zip(s.tokens, s.pos_tags or (), strict=True)
    )


def _lexicon(counts: Counter[tuple[str, str]]) -> Lexicon:
    by_word = defaultdict(list)
    for (word, tag), count in counts.most_common():
        by_word[word].append((tag, count))
    lexicon = {}
    for word, tags in by_word.items():
        least = min(FREQUENT_TAG_SHARE * sum(count for _, count in tags), tags[0][1])
        lexicon[word] = [tag for tag, count in tags if count >= least]
    return lexicon


def _fit(rows: NDArray[np.int32], gold: list[list[int]], tags: int, seed: int) -> tuple[Matrix, Matrix]:
    """AdaGrad on the log-likelihood. The weights shrink after each epoch, and later epochs are averaged."""
    labels, edges = np.concatenate(gold), np.cumsum([0, *map(len, gold)], dtype=np.int64)
    weights, transitions = np.zeros((rows.max() + 1, tags), np.float32), np.zeros((tags, tags), np.float32)
    squares, transition_squares = np.ones(len(weights), np.float32), np.ones_like(transitions)
    mean, transition_mean = np.zeros_like(weights), np.zeros_like(transitions)
    generator, averaged = np.random.default_rng(seed), EPOCHS // 2
    for epoch in range(EPOCHS):
        order = generator.permutation(len(gold))
        _epoch(rows, labels, edges, order, weights, squares, transitions, transition_squares)
        weights /= (1 + L2 * LEARNING_RATE / np.sqrt(squares))[:, None]
        if epoch >= EPOCHS - averaged:
            mean += weights
            transition_mean += transitions
    mean /= averaged
    transition_mean /= averaged
    return mean, transition_mean


@compiled
def _epoch(
    rows: NDArray[np.int32],
    labels: NDArray[np.int64],
    edges: NDArray[np.int64],
    order: NDArray[np.int64],
    weights: Matrix,
    squares: Matrix,
    transitions: Matrix,
    transition_squares: Matrix,
) -> None:
    tags = len(transitions)
    error = np.empty(tags, np.float32)
    for sentence in order:
        start, end = edges[sentence], edges[sentence + 1]
        factors, own = np.exp(transitions), potentials(rows[start:end], weights)
        left, right = sweep(own, factors, False), sweep(own, factors.T.copy(), True)
        pair_error = np.zeros((tags, tags), np.float32)
        for i in range(end - start):
            total, before, size = np.float32(0), np.float32(0), np.float32(0)
            for tag in range(tags):
                total += left[i, tag] * own[i, tag] * right[i, tag]
            if i:
                for tag in range(tags):
                    before += left[i - 1, tag] * own[i - 1, tag]
                for tag in range(tags):
                    share = left[i - 1, tag] * own[i - 1, tag] / (before * total)
                    for after in range(tags):
                        pair_error[tag, after] += (
                            share * factors[tag, after] * own[i, after] * right[i, after]
                        )
                pair_error[labels[start + i - 1], labels[start + i]] -= 1
            for tag in range(tags):
                error[tag] = left[i, tag] * own[i, tag] * right[i, tag] / total - (tag == labels[start + i])
                size += error[tag] ** 2
            for row in rows[start + i]:
                squares[row] += size
                rate = np.float32(LEARNING_RATE) / np.sqrt(squares[row])
                for tag in range(tags):
                    weights[row, tag] -= rate * error[tag]
        for tag in range(tags):
            for after in range(tags):
                transition_squares[tag, after] += pair_error[tag, after] ** 2
                rate = np.float32(LEARNING_RATE / 2) / np.sqrt(transition_squares[tag, after])
                transitions[tag, after] -= rate * pair_error[tag, after]
