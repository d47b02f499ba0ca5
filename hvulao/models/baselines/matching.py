"""Maximal matching: the fewest known words, with a bigram model to choose among equals (Đinh et al.)."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from hvulao.corpus.index import LONGEST_STRING
from hvulao.lao.normalisation import content_key
from hvulao.models.baselines.clusters import Cluster, ClusterSegmenter

if TYPE_CHECKING:
    from hvulao.corpus.models import Sentence

_BIGRAM_WEIGHT = 0.7
_LEAST_SHARE = 7e-5
"""Of all tokens; chosen on the validation split. A rare word is often a phrase that was once left whole,
and the longest match would spread that slip."""


class _Path(NamedTuple):
    """The best way to a word's end. Paths compare by their fields, in this order."""

    unknown: int
    words: int
    surprise: float
    start: int
    previous: str


class MaximalMatching(ClusterSegmenter):
    def __init__(self, sentences: "Sequence[Sentence]") -> None:
        keys = [["", *map(content_key, sentence.tokens)] for sentence in sentences]
        self._unigrams = Counter(word for words in keys for word in words)
        self._bigrams = Counter(pair for words in keys for pair in pairwise(words))
        self._size = self._unigrams.total() + len(self._unigrams) + 1
        least = _LEAST_SHARE * sum(len(sentence.tokens) for sentence in sentences)
        common = {w for w, n in self._unigrams.items() if n >= least and len(w) <= LONGEST_STRING}
        self._is_word = {w[:n]: w[:n] in common for w in common for n in range(1, len(w) + 1)}

    def _surprise(self, previous: str, word: str) -> float:
        bigram = self._bigrams.get((previous, word), 0) / self._unigrams.get(previous, 1)
        unigram = (self._unigrams.get(word, 0) + 1) / self._size
        return -math.log(_BIGRAM_WEIGHT * bigram + (1 - _BIGRAM_WEIGHT) * unigram)

    def _candidates(self, clusters: list[Cluster], start: int) -> Iterator[tuple[str, int]]:
        """The cluster at `start` and each known word that begins with it, with their ends."""
        word, end = clusters[start].key, start + 1
        yield word, end
        while word in self._is_word and end < len(clusters) and not clusters[end].must_start_word:
            word, end = word + clusters[end].key, end + 1
            if self._is_word.get(word):
                yield word, end

    def word_starts(self, clusters: list[Cluster]) -> list[int]:
        ending: list[dict[str, _Path]] = [{"": _Path(0, 0, 0.0, 0, "")}, *({} for _ in clusters)]
        for start in range(len(clusters)):
            for word, end in self._candidates(clusters, start):
                unknown = not self._is_word.get(word)
                ending[end][word] = min(
                    _Path(
                        p.unknown + unknown, p.words + 1, p.surprise + self._surprise(last, word), start, last
                    )
                    for last, p in ending[start].items()
                )
        starts, end = [], len(clusters)
        word = min(ending[end], key=ending[end].__getitem__)
        while end:
            path = ending[end][word]
            # Unknown clusters in a row are taken for one word.
            if self._is_word.get(word) or self._is_word.get(path.previous):
                starts.append(path.start)
            word, end = path.previous, path.start
        return starts
