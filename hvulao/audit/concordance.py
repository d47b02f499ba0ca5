"""Every occurrence of a string, however it was segmented."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from rich.cells import cell_len

from hvulao.corpus.index import SegmentationIndex
from hvulao.corpus.models import Sentence
from hvulao.errors import InputError
from hvulao.files.escaping import visible
from hvulao.lao.normalisation import content_key, normalise

Grouping = Literal["segmentation", "tag", "none"]

CONTEXT_TOKENS = 8


class Hit(NamedTuple):
    """The tokens `start:end` of a sentence, counted from 0: the fewest that hold the query."""

    sentence: Sentence
    start: int
    end: int

    @property
    def segmentation(self) -> str:
        return " ".join(self.sentence.tokens[self.start : self.end])

    @property
    def tags(self) -> str:
        return " ".join((self.sentence.pos_tags or ())[self.start : self.end])

    def row(self) -> dict[str, str | int]:
        """`start` and `end` are the tokens' offsets in the sentence's `text`."""
        tokens, spans = self.sentence.tokens, self.sentence.spans
        values = (
            self.sentence.id,
            self.start + 1,
            self.segmentation,
            spans[self.start][0],
            spans[self.end - 1][1],
            self.tags,
            " ".join(tokens[max(self.start - CONTEXT_TOKENS, 0) : self.start]),
            " ".join(tokens[self.end : self.end + CONTEXT_TOKENS]),
        )
        return dict(zip(COLUMNS, values, strict=True))


COLUMNS = ("sentence_id", "token_number", "token", "start", "end", "tag", "left", "right")


def concordance(query: str, sentences: Sequence[Sentence], *, whole_words: bool = False) -> list[Hit]:
    """Spaces, `_` and the two spellings of ຳ, ໜ and ໝ make no difference, in the query or in the corpus.

    With `whole_words`, an occurrence has to start and end at a word boundary.
    """
    text = normalise(query).strip()
    if not (wanted := content_key(text) or text):
        raise InputError("the query is empty; give the word or phrase to look for")
    hits = []
    for sentence, keys in zip(sentences, SegmentationIndex(s.tokens for s in sentences).keys, strict=True):
        line = "".join(keys)
        if (at := line.find(wanted)) < 0:
            continue
        offsets = list(accumulate(map(len, keys), initial=0))
        while at >= 0:
            start, end = bisect_right(offsets, at) - 1, bisect_left(offsets, at + len(wanted))
            if not whole_words or offsets[end] - offsets[start] == len(wanted):
                hits.append(Hit(sentence, start, end))
            # A token that holds the query twice is listed once.
            at = line.find(wanted, offsets[start + 1])
    return hits


def grouped(hits: Iterable[Hit], by: Grouping) -> dict[str, list[Hit]]:
    """The largest group first, and each in the corpus's order."""
    groups = defaultdict(list)
    for hit in hits:
        names = {"segmentation": hit.segmentation, "tag": hit.tags or "untagged", "none": "all"}
        groups[names[by]].append(hit)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def aligned_lines(hits: Sequence[Hit], width: int) -> Iterator[tuple[str, str, str]]:
    """Each hit as what comes before it, itself, and what follows, with the hits starting in one column.

    Lao's vowel and tone marks take no column of their own, so widths are counted in a terminal's cells.
    """
    ids = [visible(hit.sentence.id) for hit in hits]
    id_width = max(map(cell_len, ids), default=0)
    middles = [f"[{visible(hit.segmentation)}]" for hit in hits]
    side = max((width - id_width - 4 - min(max(map(cell_len, middles), default=0), width // 3)) // 2, 0)
    for (sentence, start, end), name, middle in zip(hits, ids, middles, strict=True):
        left = " ".join(_fitting(sentence.tokens[max(start - side, 0) : start][::-1], side)[::-1])
        before = f"{name}{' ' * (id_width + 2 + side - cell_len(name) - cell_len(left))}{left} "
        room = width - cell_len(before) - cell_len(middle) - 1
        yield (
            before,
            middle,
            "".join(f" {word}" for word in _fitting(sentence.tokens[end : end + width], room)),
        )


def _fitting(tokens: Iterable[str], room: int) -> list[str]:
    words = []
    for word in map(visible, tokens):
        if (room := room - cell_len(word) - 1) < -1:
            break
        words.append(word)
    return words
