"""How each string is segmented: every place where it runs from one word boundary to another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from hvulao.lao.normalisation import content_key

LONGEST_STRING = 64
"""In characters. A longer word is never looked for in pieces, which keeps the index linear."""

Way = tuple[str, ...]
"""One segmentation of a string: its words, each as a `content_key`."""


class Occurrence(NamedTuple):
    """The tokens `start:end` of the sentence at this position in the index, all counted from 0."""

    sentence: int
    start: int
    end: int


class SegmentationIndex:
    """Strings are compared by `content_key`, which sets aside `_` and the two spellings of ຳ, ໜ and ໝ."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        key = cache(lambda token: content_key(token) or token)
        self.keys: list[Way] = [tuple(map(key, tokens)) for tokens in sentences]
        """Each sentence's tokens as keys."""

    @cached_property
    def words(self) -> dict[str, list[Occurrence]]:
        """Where each string is one word."""
        words = defaultdict(list)
        for sentence, keys in enumerate(self.keys):
            for start, key in enumerate(keys):
                words[key].append(Occurrence(sentence, start, start + 1))
        return dict(words)

    @cached_property
    def inconsistent(self) -> dict[str, dict[Way, list[Occurrence]]]:
        """Each string that is both one word and several, or two words with different cuts.

        It has its places under each of its segmentations, commonest first.
        """
        strings = self._split_words() | self._moved_cuts()
        return {string: _commonest_first(ways) for string, ways in strings.items()}

    def _split_words(self) -> dict[str, dict[Way, list[Occurrence]]]:
        words = self.words
        prefixes = {w[:length] for w in words if len(w) <= LONGEST_STRING for length in range(1, len(w))}
        found: dict[str, dict[Way, list[Occurrence]]] = {}
        for sentence, keys in enumerate(self.keys):
            for start, string in enumerate(keys):
                end = start + 1
                while string in prefixes and end < len(keys):
                    string += keys[end]
                    end += 1
                    if string in words:
                        ways = found.setdefault(string, {(string,): words[string]})
                        ways.setdefault(keys[start:end], []).append(Occurrence(sentence, start, end))
        return found

    def _moved_cuts(self) -> dict[str, dict[Way, list[Occurrence]]]:
        pairs = {pair for keys in self.keys for pair in pairwise(keys)}
        cuts = Counter(map("".join, pairs))
        wanted = {pair for pair in pairs if cuts[string := "".join(pair)] > 1 and string not in self.words}
        found: dict[str, dict[Way, list[Occurrence]]] = defaultdict(lambda: defaultdict(list))
        for sentence, keys in enumerate(self.keys):
            for start, pair in enumerate(pairwise(keys)):
                if pair in wanted:
                    found["".join(pair)][pair].append(Occurrence(sentence, start, start + 2))
        return found


def _commonest_first(ways: dict[Way, list[Occurrence]]) -> dict[Way, list[Occurrence]]:
    return dict(sorted(ways.items(), key=lambda item: (-len(item[1]), len(item[0]), item[0])))
