"""Over- and under-segmentation, and the commonest cases of each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from hvulao.evaluation.matching import Match
from hvulao.evaluation.results import Result, Score
from hvulao.lao.normalisation import content_key

COMMONEST = 10


def _kind(gold: Sequence[str], predicted: Sequence[str]) -> str:
    if content_key("".join(gold)) != content_key("".join(predicted)):
        return "other_characters"
    return "split" if len(gold) == 1 else "joined" if len(predicted) == 1 else "crossing"


def segmentation_errors(matches: Sequence[Match], boundary: Score) -> Result:
    """Both rates are shares of the gold's inner boundaries. A case runs between two right boundaries."""
    wrong: Counter[tuple[tuple[str, ...], tuple[str, ...]]] = Counter()
    for m in matches:
        if len(m.words) == len(m.gold) == len(m.predicted):
            continue
        right = set(m.words)
        for (g, p), (g_end, p_end) in pairwise([(0, 0), *m.boundaries, (len(m.gold), len(m.predicted))]):
            if (g, p) not in right or (g_end, p_end) != (g + 1, p + 1):
                wrong[tuple(m.gold[g:g_end]), tuple(m.predicted[p:p_end])] += 1
    cases = defaultdict(list)
    for (gold, predicted), count in wrong.most_common():
        cases[_kind(gold, predicted)].append(
            Result(gold=" ".join(gold), predicted=" ".join(predicted), count=count)
        )

    def rate(count: int, kind: str) -> Result:
        share = count / boundary.gold if boundary.gold else None
        return Result(count=count, rate=share, commonest=cases[kind][:COMMONEST])

    return Result(
        gold_boundaries=boundary.gold,
        over_segmentation=rate(boundary.predicted - boundary.correct, "split"),
        under_segmentation=rate(boundary.gold - boundary.correct, "joined"),
        crossing=cases["crossing"][:COMMONEST],
        other_characters=cases["other_characters"][:COMMONEST],
    )
