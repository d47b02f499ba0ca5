"""The linear segmenter's features: n-grams around a gap, the words that touch it, and a space at it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hvulao.corpus.models import Sentence
from hvulao.errors import DataError
from hvulao.lao.normalisation import content_key
from hvulao.models.gaps import CUT, OPEN, OPEN_AT_SPACE, find_gaps
from hvulao.models.linear_symbols import EDGE, FIRST_LAO, SYMBOLS, WINDOW, read_symbols
from hvulao.models.linear_weights import LANES, LONGEST, MAX_NODES, levels

Integers = NDArray[np.integer[Any]]

LONGEST_NGRAM = 3
FOLDS = 10
STINT = 20
"""Each run of this many sentences has a bias of its own: some stretches of train cut more than others."""
SPACE_COLUMNS = 2 * WINDOW * SYMBOLS

# Where one bin ends and the next begins.
_LENGTHS = (2, 3, 4, 5, 6, 7, 8, 10, 13)
_COUNTS = (1, 2, 3, 5, 10, 30, 100)
_SHARES = (0.02, 0.1, 0.25, 0.5, 0.75, 0.9)
_LOG_ODDS = (-5, -4, -3, -2, -1.2, -0.5, 0.01, 0.5, 1.2, 2, 3, 4, 5)
_TRAITS = (4, 3, len(_LENGTHS) + 1, len(_LOG_ODDS) + 1)
"""A trait of a word is one of four kinds, the gap's place in the word, and two bins."""
_TRAIT_COLUMNS = int(np.prod(_TRAITS))


@dataclass(frozen=True)
class Examples:
    """Sentences as one run of symbols. Each array has an item for each symbol, about the gap before it."""

    symbols: Integers
    states: Integers
    cuts: NDArray[np.bool_]
    folds: Integers
    stints: Integers

    @property
    def open_gaps(self) -> Integers:
        return np.flatnonzero((self.states == OPEN) | (self.states == OPEN_AT_SPACE))


@dataclass(frozen=True)
class Features:
    """The columns are the space's weights, the traits of words, the cells of the trie, and the stints."""

    edges: NDArray[np.int32]
    first_stint: int
    of_gaps: sparse.csr_array
    """One row for each open gap. A word's traits there are counted without the gap's own fold."""
    of_cells: sparse.csr_array
    """One row for each cell of the trie, with the traits counted over all folds."""


def _word_starts(sentence: Sentence) -> list[int]:
    starts = [start for start, _ in sentence.spans]
    # Upstream joins the parts of a name with `_`, but the guidelines make each a word.
    for token, (start, end) in zip(sentence.tokens, sentence.spans, strict=True):
        if "_" in token:
            starts += [i + 1 for i in range(start, end) if sentence.text[i] == " "]
    return starts


def examples_of(sentences: Sequence[Sentence]) -> Examples:
    # Neighbours in the corpus share a topic and a way of cutting, so folds and stints follow its order.
    sentences = sorted(sentences, key=lambda sentence: (len(sentence.id), sentence.id))
    text = "\n".join(sentence.text for sentence in sentences)
    cuts = np.zeros(len(text) + 1, np.bool_)
    folds, stints = np.zeros((2, len(text) + 1), np.int32)
    at, first_copy = 0, dict[str, int]()
    for number, sentence in enumerate(sentences):
        here = slice(at, at + len(sentence.text))
        cuts[here][_word_starts(sentence)] = True
        # The copies of a sentence share a fold, or each would vouch for the other's words.
        folds[here] = first_copy.setdefault(content_key(sentence.text), number) * FOLDS // len(sentences)
        stints[here] = number // STINT
        at = here.stop + 1
    gaps = find_gaps(text)
    symbols, offsets = read_symbols(gaps.letters, gaps.states)
    states = np.append(gaps.states, CUT)[offsets]
    return Examples(symbols, states, cuts[offsets] | (offsets < 0), folds[offsets], stints[offsets])


def _lao_words(words: Iterable[bytes]) -> set[bytes]:
    return {word for word in words if 0 < len(word) <= LONGEST and word[0] >= FIRST_LAO}


def _spell(words: Iterable[str]) -> set[bytes]:
    gaps = find_gaps("\n".join(words))
    return _lao_words(read_symbols(gaps.letters, gaps.states)[0].tobytes().split(bytes([EDGE])))


def _trie(patterns: set[bytes]) -> tuple[dict[bytes, int], NDArray[np.int32]]:
    prefixes = {pattern[:length] for pattern in patterns for length in range(len(pattern) + 1)}
    if len(prefixes) > MAX_NODES:
        raise DataError(f"the words make a trie beyond the limit of {MAX_NODES:,} nodes; train on fewer")
    ordered = sorted(sorted(prefixes), key=len)
    nodes = {prefix: node for node, prefix in enumerate(ordered)}
    return nodes, np.array([nodes[prefix[:-1]] * SYMBOLS + prefix[-1] for prefix in ordered[1:]], np.int32)


