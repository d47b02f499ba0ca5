"""The linear segmenter, which the package ships."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hvulao.files.collector import collector_paused
from hvulao.lao.characters import code_points, text_of
from hvulao.models.decoding import Decoder, spaced, spans_of
from hvulao.models.gaps import CUT, DROPPED, OPEN, TIED, Gaps, alphabet_table
from hvulao.models.head_start import HEAD_START
from hvulao.models.linear_automaton import build, score, segment_plain
from hvulao.models.linear_weights import Weights, read_weights, write_weights
from hvulao.models.manifest import write_manifest
from hvulao.models.protocols import Span, checked_line, checked_lines

KIND = "linear-segmenter"
CERTAIN = 100.0
"""The margin of a gap that the rules decide. It is beyond any that the model can give."""

# Large enough to hide the cost of a call, and small enough for a batch's arrays to stay in the cache.
_BATCH_CHARACTERS = 2**14
_NUMPY_BATCH_CHARACTERS = 2**17
_WORD_LIST_COST = 40
"""How many times slower a word list makes the work without Numba."""


class LinearSegmenter:
    """Never changed once made, so threads can share one. It pickles as its weights and options."""

    def __init__(self, weights: Weights, decoder: Decoder | None = None) -> None:
        self.weights = weights
        self.decoder = decoder or Decoder()
        self._alphabet = alphabet_table(self.decoder.keep_spaces)
        self._tables = (*build(weights), weights.at_space)

    def __reduce__(self) -> tuple[type["LinearSegmenter"], tuple[Weights, Decoder]]:
        return LinearSegmenter, (self.weights, self.decoder)

    def _score(self, text: str) -> tuple[Gaps, NDArray[np.float32]]:
        gaps = self.decoder.gaps(text)
        return gaps, score(gaps.letters, gaps.states, *self._tables)

    def _working_on(self, characters: int) -> AbstractContextManager[None]:
        return HEAD_START.spend(characters * (_WORD_LIST_COST if self.decoder.words else 1))

    def gap_scores(self, line: str) -> NDArray[np.float32]:
        """For each character, the margin for a word starting there: `±CERTAIN` where the rules decide."""
        with self._working_on(len(checked_line(line))):
            (_, states, _), scores = self._score(line)
        scores[(states < OPEN) | (states >= DROPPED)] = -CERTAIN
        scores[(states >= CUT) & (states < DROPPED)] = CERTAIN
        kept = np.flatnonzero(states < DROPPED)
        tied = np.flatnonzero(states[kept] == TIED)
        scores[kept[tied]] = scores[kept[tied - 1]]
        return scores

    def spans(self, line: str) -> list[Span]:
        with self._working_on(len(checked_line(line))):
            return spans_of(*self._score(line))

    def segment(self, line: str) -> list[str]:
        if isinstance(line, str) and not (HEAD_START.left or self.decoder.words):
            points = segment_plain(code_points(line), self._alphabet, *self._tables)
            return (spaced(*self._score(line)) if points is None else text_of(points)).split()
        with self._working_on(len(checked_line(line))):
            return spaced(*self._score(line)).split()

    def segment_many(self, lines: Iterable[str]) -> list[list[str]]:
        batches = self._segment_in_batches(lines)
        with collector_paused():
            return [line.split(" ") if line else [] for batch in batches for line in batch.split("\n")]

    def segment_as_text(self, lines: Iterable[str]) -> str:
        """A line of text for each of `lines`, with one space between its tokens."""
        return "\n".join([*self._segment_in_batches(lines), ""])

    def _segment_in_batches(self, lines: Iterable[str]) -> list[str]:
        lines = checked_lines(lines)
        text = "\n".join(lines)
        if text.count("\n") >= len(lines):
            # A line feed inside a line becomes a carriage return, which only parts tokens.
            text = "\n".join([line.replace("\n", "\r") for line in lines])
        with self._working_on(len(text)):
            size = _NUMPY_BATCH_CHARACTERS if HEAD_START.left else _BATCH_CHARACTERS
            return [spaced(*self._score(batch)) for batch in _batches(text, size)] if lines else []

    def save(self, folder: str | os.PathLike[str], **provenance: object) -> None:
        write_weights(self.weights, Path(folder))
        write_manifest(Path(folder), KIND, **provenance)


def _batches(text: str, characters: int) -> Iterator[str]:
    """`text` split at the first line feed after each stretch of this length."""
    start = 0
    while (end := text.find("\n", start + characters)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def load(folder: Path, *, keep_spaces: bool = False, words: Iterable[str] = ()) -> LinearSegmenter:
    return LinearSegmenter(read_weights(folder), Decoder(keep_spaces=keep_spaces, words=words))
