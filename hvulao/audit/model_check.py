"""Places where models that never saw a sentence firmly disagree with its annotation."""

import logging
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hvulao.audit.faults import Fault, Suspect, quoted
from hvulao.audit.guidelines import check_tokens
from hvulao.corpus.models import Sentence
from hvulao.models.linear import CERTAIN
from hvulao.training.folds import cross_validation
from hvulao.training.linear import train_linear
from hvulao.training.pos import train_pos

log = logging.getLogger(__name__)

FOLDS = 5
FIRM_MARGIN = 1.5
FIRM_PROBABILITY = 0.9

_SPACE_IN_NAME = re.compile("(?<=[A-Za-z0-9]) +(?=[A-Za-z0-9])")


def model_suspects(sentences: Sequence[Sentence]) -> Iterator[Suspect]:
    numbers = {sentence.id: number for number, sentence in enumerate(sentences)}
    for training, held_out in _folds(sentences, "segmenter"):
        segmenter = train_linear(training)
        for sentence in held_out:
            for fault, margin in _boundary_faults(sentence, segmenter.gap_scores(sentence.text)):
                yield Suspect(numbers[sentence.id], fault, margin / (margin + FIRM_MARGIN / 2))
    for training, held_out in _folds([sentence for sentence in sentences if sentence.pos_tags], "tagger"):
        tagger = train_pos(training)
        for sentence in held_out:
            for fault, probability in _tag_faults(
                sentence, tagger.tagset, tagger.probabilities(sentence.tokens)
            ):
                yield Suspect(numbers[sentence.id], fault, probability**4)


def _folds(sentences: Sequence[Sentence], model: str) -> Iterator[tuple[list[Sentence], list[Sentence]]]:
    for number, (training, held_out) in enumerate(cross_validation(sentences, FOLDS), 1):
        if training and held_out:
            log.info("model check: %s %d of %d", model, number, FOLDS)
            yield training, held_out


def _boundary_faults(sentence: Sentence, margins: NDArray[np.floating]) -> Iterator[tuple[Fault, float]]:
    """Disputed boundaries that touch the same token make one fault, as firm as the firmest of them."""
    starts = [start for start, _ in sentence.spans]
    against = margins.astype(float)
    against[starts] *= -1
    disputes: list[tuple[int, int, list[int]]] = []
    # A certain margin is a guideline and not the model's view, and the guidelines have their own rules.
    for offset in np.flatnonzero((against >= FIRM_MARGIN) & (against < CERTAIN)).tolist():
        if offset and sentence.text[offset] != " ":
            first, last = bisect_right(starts, offset - 1) - 1, bisect_right(starts, offset)
            offsets: list[int] = []
            if disputes and first < disputes[-1][1]:
                first, _, offsets = disputes.pop()
            offsets.append(offset)
            disputes.append((first, last, offsets))
    for first, last, offsets in disputes:
        cuts = [*sorted({*starts[first:last]} ^ {*offsets}), sentence.spans[last - 1][1]]
        words = tuple(_SPACE_IN_NAME.sub("_", sentence.text[a:b]).replace(" ", "") for a, b in pairwise(cuts))
        # The text has a space for each `_`, so the model cannot know that a name is meant to be one token.
        if not check_tokens(words) and "_" not in "".join(sentence.tokens[first:last]):
            margin = float(against[offsets].max())
            message = (
                f"found {quoted(sentence.tokens[first:last])}, but a segmenter trained on other sentences "
                f"gives {quoted(words)} by a margin of {margin:.1f}"
            )
            yield Fault("model-segmentation", first, last, message, words), margin


def _tag_faults(
    sentence: Sentence, tagset: Sequence[str], probabilities: NDArray[np.floating]
) -> Iterator[tuple[Fault, float]]:
    for start, (tag, row) in enumerate(zip(sentence.pos_tags or (), probabilities, strict=True)):
        best, probability = tagset[row.argmax()], float(row.max())
        if best != tag and probability >= FIRM_PROBABILITY:
            message = (
                f"found {quoted(sentence.tokens[start : start + 1])} as {tag}, but a tagger trained on other "
                f"sentences gives {best} with probability {probability:.2f}"
            )
            yield Fault("model-tag", start, start + 1, message, (best,)), probability