def _matches(symbols: Integers, edges: NDArray[np.int32]) -> Iterator[tuple[Integers, Integers]]:
    """The starts and the nodes of the trie's matches with one symbol, with two, and so on."""
    children = np.zeros((len(edges) + 1) * SYMBOLS, np.int32)
    children[edges] = np.arange(1, len(edges) + 1)
    starts = np.arange(len(symbols) - WINDOW + 1, dtype=np.int32)
    nodes = np.zeros_like(starts)
    for length in range(LONGEST):
        nodes = children[nodes * SYMBOLS + symbols.take(starts + length, mode="clip")]
        starts, nodes = starts[nodes > 0], nodes[nodes > 0]
        yield starts, nodes


def _traits(place: int, length: int, counts: Integers, listed: NDArray[np.bool_]) -> list[Integers]:
    """Columns for the gap at `place` in some words.

    `counts` says how often each string occurs, is a token, has this gap open, and is cut there.
    """
    seen, whole, opened, cut = counts
    role = 0 if place == 0 else 2 if place == length else 1
    size = np.digitize(length, _LENGTHS)
    share = np.digitize(whole / np.maximum(seen, 1), _SHARES)
    odds = np.digitize(np.log((cut + 0.5) / (opened - cut + 0.5)), _LOG_ODDS)
    often = np.digitize(whole, _COUNTS)
    bins = [(size, listed + 2 * (whole > 0)), (size, share), (often, share), (size, odds)]
    return [
        SPACE_COLUMNS + np.ravel_multi_index((kind, role, first, second), _TRAITS)
        for kind, (first, second) in enumerate(bins)
    ]


def _ones(entries: list[tuple[Integers, Integers]], shape: tuple[int, int]) -> sparse.csr_array:
    rows, columns = (np.concatenate(part, dtype=np.int32) for part in zip(*entries, strict=True))
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)


def features_of(examples: Examples, lexicon: Iterable[str]) -> Features:
    symbols, cuts, gaps = examples.symbols, examples.cuts, examples.open_gaps
    spelt, extra = symbols.tobytes(), _spell(lexicon)
    words = _lao_words(spelt[start:end] for start, end in pairwise(np.flatnonzero(cuts).tolist())) | extra
    numbers, edges = _trie(words | {spelt[i : i + LONGEST_NGRAM] for i in range(len(spelt))})
    is_word, is_listed = np.zeros((2, len(numbers)), np.bool_)
    is_word[[numbers[word] for word in words]] = is_listed[[numbers[word] for word in extra]] = True
    rows = np.full(len(symbols) + LANES, -1, np.int32)
    rows[gaps] = np.arange(len(gaps))
    cuts_so_far = np.cumsum(cuts)
    first_cell = SPACE_COLUMNS + _TRAIT_COLUMNS

    all_cells = np.arange(len(numbers) * LANES)
    of_cells: list[tuple[Integers, Integers]] = [(all_cells, first_cell + all_cells)]
    spaces = gaps[examples.states[gaps] == OPEN_AT_SPACE]
    of_gaps: list[tuple[Integers, Integers]] = [
        (rows[spaces], place * SYMBOLS + symbols[spaces - WINDOW + place].astype(np.int32))
        for place in range(2 * WINDOW)
    ]
    for length, (level, (starts, nodes)) in enumerate(
        zip(levels(edges), _matches(symbols, edges), strict=True), 1
    ):
        if length <= LONGEST_NGRAM:
            for place in range(length - WINDOW, WINDOW + 1):
                at = rows[starts + place]
                of_gaps.append((at[at >= 0], first_cell + nodes[at >= 0] * LANES + LONGEST - length + place))

        known = level.start + np.flatnonzero(is_word[level])
        starts, nodes = starts[is_word[nodes]], nodes[is_word[nodes]]
        which, folds = np.searchsorted(known, nodes), examples.folds[starts]
        whole = (
            cuts[starts] & cuts[starts + length] & (cuts_so_far[starts + length - 1] == cuts_so_far[starts])
        )
        for place in range(length + 1 if len(known) else 0):
            at, lane = rows[starts + place], LONGEST - length + place
            events = (np.ones_like(whole), whole, at >= 0, (at >= 0) & cuts[starts + place])
            by_fold = np.stack(
                [
                    np.bincount((which * FOLDS + folds)[event], minlength=len(known) * FOLDS)
                    for event in events
                ]
            ).reshape(len(events), -1, FOLDS)
            totals = by_fold.sum(axis=2)
            of_cells += [(known * LANES + lane, c) for c in _traits(place, length, totals, is_listed[known])]

            elsewhere = totals[:, which] - by_fold[:, which, folds]
            used = (at >= 0) & ((elsewhere[1] > 0) | is_listed[nodes])
            columns = _traits(place, length, elsewhere[:, used], is_listed[nodes[used]])
            if length > LONGEST_NGRAM:
                columns.append(first_cell + nodes[used] * LANES + lane)
            of_gaps += [(at[used], column) for column in columns]
    first_stint = first_cell + len(all_cells)
    of_gaps.append((rows[gaps], first_stint + examples.stints[gaps]))
    width = first_stint + int(examples.stints.max()) + 1
    return Features(
        edges, first_stint, _ones(of_gaps, (len(gaps), width)), _ones(of_cells, (len(all_cells), width))
    )
