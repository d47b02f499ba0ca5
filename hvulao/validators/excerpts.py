"""Short quotations for messages, with the place at fault between ⟦ and ⟧."""

import unicodedata

from hvulao.corpus.edits import blocks

_CONTEXT = 10
_LONGEST = 40
_MOST_DIFFERENCES = 3


def _is_mark(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and unicodedata.category(text[offset])[0] == "M"


def _widened(text: str, start: int, end: int) -> tuple[int, int]:
    """A bracket between a letter and its marks would garble both."""
    least, most = start - 3, end + 3
    while start > least and _is_mark(text, start):
        start -= 1
    while end < most and _is_mark(text, end):
        end += 1
    return start, end


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _widened(text, 0, _LONGEST)[1]]}…"


def marked(text: str, start: int, end: int) -> str:
    start, end = _widened(text, start, end)
    before, after = _widened(text, max(start - _CONTEXT, 0), end + _CONTEXT)
    middle = f"{text[before:start]}⟦{shortened(text[start:end])}⟧{text[end:after]}"
    return f'"{"…" * (before > 0)}{middle}{"…" * (after < len(text))}"'


def differences(found: str, expected: str) -> str:
    """`found "ab⟦c⟧", expected "ab⟦d⟧"`, for the first few places where the two differ."""
    places: list[list[int]] = []
    for equal, *place in blocks(found, expected):
        if not equal and places and place[0] - places[-1][1] < _CONTEXT // 2:
            places[-1][1::2] = place[1::2]
        elif not equal:
            places.append(place)
    parts = [
        f"found {marked(found, start, end)}, expected {marked(expected, target_start, target_end)}"
        for start, end, target_start, target_end in places[:_MOST_DIFFERENCES]
    ]
    if len(places) > _MOST_DIFFERENCES:
        parts.append(f"and {len(places) - _MOST_DIFFERENCES} more")
    return "; ".join(parts)
