"""Recall on the kinds of gold word that segmenters find hard."""

from collections.abc import Callable, Sequence
from itertools import chain

import regex

from hvulao.corpus.index import LONGEST_STRING, SegmentationIndex, Way
from hvulao.evaluation.matching import Match
from hvulao.evaluation.results import Recall
from hvulao.lao.characters import LAO_LETTERS

Place = tuple[int, int]

MINORITY_SHARE = 0.1
"""A string is inconsistent when this share of its occurrences differs from the rest. Less is a stray slip."""

_LAO_WORD = regex.compile(f"[{LAO_LETTERS}]+")
_DIGIT = regex.compile(r"\d")
_FOREIGN_LETTER = regex.compile(r"[^\P{L}\p{Lao}]")


class Phenomena:
    """The places of each kind of word in `gold`. The vocabulary is that of `gold` and `train` together."""

    def __init__(self, gold: Sequence[Sequence[str]], train: Sequence[Sequence[str]] | None = None) -> None:
        self._index = index = SegmentationIndex(chain(gold, train or ()))
        self._gold = index.keys[: len(gold)]
        self.places = {
            "compounds": self._words_that(self._is_compound),
            "reduplication": {(s, w) for s, words in enumerate(self._gold) for w in _reduplicated(words)},
            "numbers_and_dates": self._words_that(_DIGIT.search),
            "mixed_script": self._words_that(_FOREIGN_LETTER.search),
            "inconsistent": self._inconsistent(),
        }
        if train is not None:
            self.places["unseen"] = self._words_that(lambda word: index.words[word][-1].sentence < len(gold))

    def recall(self, matches: Sequence[Match]) -> dict[str, Recall]:
        found = {(sentence, word) for sentence, m in enumerate(matches) for word, _ in m.words}
        return {name: Recall.of(len(places & found), len(places)) for name, places in self.places.items()}

    def _words_that(self, test: Callable[[str], object]) -> set[Place]:
        return {
            (place.sentence, place.start)
            for word, places in self._index.words.items()
            if places[0].sentence < len(self._gold) and test(word)
            for place in places
            if place.sentence < len(self._gold)
        }

    def _is_compound(self, word: str) -> bool:
        if len(word) > LONGEST_STRING or not _LAO_WORD.fullmatch(word):
            return False
        # A single letter or a word seen once may be no word at all, only a slip of segmentation.
        known = self._index.words
        parts = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
        return any(len(known.get(left, ())) > 1 and len(known.get(right, ())) > 1 for left, right in parts)

    def _inconsistent(self) -> set[Place]:
        places = set()
        for ways in self._index.inconsistent.values():
            counts = list(map(len, ways.values()))
            if sum(counts[1:]) >= MINORITY_SHARE * sum(counts):
                for sentence, start, end in chain(*ways.values()):
                    if sentence < len(self._gold):
                        places |= {(sentence, word) for word in range(start, end)}
        return places


def _reduplicated(words: Way) -> set[int]:
    """The words of `ແທ້ ໆ`, `ແທ້ໆ`, `ແທ້ ແທ້` and `ແທ້ແທ້`."""
    found = set()
    for number, word in enumerate(words):
        if number and (word == "ໆ" or (word == words[number - 1] and _LAO_WORD.fullmatch(word))):
            found |= {number - 1, number}
        elif "ໆ" in word or (
            len(word) > 3 and word == 2 * word[: len(word) // 2] and _LAO_WORD.fullmatch(word)
        ):
            found.add(number)
    return found
