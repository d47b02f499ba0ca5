"""The linear segmenter, which the package ships."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hvulao.errors import InputError
from hvulao.lao.characters import code_points, text_of
from hvulao.models.decoding import Decoder, spaced, spans_of
from hvulao.models.gaps import CUT, DROPPED, KINDS, OPEN, TIED, Gaps
from hvulao.models.linear_automaton import build, score, segment_plain
from hvulao.models.linear_weights import Weights, read_weights, write_weights
from hvulao.models.manifest import write_manifest
from hvulao.models.protocols import Span

KIND = "linear-segmenter"
CERTAIN = 100.0
"""The margin of a gap that the rules decide. It is beyond any that the model can give."""

# Large enough to hide the cost of a call, and small enough for a batch's arrays to stay in the cache.
_BATCH_CHARACTERS = 2**14


class LinearSegmenter:
    """Never changed once made, so threads can share one. It pickles as its weights and options."""

    def __init__(self, weights: Weights, decoder: Decoder | None = None) -> None:
        self.weights = weights
        self.decoder = decoder or Decoder()
        self._tables = (*build(weights), weights.at_space)

    def __reduce__(self) -> tuple[type["LinearSegmenter"], tuple[Weights, Decoder]]:
        return LinearSegmenter, (self.weights, self.decoder)

    def _score(self, text: str) -> tuple[Gaps, NDArray[np.float32]]:
        gaps = self.decoder.gaps(text)
        return gaps, score(gaps.letters, gaps.states, *self._tables)

    def gap_scores(self, line: str) -> NDArray[np.float32]:
        """For each character, the margin for a word starting there: `±CERTAIN` where the rules decide."""
        (_, states, _), scores = self._score(line)
        scores[(states < OPEN) | (states >= DROPPED)] = -CERTAIN
        scores[(states >= CUT) & (states < DROPPED)] = CERTAIN
        kept = np.flatnonzero(states < DROPPED)
        tied = np.flatnonzero(states[kept] == TIED)
        scores[kept[tied]] = scores[kept[tied - 1]]
        return scores

    def spans(self, line: str) -> list[Span]:
        return spans_of(*self._score(line))

    def segment(self, line: str) -> list[str]:
        if not self.decoder.words:
            points = segment_plain(code_points(line), KINDS, self.decoder.keep_spaces, *self._tables)
            if points is not None:
                return text_of(points).split()
        return spaced(*self._score(line)).split()

    def segment_many(self, lines: Iterable[str]) -> list[list[str]]:
        segmented: list[list[str]] = []
        for batch in _batches(lines):
            segmented += [line.split(" ") if line else [] for line in spaced(*self._score(batch)).split("\n")]
        return segmented

    def segment_as_text(self, lines: Iterable[str]) -> str:
        """A line of text for each of `lines`, with one space between its tokens."""
        return "".join([spaced(*self._score(batch)) + "\n" for batch in _batches(lines)])

    def save(self, folder: str | os.PathLike[str], **provenance: object) -> None:
        write_weights(self.weights, Path(folder))
        write_manifest(Path(folder), KIND, **provenance)


def _batches(lines: Iterable[str]) -> Iterator[str]:
    """Lines joined by line feeds. One inside a line becomes a carriage return, which only parts tokens."""
    if isinstance(lines, str):
        raise InputError("expected a list of lines, found one string; use `segment` for one line")
    batch, size = [], 0
    for line in lines:
        batch.append(line.replace("\n", "\r") if "\n" in line else line)
        size += len(line)
        if size >= _BATCH_CHARACTERS:
            yield "\n".join(batch)
            batch, size = [], 0
    if batch:
        yield "\n".join(batch)


def load(folder: Path, *, keep_spaces: bool = False, words: Iterable[str] = ()) -> LinearSegmenter:
    return LinearSegmenter(read_weights(folder), Decoder(keep_spaces=keep_spaces, words=words))
