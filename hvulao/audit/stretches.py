"""Comparing annotations of one sentence, stretch by stretch."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple, Protocol

from hvulao.lao.normalisation import content_key


class Annotated(Protocol):
    """As much of a `Sentence` as a comparison needs."""

    @property
    def tokens(self) -> tuple[str, ...]: ...

    @property
    def pos_tags(self) -> tuple[str, ...] | None: ...


class Difference(NamedTuple):
    """One stretch that is not annotated alike."""

    kind: Literal["segmentation", "tag"]
    token: int
    """The number of its first token in the first annotation, from 1."""
    readings: tuple[str, ...]
    """Each annotation's words, or its word as `word/TAG`."""


@lru_cache(maxsize=2**16)
def _key(token: str) -> str:
    return content_key(token)


def spelling(sentence: Annotated) -> str:
    """Annotations with equal spellings are of the same characters."""
    return "".join(map(_key, sentence.tokens))


def boundaries(sentence: Annotated) -> dict[int, int]:
    """For each offset in the `spelling` that is a boundary, the ends too, how many tokens come before it."""
    offsets = accumulate((len(_key(token)) for token in sentence.tokens), initial=0)
    return {offset: number for number, offset in enumerate(offsets)} | {0: 0}


def stretches(annotations: Sequence[Annotated]) -> Iterator[list[range]]:
    """Each annotation's tokens from one shared boundary to the next. The spellings must be equal."""
    cuts = list(map(boundaries, annotations))
    shared = [offset for offset in cuts[0] if all(offset in other for other in cuts)]
    for start, end in pairwise(shared):
        yield [range(cut[start], cut[end]) for cut in cuts]


def differences(annotations: Sequence[Annotated]) -> Iterator[Difference]:
    """Tags are compared on the words that all cut alike, if every annotation has tags."""
    if len({(sentence.tokens, sentence.pos_tags) for sentence in annotations}) == 1:
        return
    columns = [sentence.pos_tags for sentence in annotations if sentence.pos_tags]
    for stretch in stretches(annotations):
        words = [s.tokens[part.start : part.stop] for s, part in zip(annotations, stretch, strict=True)]
        if len({tuple(map(_key, reading)) for reading in words}) > 1:
            yield Difference("segmentation", stretch[0].start + 1, tuple(map(" ".join, words)))
        elif len(columns) == len(annotations):
            # A token that is only `_` takes no room in the spelling, so it shares its neighbour's stretch.
            for n in range(len(stretch[0])):
                tags = [column[part[n]] for column, part in zip(columns, stretch, strict=True)]
                if len(set(tags)) > 1:
                    readings = tuple(f"{word[n]}/{tag}" for word, tag in zip(words, tags, strict=True))
                    yield Difference("tag", stretch[0][n] + 1, readings)
