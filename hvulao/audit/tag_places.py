"""Where a token's tag stands in the tagged file, which may number its sentences in its own way."""

from itertools import accumulate

from hvulao.corpus.aligned import AlignedSplit
from hvulao.corpus.entries import clean_word
from hvulao.corpus.loading import Place
from hvulao.corpus.release import Release


class TagPlaces:
    def __init__(self, release: Release, split: AlignedSplit) -> None:
        self._layer = split.layers["tagged"]
        self._file = release.label(self._layer.source)
        entries = (split.lead or self._layer).entries
        links = [(link.left, link.right) for link in split.links.get("tagged", ())]
        self._starts: dict[str, tuple[range, int]] = {}
        for ours, theirs in links or ((range(i, i + 1),) * 2 for i in range(len(entries))):
            before = accumulate((len(entries[i].tokens) for i in ours), initial=0)
            self._starts |= {
                split.sentence_id(entries[i]): (theirs, n) for i, n in zip(ours, before, strict=False)
            }
        self._lines: dict[range, list[tuple[int, int]]] = {}

    def of(self, sentence_id: str, token: int) -> Place:
        """For a sentence that has tags, and a token counted from 0."""
        theirs, before = self._starts[sentence_id]
        if theirs not in self._lines:
            entries = [self._layer.entries[j] for j in theirs]
            self._lines[theirs] = [
                (e.line_of(n), e.number)
                for e in entries
                for n, word in enumerate(e.words)
                if clean_word(word)
            ]
        words = self._lines[theirs]
        return Place(self._file, *words[min(before + token, len(words) - 1)])
