"""From any model's scores to tokens, without losing or inventing a character."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hvulao.errors import InputError
from hvulao.lao.characters import text_of
from hvulao.models.compiling import compiled
from hvulao.models.gaps import CUT, DROPPED, LINE_END, OPEN, TIED, Gaps, find_gaps
from hvulao.models.protocols import Span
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
        self.words = tuple(words)
        self._word_list = WordList(self.words) if self.words else None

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
    edges = iter(_edges(gaps.states, scores).tolist())
    return list(zip(edges, edges, strict=True))


def spaced(gaps: Gaps, scores: NDArray[np.float32]) -> str:
    """The tokens with one space between them, and each line feed where it was."""
    return text_of(write_tokens(gaps.points, gaps.states, scores))


@compiled
def _starts_word(state: int, score: float, previous: bool) -> bool:
    return (state >= CUT) | ((state >= OPEN) & (score > 0)) | ((state == TIED) & previous)


@compiled
def _edges(states: NDArray[np.uint8], scores: NDArray[np.float32]) -> NDArray[np.int64]:
    edges, size, starts = np.empty(2 * len(states), np.int64), 0, False
    for i in range(len(states)):
        if states[i] < DROPPED:
            starts = _starts_word(states[i], scores[i], starts)
            if starts:
                edges[size] = i
                size += 2
            edges[size - 1] = i + 1
    return edges[:size]


@compiled
def write_tokens(
    points: NDArray[np.uint32], states: NDArray[np.uint8], scores: NDArray[np.float32]
) -> NDArray[np.uint32]:
    out, size, in_line, starts = np.empty(2 * len(points), np.uint32), 0, False, False
    for i in range(len(points)):
        if states[i] < DROPPED:
            # Written, then kept or overwritten: a branch here would be mispredicted at every other word.
            out[size] = 0x20
            starts = _starts_word(states[i], scores[i], starts)
            size += in_line & starts
            out[size], in_line = points[i], True
            size += 1
        elif states[i] == LINE_END and points[i] == 0x0A:
            out[size], in_line = 0x0A, False
            size += 1
    return out[:size]
