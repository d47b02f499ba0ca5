"""What the tagger sees of each word and its neighbours. A feature is a 64-bit hash of a template's values."""

import re
import struct
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hvulao.lao.characters import LAO_LETTERS
from hvulao.lao.normalisation import fold, normalise
from hvulao.models.compiling import compiled

Lexicon = Mapping[str, Sequence[str]]
"""Each word's frequent tags, commonest first."""

_LONGEST_PART = 24
_LAO_WORD = re.compile(f"[{LAO_LETTERS}]+")
_ATTRIBUTES = (
    *("none", "word", "tag", "tags", "shape", "length", "head", "tail"),
    *(f"{side}{length}" for side in ("prefix", "suffix") for length in (1, 2, 3, 4)),
)
_PACKED = struct.Struct(f"={len(_ATTRIBUTES)}I")
# Each template joins up to three attributes, of the word itself or of the word at that distance.
_TEMPLATES = (
    *([(name, 0)] for name in _ATTRIBUTES),
    [("tag", 0), ("head", 0), ("tail", 0)],
    [("tag", 0), ("shape", 0)],
    *([("word", distance)] for distance in (-1, 1)),
    *([("tags", distance)] for distance in (-2, -1, 1, 2)),
    *([("word", 0), (name, distance)] for name in ("word", "tag") for distance in (-1, 1)),
    *([("tags", 0), ("tag", distance)] for distance in (-1, 1)),
    *([("tag", first), ("tag", first + 1), ("tag", first + 2)] for first in (-2, -1, 0)),
)
_PARTS = np.array(
    [[(_ATTRIBUTES.index(name), at) for name, at in [*t, ("none", 0), ("none", 0)][:3]] for t in _TEMPLATES]
)


def word_key(word: str) -> str:
    """One spelling in lower case, with `?` for a lone surrogate, which cannot be hashed or saved."""
    return fold(normalise(word)).lower().encode(errors="replace").decode()


def _shape(word: str) -> str:
    if _LAO_WORD.fullmatch(word):
        return "lao"
    classes = ("lao" if _LAO_WORD.match(c) else unicodedata.category(c) for c in word[:_LONGEST_PART])
    return " ".join([name for name, _ in groupby(classes)][:4])


class Features:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._attributes = lru_cache(maxsize=2**16)(self._describe)

    def _describe(self, token: str) -> bytes:
        """The hash of each of `_ATTRIBUTES`."""
        word, lexicon = word_key(token), self._lexicon
        tags, head, tail = lexicon.get(word, [""]), "", ""
        # A Lao compound usually has the class of its first part, so its longest known ends say much.
        for length in range(2, min(len(word), _LONGEST_PART)):
            if word[:length] in lexicon:
                head = lexicon[word[:length]][0]
            if word[-length:] in lexicon:
                tail = lexicon[word[-length:]][0]
        values = (
            "",
            word,
            tags[0],
            " ".join(sorted(tags)),
            _shape(word),
            str(min(len(word), 12)),
            head,
            tail,
        )
        affixes = (word[:1], word[:2], word[:3], word[:4], word[-1:], word[-2:], word[-3:], word[-4:])
        return _PACKED.pack(*map(crc32, map(str.encode, values + affixes)))

    def of(self, sentences: Sequence[Sequence[str]]) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
        """One row of features for each token, and the row at which each sentence starts or the last ends."""
        described = b"".join(map(self._attributes, chain.from_iterable(sentences)))
        edges = np.cumsum([0, *map(len, sentences)], dtype=np.int64)
        return _join(np.frombuffer(described, np.uint32).reshape(-1, len(_ATTRIBUTES)), edges, _PARTS), edges


@compiled
def _join(
    attributes: NDArray[np.uint32], edges: NDArray[np.int64], parts: NDArray[np.int64]
) -> NDArray[np.uint64]:
    features = np.empty((len(attributes), len(parts)), np.uint64)
    for sentence in range(len(edges) - 1):
        start, end = edges[sentence], edges[sentence + 1]
        for token in range(start, end):
            for template in range(len(parts)):
                key = np.uint64(template + 1)
                for part in range(3):
                    at = token + parts[template, part, 1]
                    value = attributes[at, parts[template, part, 0]] if start <= at < end else np.uint32(1)
                    key = (key * np.uint64(0x9E3779B97F4A7C15) + np.uint64(value)) ^ (key >> np.uint64(29))
                features[token, template] = key * np.uint64(0xBF58476D1CE4E5B9)
    return features


class FeatureIndex:
    """Numbers the sorted features `known` from 1. Any other feature is 0."""

    def __init__(self, known: NDArray[np.uint64]) -> None:
        # Features are hashes, so their top bits spread them evenly over a directory of about one each.
        bits = max(len(known).bit_length(), 1)
        self.known, self._shift = known, np.uint64(64 - bits)
        tops = (known >> self._shift).astype(np.int64)
        self._directory = np.cumsum(np.bincount(tops + 1, minlength=2**bits + 1), dtype=np.int32)

    def rows(self, features: NDArray[np.uint64]) -> NDArray[np.int32]:
        return _look_up(features, self.known, self._directory, self._shift)


@compiled
def _look_up(
    features: NDArray[np.uint64], known: NDArray[np.uint64], directory: NDArray[np.int32], shift: np.uint64
) -> NDArray[np.int32]:
    rows = np.zeros(features.shape, np.int32)
    for token in range(features.shape[0]):
        for template in range(features.shape[1]):
            feature = features[token, template]
            top = np.int64(feature >> shift)
            for place in range(directory[top], directory[top + 1]):
                if known[place] == feature:
                    rows[token, template] = place + 1
    return rows
