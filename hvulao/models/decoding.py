"""From any model's scores to tokens, without losing or inventing a character."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hvulao.errors import InputError
from hvulao.lao.characters import text_of
from hvulao.models.compiling import compiled, every, places, spread
from hvulao.models.gaps import CUT, DROPPED, FIRST_IN_LINE, OPEN, TIED, Gaps, find_gaps, kept_before
from hvulao.models.protocols import Span, checked_lines
from hvulao.models.word_list import WordList


class Decoder:
    """The rules that hold for every model, with a user's choices.

    `scores` has one number for each character of the line, above zero where a word starts. It counts
    only at the gaps that the rules leave open.
    """

    def __init__(self, *, keep_spaces: bool = False, words: Iterable[str] = ()) -> None:
        if isinstance(words, str):
            raise InputError("expected a list of words, found one string; put it in a list")
        self.keep_spaces = bool(keep_spaces)
        self.words = tuple(checked_lines(words))
        self._word_list = WordList(self.words, self.keep_spaces) if self.words else None

    def gaps(self, text: str) -> Gaps:
        gaps = find_gaps(text, self.keep_spaces)
        if self._word_list:
            self._word_list.force(gaps)
        return gaps

    def spans(self, line: str, scores: ArrayLike) -> list[Span]:
        return spans_of(self.gaps(line), _one_each(line, scores))

    def tokens(self, line: str, scores: ArrayLike) -> list[str]:
        return spaced(self.gaps(line), _one_each(line, scores)).split()


def _one_each(line: str, scores: ArrayLike) -> NDArray[np.float32]:
    array = np.ascontiguousarray(scores, np.float32)
    if array.shape != (len(line),):
        raise ValueError(f"found scores of shape {array.shape} for {len(line)} characters")
    return array


def spans_of(gaps: Gaps, scores: NDArray[np.float32]) -> list[Span]:
    starts, ends = _edges(gaps.states, scores).tolist()
    return list(zip(starts, ends, strict=True))


def spaced(gaps: Gaps, scores: NDArray[np.float32]) -> str:
    """The tokens with one space between them, and each line feed where it was."""
    return text_of(write_tokens(gaps.points, gaps.states, scores))


@compiled
def _word_starts(states: NDArray[np.uint8], scores: NDArray[np.float32]) -> NDArray[np.bool_]:
    starts = np.empty(len(states), np.bool_)
    for i in every(0, len(states)):
        starts[i] = (states[i] < DROPPED) & ((states[i] >= CUT) | ((states[i] >= OPEN) & (scores[i] > 0)))
    for tied in places(states == TIED):
        starts[tied] = starts[kept_before(states, tied)]
    return starts


@compiled
def _edges(states: NDArray[np.uint8], scores: NDArray[np.float32]) -> NDArray[np.intp]:
    kept = places(states < DROPPED)
    firsts = places(_word_starts(states, scores)[kept])
    edges = np.empty((2, len(firsts)), np.intp)
    lasts = np.append(firsts[1:], len(kept)) - 1
    for k in every(0, len(firsts)):
        edges[0, k], edges[1, k] = kept[firsts[k]], kept[lasts[k]] + 1
    return edges


@compiled
def write_tokens(
    points: NDArray[np.uint32], states: NDArray[np.uint8], scores: NDArray[np.float32]
) -> NDArray[np.uint32]:
    widths, starts = np.empty_like(states), _word_starts(states, scores)
    for i in every(0, len(points)):
        written = (states[i] < DROPPED) | (points[i] == 0x0A)
        widths[i] = np.uint8(written) + (starts[i] & (states[i] != FIRST_IN_LINE))
    spots, size = spread(widths, 1)
    out = np.full(size, 0x20, np.uint32)
    for i in every(0, len(points)):
        out[spots[i]] = points[i]
    return out[1:]
