"""Matching two lists of sentences by content, so that one fault disturbs only its own place.

Exact matches in order pin most of both lists. What is left lies in short gaps, where sentences were moved,
rewritten, merged or split. Every step takes time in proportion to the text.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hvulao.corpus.edits import RELATED, blocks, distance, similarity

_MAX_ROUNDS = 8
_MAX_GAP_CELLS = 150
_MAX_MOVE_COMPARISONS = 10_000
_MAX_REWRITTEN_RUN = 20
_MOVED_SIMILARITY = 0.8
_EDGE = 12

# How many sentences on each side can form a link, and the edits that such a link has to save.
_SHAPES = {(2, 2): 4, (2, 3): 5, (3, 2): 5} | {
    shape: n - 1 for n in range(1, 17) for shape in ((1, n), (n, 1))
}
_UNMATCHED_COST = 0.6

Indices = Sequence[int]


class Link(NamedTuple):
    """These sentences on the left are those on the right. An empty range marks where its side lacks them."""

    left: range
    right: range
    moved: bool = False

    @property
    def one_to_one(self) -> bool:
        return len(self.left) == len(self.right) == 1


def align(left: Sequence[str], right: Sequence[str]) -> list[Link]:
    """Links that hold each index of each side once, in the order of the left."""
    return _Aligner(left, right).run()


def _one(index: int) -> range:
    return range(index, index + 1)


def _longest_ascent(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs that ascend on both sides."""
    pairs.sort()
    tails: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(tails, j)
        tails[length : length + 1] = [j]
        lengths.append(length)
    chosen, wanted = [], len(tails) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            chosen.append(pair)
            wanted -= 1
    return chosen[::-1]


def _runs(indices: Indices) -> Iterator[range]:
    start = 0
    for end in range(1, len(indices) + 1):
        if end == len(indices) or indices[end] != indices[end - 1] + 1:
            yield range(indices[start], indices[end - 1] + 1)
            start = end


