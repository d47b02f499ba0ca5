"""Accuracy, a score for each tag, and confusions."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from hvulao.errors import InputError
from hvulao.evaluation.matching import Match
from hvulao.evaluation.pairing import Sentences, bare
from hvulao.evaluation.resampling import Counts, score_with_interval
from hvulao.evaluation.results import Result, Score

Tags = Sequence[Sequence[str]]


def tags_of_words(sentences: Sentences, tags: Sentences, name: str) -> Tags:
    """`tags` less those of blank tokens, which are not scored."""
    try:
        kept = [
            [tag for token, tag in zip(tokens, row, strict=True) if bare(token)]
            for tokens, row in zip(sentences, tags, strict=True)
        ]
    except (ValueError, TypeError):
        raise InputError(f"the tags of {name} do not fit its tokens; give one tag for each token") from None
    if wrong := [tag for row in kept for tag in row if not isinstance(tag, str)]:
        raise InputError(
            f"the tags of {name} hold {wrong[0]!r:.40}; give their names, as a ClassLabel's `int2str` does"
        )
    return kept


def _pairs(matches: Sequence[Match], gold: Tags, predicted: Tags) -> Iterator[list[tuple[str, str]]]:
    for m, left, right in zip(matches, gold, predicted, strict=True):
        yield [(left[g], right[p]) for g, p in m.words]


def tag_counts(matches: Sequence[Match], gold: Tags, predicted: Tags) -> Counts:
    """Counts whose F1 is the accuracy: the share of gold words that are found, and rightly tagged."""
    correct = [sum(a == b for a, b in pairs) for pairs in _pairs(matches, gold, predicted)]
    return np.array([(right, len(row), len(row)) for right, row in zip(correct, gold, strict=True)])


def tag_scores(matches: Sequence[Match], gold: Tags, predicted: Tags) -> Result:
    pairs = Counter(pair for row in _pairs(matches, gold, predicted) for pair in row)
    in_gold, in_predicted = (Counter(tag for row in side for tag in row) for side in (gold, predicted))
    accuracy = score_with_interval(tag_counts(matches, gold, predicted))
    return Result(
        tag_accuracy=accuracy.recall,
        tag_interval=accuracy.interval,
        tags={
            tag: Score.of(pairs[tag, tag], in_gold[tag], in_predicted[tag])
            for tag in sorted(in_gold | in_predicted, key=lambda tag: (-in_gold[tag], tag))
        },
        confusions=[Result(gold=a, predicted=b, count=n) for (a, b), n in pairs.most_common() if a != b],
    )
