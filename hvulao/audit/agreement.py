"""How far several annotations of the same sentences agree."""

import logging
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from statistics import fmean

from hvulao.audit.stretches import Annotated, boundaries, differences, spelling, stretches
from hvulao.corpus.alignment import align
from hvulao.corpus.edits import RELATED, similarity
from hvulao.errors import DataError, InputError
from hvulao.evaluation.pairing import pair
from hvulao.evaluation.results import Result, Score
from hvulao.evaluation.scoring import counts

log = logging.getLogger(__name__)

Ratings = Counter[tuple[Hashable, ...]]
"""How many items got each combination of labels, one label from each annotation."""


class Agreement(Result):
    """For more than two annotations, each F1 is the mean over the pairs and each kappa is Fleiss'."""

    annotations: list[str]
    sentences: int
    left_out: dict[str, int]
    """For each annotation, its sentences that another lacks."""
    differing_sentences: int
    """Those whose characters differ. They count for F1, and not for kappa."""
    word_f1: float
    boundary_f1: float
    kappa: str
    boundary_kappa: float | None
    gaps: int
    tag_kappa: float | None
    tag_agreement: float | None
    tagged_words: int
    pairs: list[Result]
    disagreements: list[Result]


def cohen_kappa(ratings: Ratings, first: int = 0, second: int = 1) -> float | None:
    """None where there are no items, or only one label, so that chance would explain everything."""
    ours, theirs = Counter[Hashable](), Counter[Hashable]()
    for labels, items in ratings.items():
        ours[labels[first]] += items
        theirs[labels[second]] += items
    total = ratings.total()
    agreed = sum(items for labels, items in ratings.items() if labels[first] == labels[second])
    return _beyond_chance(agreed * total, sum(ours[label] * theirs[label] for label in ours), total**2)


def fleiss_kappa(ratings: Ratings) -> float | None:
    """None in the same cases as `cohen_kappa`."""
    raters = len(next(iter(ratings), ()))
    used, agreeing_pairs = Counter[Hashable](), 0
    for labels, items in ratings.items():
        for label, votes in Counter(labels).items():
            used[label] += votes * items
            agreeing_pairs += votes * (votes - 1) * items
    total = used.total()
    by_chance = sum(votes**2 for votes in used.values())
    return _beyond_chance(agreeing_pairs * total, by_chance * (raters - 1), total**2 * (raters - 1))


def _beyond_chance(observed: int, expected: int, whole: int) -> float | None:
    return (observed - expected) / (whole - expected) if whole != expected else None


def agreement(annotations: Mapping[str, Sequence[Annotated]]) -> Agreement:
    """Compare named lists of sentences, which are matched by content and numbered as in the first list."""
    names = list(annotations)
    if len(names) < 2:
        raise InputError("agreement needs two or more annotations; name another file")
    rows = _shared_sentences(annotations)
    left_out = {name: len(sentences) - len(rows) for name, sentences in annotations.items()}
    for name in filter(left_out.get, names):
        share = f"{left_out[name]:,} of {len(annotations[name]):,}"
        log.warning("%s: left out %s sentences, which another lacks, merges or splits", name, share)

    gaps, tags, disagreements, differing = Ratings(), Ratings(), [], 0
    for number, row in rows.items():
        if len(set(map(spelling, row))) > 1:
            differing += 1
            found = [("text", 1, tuple(" ".join(sentence.tokens) for sentence in row))]
        else:
            _rate_gaps(row, gaps)
            _rate_tags(row, tags)
            found = list(differences(row))
        disagreements += [
            Result(sentence=number, token=token, kind=kind, readings=list(readings))
            for kind, token, readings in found
        ]

    pairs = []
    for a, b in combinations(range(len(names)), 2):
        matches = pair(*([row[side].tokens for row in rows.values()] for side in (a, b)))
        word, boundary = (Score.of(*counts(matches, m).sum(axis=0).tolist()).f1 for m in ("word", "boundary"))
        kappas = {"boundary_kappa": cohen_kappa(gaps, a, b), "tag_kappa": cohen_kappa(tags, a, b)}
        pairs.append(Result(annotations=[names[a], names[b]], word_f1=word, boundary_f1=boundary, **kappas))

    method, kappa = ("Cohen", cohen_kappa) if len(names) == 2 else ("Fleiss", fleiss_kappa)
    unanimous = sum(items for labels, items in tags.items() if len(set(labels)) == 1)
    return Agreement(
        annotations=names,
        sentences=len(rows),
        left_out=left_out,
        differing_sentences=differing,
        word_f1=fmean(scores.word_f1 for scores in pairs),
        boundary_f1=fmean(scores.boundary_f1 for scores in pairs),
        kappa=method,
        boundary_kappa=kappa(gaps),
        gaps=gaps.total(),
        tag_kappa=kappa(tags),
        tag_agreement=unanimous / tags.total() if tags else None,
        tagged_words=tags.total(),
        pairs=pairs,
        disagreements=disagreements,
    )


def _shared_sentences(annotations: Mapping[str, Sequence[Annotated]]) -> dict[int, list[Annotated]]:
    (first_name, first), *others = annotations.items()
    keys = list(map(spelling, first))
    rows = {number: [sentence] for number, sentence in enumerate(first, 1)}
    for name, sentences in others:
        other_keys = list(map(spelling, sentences))
        pairs = ((link.left[0], link.right[0]) for link in align(keys, other_keys) if link.one_to_one)
        found = {i + 1: sentences[j] for i, j in pairs if similarity(keys[i], other_keys[j]) >= RELATED}
        rows = {number: [*row, found[number]] for number, row in rows.items() if number in found}
        if not rows:
            raise DataError(
                f"{name}: has no sentence that {first_name} and the others have; "
                "give annotations of the same sentences"
            )
    return rows


def _rate_gaps(row: Sequence[Annotated], ratings: Ratings) -> None:
    """Every gap between two characters is an item, labelled by whether a word ends there."""
    cuts = list(map(boundaries, row))
    length = max(cuts[0])
    marked = set().union(*cuts) - {0, length}
    ratings.update(tuple(offset in cut for cut in cuts) for offset in marked)
    ratings[(False,) * len(row)] += max(length - 1, 0) - len(marked)


def _rate_tags(row: Sequence[Annotated], ratings: Ratings) -> None:
    """Every word that all cut alike is an item."""
    columns = [sentence.pos_tags for sentence in row if sentence.pos_tags]
    if len(columns) == len(row):
        words = (stretch for stretch in stretches(row) if all(len(part) == 1 for part in stretch))
        ratings.update(
            tuple(tags[part[0]] for tags, part in zip(columns, word, strict=True)) for word in words
        )
