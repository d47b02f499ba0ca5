"""`evaluate` and `compare`: counts for each sentence, summed over the corpus."""

import hashlib
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from hvulao.evaluation.matching import Match
from hvulao.evaluation.mistakes import segmentation_errors
from hvulao.evaluation.pairing import Sentences, pair, warn_if_out_of_step
from hvulao.evaluation.protocols import protocol_named
from hvulao.evaluation.resampling import RESAMPLES, SEED, Counts, paired_difference, score_with_interval
from hvulao.evaluation.results import Difference, Evaluation, Score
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


def evaluate(gold: Sentences, predicted: Sentences, *, protocol: str = "strict") -> Evaluation:
    """Score `predicted` against `gold`, each a list of token lists.

    The result has the shape of `hvulao evaluate --format json`, and `result.word.f1` is
    `result["word"]["f1"]`. `protocol` says how the predictions were made, and goes into the signature.
    """
    return evaluate_matches(pair(gold, predicted), protocol)


def evaluate_matches(matches: Sequence[Match], protocol: str) -> Evaluation:
    warn_if_out_of_step(matches)
    scores = {metric: score_with_interval(counts(matches, metric)) for metric in METRICS}
    types = _overlap((w for m in matches for w in m.gold), (w for m in matches for w in m.predicted))
    return Evaluation(
        scores,
        type=Score.of(*types),
        sentences=len(matches),
        differing_sentences=sum(m.characters_differ for m in matches),
        errors=segmentation_errors(matches, scores["boundary"]),
        signature=signature(matches, protocol, protocol_named(protocol).metric),
    )


def compare(gold: Sentences, first: Sentences, second: Sentences, *, protocol: str = "strict") -> Difference:
    """By how much `first` beats `second` on the protocol's F1, and how likely that is by chance."""
    gold, metric = list(gold), protocol_named(protocol).metric
    return paired_difference(counts(pair(gold, first), metric), counts(pair(gold, second), metric))
