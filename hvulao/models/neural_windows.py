"""Text as an encoder sees it: subword pieces tied to characters, in overlapping windows."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

WINDOW = 128
"""Pieces in a window, the two special ones included: the paper's length."""
NOWHERE = -1
"""The offset of a piece that stands for no character of its own."""

# Bounded, because a run of unknown characters becomes one piece however long it is.
_RUN = re.compile(r"\S{1,1000}")


class Window(NamedTuple):
    ids: Integers
    offsets: Integers
    """For each piece, the character at which it starts, or `NOWHERE`. No character has two."""
    seen: range
    """The characters that the window covers."""
    kept: range
    """Those that are decided here, not in a neighbour that has more context for them."""


def windows(tokenizer: Any, texts: Sequence[str], size: int = WINDOW) -> Iterator[list[Window]]:
    """The windows of each text. Their `kept` ranges tile it; a blank text has none."""
    # XLM-R's offsets drift after a run of spaces. It never joins across a space, so runs can go singly.
    runs = [list(_RUN.finditer(text)) for text in texts]
    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    distinct = dict.fromkeys(run[0] for found in runs for run in found)
    pieces = {
        run: _pieces(run, backend.encode(run, add_special_tokens=False), tokenizer.unk_token_id)
        for run in distinct
    }
    first, last = [tokenizer.cls_token_id], [tokenizer.sep_token_id]
    for text, found in zip(texts, runs, strict=True):
        ids = [piece for run in found for piece in pieces[run[0]][0]]
        offsets = [at if at == NOWHERE else run.start() + at for run in found for at in pieces[run[0]][1]]
        yield [
            Window(np.array(first + ids[part] + last), np.array([NOWHERE, *offsets[part], NOWHERE]), *ranges)
            for part, *ranges in _parts(offsets, len(text), size - 2)
        ]


def _pieces(run: str, encoding: Any, unknown: int) -> tuple[list[int], list[int]]:
    """The pieces of a run without spaces, and where each starts. Exactly one starts at 0."""
    offsets, reached = [], NOWHERE
    for token, (start, _) in zip(encoding.tokens, encoding.offsets, strict=True):
        # A lone ▁ has the next piece's offset, and the pieces of an expanded ຳ, ໜ, ໝ or … share theirs.
        if token == "▁" or start <= reached or start >= len(run):
            offsets.append(NOWHERE)
        else:
            offsets.append(0 if reached == NOWHERE else start)
            reached = start
    if reached == NOWHERE:
        return [unknown], [0]
    return encoding.ids, offsets


def _parts(offsets: list[int], length: int, size: int) -> Iterator[tuple[slice, range, range]]:
    def character(piece: int) -> int:
        later = (offsets[i] for i in range(piece, len(offsets)) if offsets[i] != NOWHERE)
        return next(later, length) if piece else 0

    margin = (size + 2) // 8
    for start in range(0, max(len(offsets) - 2 * margin, min(len(offsets), 1)), size - 2 * margin):
        stop = start + size
        kept = range(
            character(start + margin if start else 0),
            character(stop - margin) if stop < len(offsets) else length,
        )
        if kept:
            yield slice(start, stop), range(character(start), character(stop)), kept
