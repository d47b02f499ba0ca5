"""The part-of-speech tagger: a linear-chain CRF that gives each token its most probable tag."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from hvulao.errors import InputError
from hvulao.files.reading import read_json
from hvulao.files.writing import atomic_file, write_text
from hvulao.models.compiling import compiled
from hvulao.models.manifest import read_manifest, write_manifest
from hvulao.models.pos_features import FeatureIndex, Features, Lexicon
from hvulao.models.protocols import checked_tokens

KIND = "pos-tagger"
WEIGHTS = "tagger.safetensors"
LEXICON = "lexicon.json"

Matrix = NDArray[np.float32]

_BATCH_TOKENS = 4096


class PosTagger:
    """`features` are sorted. Row `i + 1` of `weights` is for feature `i`, and row 0 is for any other."""

    def __init__(
        self,
        tagset: Sequence[str],
        lexicon: Lexicon,
        features: NDArray[np.uint64],
        weights: Matrix,
        transitions: Matrix,
    ) -> None:
        self.tagset = tuple(tagset)
        self._lexicon, self._features = lexicon, Features(lexicon)
        self._index, self._weights, self._transitions = FeatureIndex(features), weights, transitions
        self._factors = np.exp(transitions)

    def __reduce__(self) -> tuple[Any, ...]:
        return PosTagger, (self.tagset, self._lexicon, self._index.known, self._weights, self._transitions)

    def tag(self, tokens: Sequence[str]) -> list[str]:
        return self.tag_many([tokens])[0]

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        tagged: list[list[str]] = []
        for batch in _batches(sentences):
            chances, edges = self._chances(batch)
            tags = [self.tagset[number] for number in chances.argmax(axis=1).tolist()]
            tagged += [tags[start:end] for start, end in pairwise(edges.tolist())]
        return tagged

    def probabilities(self, tokens: Sequence[str]) -> Matrix:
        """One row for each token, with one column for each tag of `tagset`."""
        chances, _ = self._chances([tokens])
        chances /= chances.sum(axis=1, keepdims=True)
        return chances

    def tag_scores(self, tokens: Sequence[str]) -> Matrix:
        """The logarithms of `probabilities`, floored so that no tag is ruled out."""
        scores: Matrix = np.log(self.probabilities(tokens) + 1e-9)
        return scores

    def _chances(self, sentences: Sequence[Sequence[str]]) -> tuple[Matrix, NDArray[np.int64]]:
        features, edges = self._features.of(list(map(checked_tokens, sentences)))
        return _marginals(self._index.rows(features), edges, self._weights, self._factors), edges

    def save(self, folder: Path, **provenance: object) -> None:
        arrays: dict[str, NDArray[Any]] = {
            "features": self._index.known,
            "weights": self._weights.astype(np.float16),
            "transitions": self._transitions,
        }
        with atomic_file(folder / WEIGHTS) as stream:
            stream.write(safetensors.numpy.save(arrays))
        write_text(folder / LEXICON, json.dumps(self._lexicon, ensure_ascii=False) + "\n")
        write_manifest(folder, KIND, **{**provenance, "tagset": self.tagset})


def load(folder: Path) -> PosTagger:
    tagset, lexicon = read_manifest(folder).get("tagset"), read_json(folder / LEXICON)
    try:
        arrays = safetensors.numpy.load_file(folder / WEIGHTS)
        features = arrays["features"].astype(np.uint64)
        weights, transitions = (arrays[name].astype(np.float32) for name in ("weights", "transitions"))
        # Compiled code checks no index, so it must never be given arrays that do not fit each other.
        if not (
            isinstance(tagset, list)
            and all(_is_tag_list(tags) for tags in [tagset, *lexicon.values()])
            and features.ndim == 1
            and weights.shape == (len(features) + 1, len(tagset))
            and transitions.shape == (len(tagset), len(tagset))
            and np.isfinite(weights).all()
            and (np.abs(transitions) < 30).all()
        ):
            raise ValueError("its tags, lexicon and weights do not fit each other")
    except (OSError, ValueError, KeyError, TypeError, AttributeError, safetensors.SafetensorError) as error:
        raise InputError(f"{folder}: the tagger is damaged ({error}); train it again") from None
    return PosTagger(tagset, lexicon, features, weights, transitions)


def _is_tag_list(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(tag, str) for tag in value)


def _batches(sentences: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    batch, size = [], 0
    for tokens in sentences:
        batch.append(tokens)
        if (size := size + len(tokens)) >= _BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    yield batch


@compiled
def _marginals(rows: NDArray[np.int32], edges: NDArray[np.int64], weights: Matrix, factors: Matrix) -> Matrix:
    """In proportion to each tag's probability at each token."""
    chances, backwards = potentials(rows, weights), factors.T.copy()
    for sentence in range(len(edges) - 1):
        own = chances[edges[sentence] : edges[sentence + 1]]
        left, right = sweep(own, factors, False), sweep(own, backwards, True)
        for i in range(len(own)):
            for tag in range(len(factors)):
                own[i, tag] *= left[i, tag] * right[i, tag]
    return chances


@compiled
def potentials(rows: NDArray[np.int32], weights: Matrix) -> Matrix:
    """How well each tag suits each token's own features, with 1 for the best."""
    tags = weights.shape[1]
    scores = np.zeros((len(rows), tags), np.float32)
    for i in range(len(rows)):
        for template in range(rows.shape[1]):
            row = rows[i, template]
            for tag in range(tags):
                scores[i, tag] += weights[row, tag]
        highest = scores[i, 0]
        for tag in range(tags):
            highest = max(highest, scores[i, tag])
        for tag in range(tags):
            # The floor keeps products of these out of the denormal range, where arithmetic is slow.
            scores[i, tag] = np.exp(max(scores[i, tag] - highest, np.float32(-30)))
    return scores


@compiled
def sweep(own: Matrix, factors: Matrix, from_the_end: bool) -> Matrix:
    """The weight of each tag at each token given the tokens on one side: half of forward-backward."""
    size, tags = own.shape
    messages = np.zeros((size, tags), np.float32)
    for step in range(size):
        i = size - 1 - step if from_the_end else step
        if not step:
            messages[i] = 1
            continue
        last, total = i + 1 if from_the_end else i - 1, np.float32(0)
        for tag in range(tags):
            total += messages[last, tag] * own[last, tag]
        for tag in range(tags):
            share = messages[last, tag] * own[last, tag] / total
            for following in range(tags):
                messages[i, following] += share * factors[tag, following]
    return messages
