"""What every segmenter and every tagger offers."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from hvulao.errors import InputError

Span = tuple[int, int]


class Segmenter(Protocol):
    def spans(self, line: str) -> list[Span]:
        """Where each token starts and ends in `line`."""

    def segment(self, line: str) -> list[str]:
        """The tokens of `line`."""

    def segment_many(self, lines: Iterable[str]) -> list[list[str]]:
        """The tokens of each line."""
        return list(map(self.segment, checked_lines(lines)))


class Tagger(Protocol):
    def tag(self, tokens: Sequence[str]) -> list[str]:
        """One tag for each token."""

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """The tags of each sentence."""


def checked_line(line: object, place: str = "") -> str:
    if not isinstance(line, str):
        raise InputError(f'expected a line of text{place}, found {line!r:.40}; give a str, or "" for none')
    return line


def checked_lines(lines: Iterable[str]) -> list[str]:
    if isinstance(lines, str):
        raise InputError("expected a list of lines, found one string; use `segment` for one line")
    listed = list(lines)
    if set(map(type, listed)) != {str}:
        for index, line in enumerate(listed):
            checked_line(line, f" at index {index}")
    return listed


def checked_tokens(tokens: Sequence[str]) -> Sequence[str]:
    if isinstance(tokens, str):
        raise InputError(f"expected a list of words, found the string {tokens!r:.40}; segment it first")
    return tokens
