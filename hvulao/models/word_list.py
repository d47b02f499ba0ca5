"""A user's words, which stay whole whatever a model says."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hvulao.errors import InputError
from hvulao.models.compiling import compiled, interpreted
from hvulao.models.gaps import CUT, CUT_AT_SPACE, DROPPED, JOIN, LINE_END, Gaps, find_gaps

MAX_WORD_CHARACTERS = 200


class WordList:
    """A trie of words. An edge is its node's number and its letter, packed in one integer."""

    def __init__(self, words: Sequence[str], keep_spaces: bool) -> None:
        children: dict[int, int] = {}
        with interpreted():
            gaps = find_gaps("\n".join(words), keep_spaces)
        letters, states = gaps.letters.tolist(), gaps.states.tobytes()
        ends, parted, start = [], [], 0
        for word in words:
            if len(word) > MAX_WORD_CHARACTERS:
                raise InputError(
                    f'the word "{word[:20]}…" is longer than the limit of {MAX_WORD_CHARACTERS} characters; '
                    "list one word on each line"
                )
            node, here = 0, slice(start, start + len(word))
            for letter in filter(None, letters[here]):
                node = children.setdefault(node << 21 | letter, len(children) + 1)
            ends.append(node)
            if CUT_AT_SPACE in states[here] or "\t" in word.strip():
                parted.append(word)
            start = here.stop + 1
        if parted:
            logging.getLogger(__name__).warning(
                f'{len(parted):,} of the listed words, such as "{parted[0]}", hold a tab, or a space that '
                "always parts tokens; list one word on each line, and nothing else"
            )
        self._edges = np.array(sorted(children), np.int64)
        self._children = np.array([children[edge] for edge in self._edges.tolist()], np.int64)
        self._is_word = np.zeros(len(children) + 1, np.bool_)
        self._is_word[ends] = True

    def force(self, gaps: Gaps) -> None:
        """Make a token of each listed word: the leftmost first, and of those the longest."""
        _force(gaps.states, gaps.letters, self._edges, self._children, self._is_word)


@compiled
def _force(
    states: NDArray[np.uint8],
    letters: NDArray[np.uint32],
    edges: NDArray[np.int64],
    children: NDArray[np.int64],
    is_word: NDArray[np.bool_],
) -> None:
    kept = np.flatnonzero((states < DROPPED) | (states == LINE_END))
    start = 0
    while start < len(kept):
        node, end = 0, start
        for k in range(start, len(kept) if states[kept[start]] != JOIN else start):
            i = kept[k]
            if states[i] == LINE_END or (k > start and states[i] == CUT_AT_SPACE):
                break
            if letters[i]:
                edge = node << 21 | np.int64(letters[i])
                place = np.searchsorted(edges, edge)
                if place == len(edges) or edges[place] != edge:
                    break
                node = children[place]
            if is_word[node] and node and (k + 1 == len(kept) or states[kept[k + 1]] != JOIN):
                end = k + 1
        if end > start:
            for k in range(start, end):
                states[kept[k]] = max(states[kept[k]], CUT) if k == start else JOIN
            if end < len(kept) and states[kept[end]] not in (CUT_AT_SPACE, LINE_END):
                states[kept[end]] = CUT
        start = max(end, start + 1)
