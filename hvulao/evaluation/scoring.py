"""`evaluate` and `compare`: counts for each sentence, summed over the corpus."""

import hashlib
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from hvulao.evaluation.matching import Match
from hvulao.evaluation.mistakes import segmentation_errors
from hvulao.evaluation.pairing import Sentences, bare_sentences, pair
from hvulao.evaluation.phenomena import Phenomena
from hvulao.evaluation.protocols import protocol_named
from hvulao.evaluation.resampling import RESAMPLES, SEED, Counts, paired_difference, score_with_interval
from hvulao.evaluation.results import Difference, Evaluation, Score
from hvulao.evaluation.tags import Tags, tag_counts, tag_scores, tags_of_words
from hvulao.files.collector import collector_paused
from hvulao.version import VERSION


def _overlap(gold: Iterable[str], predicted: Iterable[str]) -> tuple[int, int, int]:
    left, right = set(gold), set(predicted)
    return len(left & right), len(left), len(right)


# Each gives one sentence's (correct, gold, predicted).
METRICS: dict[str, Callable[[Match], tuple[int, int, int]]] = {
    "word": lambda m: (len(m.words), len(m.gold), len(m.predicted)),
    "boundary": lambda m: (len(m.boundaries), max(len(m.gold) - 1, 0), max(len(m.predicted) - 1, 0)),
    "word_set": lambda m: _overlap(m.gold, m.predicted),
}


def counts(matches: Sequence[Match], metric: str) -> Counts:
    return np.array(list(map(METRICS[metric], matches)), dtype=np.int64)


def signature(matches: Sequence[Match], protocol: str, metric: str, gold_tags: Sentences = ()) -> str:
    """Two scores are comparable when their signatures are equal."""
    lines = [*(" ".join(m.gold) for m in matches), *map(" ".join, gold_tags)]
    digest = hashlib.sha256("\n".join(lines).encode(errors="surrogatepass")).hexdigest()
    return (
        f"data:{digest[:12]}|sentences:{len(matches)}|protocol:{protocol}|score:{metric}"
        f"|resamples:{RESAMPLES}|seed:{SEED}|hvulao:{VERSION}"
    )


@collector_paused()
def evaluate(
    gold: Sentences,
    predicted: Sentences,
    *,
    protocol: str = "strict",
    train: Sentences | None = None,
    gold_tags: Sentences | None = None,
    predicted_tags: Sentences | None = None,
) -> Evaluation:
    """Score `predicted` against `gold`, each a list of token lists.

    The result has the shape of `hvulao evaluate --format json`, and `result.word.f1` is
    `result["word"]["f1"]`. `protocol` says how the predictions were made, and goes into the signature.
    The sentences in `train` say which words are unseen. Tags, one for each token, add the scores for tagging.
    """
    metric = protocol_named(protocol).metric
    matches, tags = _paired(list(gold), predicted, gold_tags, predicted_tags)
    scores = {name: score_with_interval(counts(matches, name)) for name in METRICS}
    types = _overlap((w for m in matches for w in m.gold), (w for m in matches for w in m.predicted))
    seen = None if train is None else bare_sentences(train, "the training data")
    return Evaluation(
        scores,
        type=Score.of(*types),
        **(tag_scores(matches, *tags) if tags else {}),
        sentences=len(matches),
        differing_sentences=sum(m.characters_differ for m in matches),
        errors=segmentation_errors(matches, scores["boundary"]),
        phenomena=Phenomena([m.gold for m in matches], seen).recall(matches),
        signature=signature(matches, protocol, *(("tag_accuracy", tags[0]) if tags else (metric, ()))),
    )


@collector_paused()
def compare(
    gold: Sentences,
    first: Sentences,
    second: Sentences,
    *,
    protocol: str = "strict",
    gold_tags: Sentences | None = None,
    first_tags: Sentences | None = None,
    second_tags: Sentences | None = None,
) -> Difference:
    """By how much `first` beats `second`, and how likely that is by chance.

    The score is the protocol's F1, or with tags their accuracy.
    """
    gold, metric = list(gold), protocol_named(protocol).metric
    gold_tags = None if gold_tags is None else list(gold_tags)
    sides = _paired(gold, first, gold_tags, first_tags), _paired(gold, second, gold_tags, second_tags)
    found = [tag_counts(matches, *tags) if tags else counts(matches, metric) for matches, tags in sides]
    return Difference(paired_difference(*found), score=metric if gold_tags is None else "tag_accuracy")


def _paired(
    gold: Sequence[Sequence[str]],
    predicted: Sentences,
    gold_tags: Sentences | None,
    predicted_tags: Sentences | None,
) -> tuple[list[Match], tuple[Tags, Tags] | None]:
    predicted = list(predicted)
    matches = pair(gold, predicted)
    if gold_tags is None and predicted_tags is None:
        return matches, None
    left = tags_of_words(gold, gold_tags or (), "the gold")
    return matches, (left, tags_of_words(predicted, predicted_tags or (), "the prediction"))
