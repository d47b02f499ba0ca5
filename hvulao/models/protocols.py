"""What every segmenter and every tagger offers."""

from collections.abc import Iterable, Sequence
from typing import Protocol

Span = tuple[int, int]


class Segmenter(Protocol):
    def spans(self, line: str) -> list[Span]:
        """Where each token starts and ends in `line`."""

    def segment(self, line: str) -> list[str]:
        """The tokens of `line`."""

    def segment_many(self, lines: Iterable[str]) -> list[list[str]]:
        """The tokens of each line."""


class Tagger(Protocol):
    def tag(self, tokens: Sequence[str]) -> list[str]:
        """One tag for each token."""

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """The tags of each sentence."""