class _Aligner:
    def __init__(self, left: Sequence[str], right: Sequence[str]) -> None:
        self.left, self.right = left, right
        self.links: list[Link] = []
        self.left_free, self.right_free = [True] * len(left), [True] * len(right)

    def run(self) -> list[Link]:
        gaps = self.pin_exact_matches()
        self.link_exact_moves([i for a, _ in gaps for i in a], [j for _, b in gaps for j in b])
        for a, b in gaps:
            self.link_similar(*self.free(a, b), [lambda key: key[:_EDGE], lambda key: key[-_EDGE:]])
        self.link_similar_moves(*self.free(range(len(self.left)), range(len(self.right))))
        self.link_leftovers()
        return sorted(self.links, key=lambda link: (link.left.start, link.left.stop, link.right.start))

    def link(self, a: range, b: range, moved: bool = False) -> None:
        self.links.append(Link(a, b, moved))
        for i in a:
            self.left_free[i] = False
        for j in b:
            self.right_free[j] = False

    def link_pairs(self, a: Indices, b: Indices) -> None:
        self.links += [Link(range(i, i + 1), range(j, j + 1)) for i, j in zip(a, b, strict=True)]
        for i, j in zip(a, b, strict=True):
            self.left_free[i] = self.right_free[j] = False

    def free(self, a: Indices, b: Indices) -> tuple[list[int], list[int]]:
        return [i for i in a if self.left_free[i]], [j for j in b if self.right_free[j]]

    def pin_exact_matches(self) -> list[tuple[range, range]]:
        """Link what is equal and in order, and return the gaps between."""
        gaps, pending = [], [(range(len(self.left)), range(len(self.right)), 0)]
        while pending:
            a, b, round_ = pending.pop()
            a, b = self.link_equal_starts(a, b)
            a, b = (side[::-1] for side in self.link_equal_starts(a[::-1], b[::-1]))
            anchors = []
            if a and b and len(a) + len(b) > 2 and round_ < _MAX_ROUNDS:
                anchors = self.anchors(a, b, str) or self.anchors_among_repeats(a, b)
            if not anchors:
                gaps.append((a, b))
                continue
            self.link_pairs([a[i] for i, _ in anchors], [b[j] for _, j in anchors])
            for (i, j), (next_i, next_j) in pairwise([(-1, -1), *anchors, (len(a), len(b))]):
                if next_i - i + next_j - j > 2:
                    pending.append((a[i + 1 : next_i], b[j + 1 : next_j], round_ + 1))
        return sorted(gaps, key=lambda gap: (gap[0].start, gap[1].start))

    def link_equal_starts(self, a: range, b: range) -> tuple[range, range]:
        """Link sentences from the start for as long as they spell the same, wherever they break."""
        while True:
            pairs = enumerate(zip(a, b, strict=False))
            same = next((n for n, (i, j) in pairs if self.left[i] != self.right[j]), min(len(a), len(b)))
            self.link_pairs(a[:same], b[:same])
            a, b = a[same:], b[same:]
            if not (a and b and (counts := self.equal_run(a, b))):
                return a, b
            self.link(a[: counts[0]][:: a.step], b[: counts[1]][:: b.step])
            a, b = a[counts[0] :], b[counts[1] :]

    def equal_run(self, a: range, b: range) -> tuple[int, int] | None:
        """How many sentences from the start of each side spell the same text, if any do."""
        sides = [(self.left[i][:: a.step] for i in a), (self.right[j][:: b.step] for j in b)]
        counts, ahead, matched, behind = [1, 0], next(sides[0]), 0, 1
        while ahead and (piece := next(sides[behind], "")):
            counts[behind] += 1
            remaining = len(ahead) - matched
            if not ahead.startswith(piece[:remaining], matched):
                break
            if len(piece) == remaining:
                return counts[0], counts[1]
            if len(piece) < remaining:
                matched += len(piece)
            else:
                ahead, matched, behind = piece, remaining, 1 - behind
        return None

    def anchors(self, a: Indices, b: Indices, part: Callable[[str], str]) -> list[tuple[int, int]]:
        """Positions in `a` and `b` that share a `part` which is as frequent on one side as on the other."""
        in_a: dict[str, list[int]] = defaultdict(list)
        in_b: dict[str, list[int]] = defaultdict(list)
        for places, keys, indices in ((in_a, self.left, a), (in_b, self.right, b)):
            for position, index in enumerate(indices):
                places[part(keys[index])].append(position)
        shared = (key for key, places in in_a.items() if key and len(in_b.get(key, ())) == len(places))
        return _longest_ascent([pair for key in shared for pair in zip(in_a[key], in_b[key], strict=True)])

    def anchors_among_repeats(self, a: range, b: range) -> list[tuple[int, int]]:
        numbers: dict[str, int] = {}
        ours = [numbers.setdefault(self.left[i], len(numbers)) for i in a]
        theirs = [numbers.setdefault(self.right[j], len(numbers)) for j in b]
        return [
            (i, i - block.start + block.target_start)
            for block in blocks(ours, theirs)
            if block.equal
            for i in range(block.start, block.end)
        ]

    def link_exact_moves(self, a: Indices, b: Indices) -> None:
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for j in b:
            waiting[self.right[j]].append(j)
        for i in a:
            if self.left[i] and (places := waiting.get(self.left[i])):
                self.link(_one(i), _one(places.popleft()), moved=True)

    def link_similar(self, a: Indices, b: Indices, edges: list[Callable[[str], str]]) -> None:
        """Link within a gap. A long one is first cut where sentences begin, or end, alike."""
        if not a or not b:
            return
        if 1 < len(a) * len(b) <= _MAX_GAP_CELLS:
            self.link_cheapest(a, b)
        elif edges and len(a) * len(b) > 1:
            after = len(edges) == 1
            cuts = [(i + after, j + after) for i, j in self.anchors(a, b, edges[0])]
            for (i, j), (next_i, next_j) in pairwise([(0, 0), *cuts, (len(a), len(b))]):
                self.link_similar(a[i:next_i], b[j:next_j], edges[1:])
        else:
            for i, j in zip(a, b, strict=False):
                if similarity(self.left[i], self.right[j]) >= RELATED:
                    self.link(_one(i), _one(j))

    def link_cheapest(self, a: Indices, b: Indices) -> None:
        """Dynamic programming over the shapes of link, as in Gale and Church, with edits as the cost."""
        best = {(0, 0): (0.0, 0, 0)}
        for i in range(len(a) + 1):
            for j in range(not i, len(b) + 1):
                options = []
                if i:
                    options.append((best[i - 1, j][0] + _UNMATCHED_COST * len(self.left[a[i - 1]]), 1, 0))
                if j:
                    options.append((best[i, j - 1][0] + _UNMATCHED_COST * len(self.right[b[j - 1]]), 0, 1))
                for (m, n), penalty in _SHAPES.items():
                    if m <= i and n <= j and (edits := self.cost(a[i - m : i], b[j - n : j])) is not None:
                        options.append((best[i - m, j - n][0] + edits + penalty, m, n))
                best[i, j] = min(options)
        i, j = len(a), len(b)
        while i and j:
            _, m, n = best[i, j]
            if m * n > 1 or (m * n and similarity(self.left[a[i - 1]], self.right[b[j - 1]]) >= RELATED):
                self.link(range(a[i - m], a[i - 1] + 1), range(b[j - n], b[j - 1] + 1))
            i, j = i - m, j - n

    def cost(self, a: Indices, b: Indices) -> int | None:
        ours, theirs = [self.left[i] for i in a], [self.right[j] for j in b]
        if a[-1] - a[0] >= len(a) or b[-1] - b[0] >= len(b) or not all(ours + theirs):
            return None
        source, target = "".join(ours), "".join(theirs)
        edits = distance(source, target)
        # An unrelated pair keeps its cost, or a close neighbour would carry it into a wider link.
        fits = len(a) == len(b) == 1 or edits <= (1 - RELATED) * max(len(source), len(target))
        return edits if fits else None

    def link_similar_moves(self, a: Indices, b: Indices) -> None:
        if len(a) * len(b) > _MAX_MOVE_COMPARISONS:
            return
        for i in a:
            scores = [(similarity(self.left[i], self.right[j]), j) for j in b if self.right_free[j]]
            if self.left[i] and scores and max(scores)[0] >= _MOVED_SIMILARITY:
                self.link(_one(i), _one(max(scores)[1]), moved=True)

    def link_leftovers(self) -> None:
        """Between two links in order, as many left as right were rewritten in place; others are unmatched."""
        if not any(self.left_free) and not any(self.right_free):
            return
        ends = range(len(self.left), len(self.left)), range(len(self.right), len(self.right))
        in_order = sorted((link for link in self.links if not link.moved), key=lambda link: link.left.start)
        i = j = 0
        for following in [*in_order, Link(*ends)]:
            if following.left.start > i or following.right.start > j:
                a, b = self.free(range(i, following.left.start), range(j, following.right.start))
                # Readers drop the blank lines that close a file, so there the right side can be short.
                level = len(a) == len(b) or (len(a) > len(b) > 0 and not following.left)
                if level and sum(bool(self.right[k]) for k in b) <= _MAX_REWRITTEN_RUN:
                    self.link_pairs(a[: len(b)], b)
                    a, b, j = a[len(b) :], [], following.right.start
                self.links += [Link(run, range(j, j)) for run in _runs(a)]
                self.links += [Link(range(i, i), run) for run in _runs(b)]
            i, j = following.left.stop, following.right.stop
