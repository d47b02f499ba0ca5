"""Recall on the kinds of gold word that segmenters find hard."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from hvulao.corpus.index import LONGEST_STRING, SegmentationIndex
from hvulao.evaluation.matching import Match
from hvulao.evaluation.results import Recall
from hvulao.lao.characters import LAO_LETTERS

Place = tuple[int, int]
Mask = NDArray[np.bool_]
"""One item for each word of the gold."""

MINORITY_SHARE = 0.1
"""A string is inconsistent when this share of its occurrences differs from the rest. Less is a stray slip."""

_LAO_WORD = regex.compile(f"[{LAO_LETTERS}]+")
_DIGIT = regex.compile(r"\d")
_FOREIGN_LETTER = regex.compile(r"[^\P{L}\p{Lao}]")


class Phenomena:
    """Which words of `gold` are of each kind. The vocabulary is that of `gold` and `train` together."""

    def __init__(self, gold: Sequence[Sequence[str]], train: Sequence[Sequence[str]] | None = None) -> None:
        self._index = index = SegmentationIndex(chain(gold, train or ()))
        self._gold = index.keys[: len(gold)]
        self._starts = list(accumulate(map(len, self._gold), initial=0))
        numbers = {word: number for number, word in enumerate(dict.fromkeys(chain(*self._gold)))}
        types = np.fromiter(map(numbers.__getitem__, chain(*self._gold)), np.int32)

        def words_that(test: Callable[[str], object]) -> Mask:
            return np.array([bool(test(word)) for word in numbers], bool)[types]

        self._masks = {
            "compounds": words_that(self._is_compound),
            "reduplication": words_that(_is_reduplicated) | self._mask(self._repeated()),
            "numbers_and_dates": words_that(_DIGIT.search),
            "mixed_script": words_that(_FOREIGN_LETTER.search),
            "inconsistent": self._mask(self._inconsistent()),
        }
        if train is not None:
            self._masks["unseen"] = words_that(lambda word: index.words[word][-1].sentence < len(gold))

    def recall(self, matches: Sequence[Match]) -> dict[str, Recall]:
        found = self._mask((sentence, word) for sentence, m in enumerate(matches) for word, _ in m.words)
        return {
            name: Recall.of(int(found[mask].sum()), int(mask.sum())) for name, mask in self._masks.items()
        }

    def _mask(self, places: Iterable[Place]) -> Mask:
        mask, starts = np.zeros(self._starts[-1], bool), self._starts
        mask[np.fromiter((starts[sentence] + word for sentence, word in places), np.int64)] = True
        return mask

    def _is_compound(self, word: str) -> bool:
        if len(word) > LONGEST_STRING or not _LAO_WORD.fullmatch(word):
            return False
        # A single letter or a word seen once may be no word at all, only a slip of segmentation.
        known = self._index.words
        parts = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
        return any(len(known.get(left, ())) > 1 and len(known.get(right, ())) > 1 for left, right in parts)

    def _inconsistent(self) -> Iterator[Place]:
        for ways in self._index.inconsistent.values():
            counts = list(map(len, ways.values()))
            if sum(counts[1:]) >= MINORITY_SHARE * sum(counts):
                for sentence, start, end in chain(*ways.values()):
                    if sentence < len(self._gold):
                        yield from ((sentence, word) for word in range(start, end))

    def _repeated(self) -> Iterator[Place]:
        """Both words of `ແທ້ ໆ` and of `ແທ້ ແທ້`."""
        for sentence, words in enumerate(self._gold):
            for number, (first, second) in enumerate(pairwise(words)):
                if second == "ໆ" or (second == first and _LAO_WORD.fullmatch(first)):
                    yield from ((sentence, number), (sentence, number + 1))


def _is_reduplicated(word: str) -> object:
    """As `ແທ້ໆ` and `ແທ້ແທ້` are."""
    return "ໆ" in word or (len(word) > 3 and word == 2 * word[: len(word) // 2] and _LAO_WORD.fullmatch(word))
