"""Joining and cutting raw lines and tagged entries to fit the sentences of the lead layer."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

from hvulao.corpus.aligned import AlignedSplit
from hvulao.corpus.alignment import Link
from hvulao.corpus.edits import blocks, carry
from hvulao.corpus.entries import Entry, clean_word
from hvulao.lao.normalisation import content_key

REPAIRS = {
    "normalised": "put into NFC, or cleared of zero-width or control characters, in some layer",
    "raw-joined": "its raw text stood on several lines",
    "raw-cut": "its raw text shared a line with another sentence",
    "raw-moved": "its raw line stood elsewhere in the file",
    "raw-absent": "no raw line matches it",
    "tags-joined": "its tags stood in several entries",
    "tags-cut": "its tags shared an entry with another sentence",
    "tags-moved": "its tagged entry stood elsewhere in the file",
    "tags-absent": "its tags are missing, unknown, or on other words",
}
"""The names in a row's `repairs`."""


@dataclass(slots=True)
class Fitted:
    """A sentence of the lead layer, with its share of the other layers."""

    entry: Entry
    raw: str | None = None
    words: str = ""
    """The tagged layer's words, joined by spaces. They may differ from the lead's."""
    tags: Sequence[str | None] = ()
    items: list[Any] | None = None
    """The JSON items behind `words`, where they hold more than a word and a label."""
    as_it_stands: str | None = None
    """The JSON of its own entry, where that has tokens which only a person can make sense of."""
    repairs: list[str] = field(default_factory=list)

    @property
    def tags_fit(self) -> bool:
        """Whether the tagged words are the lead's tokens, however ຳ, ໜ, ໝ and `_` are spelt."""
        if self.words == self.entry.clean:
            return True
        return list(map(content_key, self.words.split())) == list(map(content_key, self.entry.tokens))


def refit(split: AlignedSplit) -> list[Fitted]:
    """One `Fitted` for each entry of the lead layer, the empty ones too."""
    assert split.lead is not None
    fitted = [Fitted(entry, repairs=["normalised"] * _was_normalised(entry)) for entry in split.lead.entries]
    if split.lead.name == "tagged":
        for sentence in fitted:
            _fit_tags([sentence], [sentence.entry])
    for name, links in split.links.items():
        entries, prefix = split.layers[name].entries, "raw" if name == "raw" else "tags"
        for link in links:
            if link.left and link.right:
                sentences = fitted[link.left.start : link.left.stop]
                sources = entries[link.right.start : link.right.stop]
                (_fit_raw if name == "raw" else _fit_tags)(sentences, sources)
                repairs = [f"{prefix}-{change}" for change in changes_of(link)]
                if any(map(_was_normalised, sources)):
                    repairs.append("normalised")
                for sentence in sentences:
                    sentence.repairs += repairs
    return fitted


def changes_of(link: Link) -> Iterator[str]:
    """What it takes to make the right side of `link` fit its left."""
    if len(link.right) > 1:
        yield "joined"
    if len(link.left) > 1:
        yield "cut"
    if link.moved:
        yield "moved"


def _was_normalised(entry: Entry) -> bool:
    return (entry.odd_tags is not None or entry.text.strip(" ") != entry.clean) and bool(entry.broken_rules)


def _cuts(sentences: list[Fitted], other: str) -> list[int]:
    """Where the sentences begin and end in `other`, which spells them roughly and has no spaces."""
    own = [sentence.entry.spelling for sentence in sentences]
    return [0, *carry(accumulate(map(len, own[:-1])), blocks("".join(own), other)), len(other)]


def _fit_raw(sentences: list[Fitted], sources: list[Entry]) -> None:
    raw = " ".join(source.clean for source in sources)
    if len(sentences) == 1:
        sentences[0].raw = raw or None
        return
    offsets = [*(offset for offset, character in enumerate(raw) if character != " "), len(raw)]
    for sentence, (start, end) in zip(
        sentences, pairwise(_cuts(sentences, raw.replace(" ", ""))), strict=True
    ):
        sentence.raw = raw[offsets[start] : offsets[end]].strip() or None


def _fit_tags(sentences: list[Fitted], sources: list[Entry]) -> None:
    if len(sentences) == len(sources) == 1 and sources[0].odd_words is None and sources[0].source is None:
        # As for nearly every sentence, nothing has to be cut, and so nothing is copied.
        sentences[0].words, sentences[0].tags = sources[0].clean, sources[0].tags or ()
        return
    words = [word for source in sources for word in source.tokens]
    tags: list[str | None] = []
    for source in sources:
        tags += _of_tokens(source, source.tags or ())
    items = None
    if any(entry.source is not None for entry in sources):
        items = [item for entry in sources if entry.words for item in _of_tokens(entry, entry.value)]
    if len(sentences) == len(sources) == 1 and sources[0].damaged and sources[0].parsed:
        sentences[0].as_it_stands = sources[0].source
    cuts = [0, len(words)]
    if len(sentences) > 1:
        starts = [0, *accumulate(map(len, words))]
        cuts = [bisect_left(starts, cut) for cut in _cuts(sentences, "".join(words))]
    for sentence, (start, end) in zip(sentences, pairwise(cuts), strict=True):
        sentence.words, sentence.tags = " ".join(words[start:end]), tags[start:end]
        sentence.items = items and items[start:end]


def _of_tokens(entry: Entry, values: Sequence[Any]) -> Sequence[Any]:
    """Of one value for each published word, those whose word is not empty."""
    if entry.odd_words is None:
        return values
    return [value for word, value in zip(entry.odd_words, values, strict=True) if clean_word(word)]
