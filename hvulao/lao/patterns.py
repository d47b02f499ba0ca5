"""The runs that the guidelines keep whole: numbers, times, dates, URLs, addresses, Latin words and emoji."""

import regex

from hvulao.lao.characters import LAO_LETTERS, PICTOGRAPHS
from hvulao.lao.normalisation import ZERO_WIDTH

BEFORE_LAO = "/=#@"
"""Lao letters are part of a run only from one of these on."""

_WORD = r"[\p{Latin}\d][\p{Latin}\d\u0300-\u036f]*+"
# What comes before an `@` or a domain's ending has a bound, which keeps the search linear.
_HOST = r"(?:[A-Za-z0-9-]{1,63}+\.){1,6}"
_ENDINGS = "com|org|net|edu|gov|int|info|biz|io|ai|app|dev|tv|co|la|vn|th|cn|kh|jp|kr|uk|us|au|fr|de|ru"
_IN_URL = r"[\p{Latin}0-9\-._~:/?#@!$&*+,;=%]"
# Lao puts no space after a URL, so its letters count only where they open a part of the path or a value.
_REST_OF_URL = (
    rf"(?:{_IN_URL}|\({_IN_URL}{{1,200}}+\)|(?<=[/=])(?<!//[^/]{{1,253}}/)[{LAO_LETTERS}][{LAO_LETTERS}_]*+)*"
    r"(?<![.,;:!?])"
)
_PICTOGRAPH = r"\p{Extended_Pictographic}[\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f]*+"
_EMOJI = rf"\p{{Regional_Indicator}}{{2}}|{_PICTOGRAPH}(?:\u200d{_PICTOGRAPH})*+"

_PATTERNS = {
    "email": rf"[A-Za-z0-9][A-Za-z0-9._%+-]{{0,63}}+@{_HOST}[A-Za-z]{{2,}}",
    "url": rf"(?i:(?:https?|ftp)://|www\.)(?=[A-Za-z0-9]){_REST_OF_URL}"
    rf"|{_HOST}(?:{_ENDINGS})(?![A-Za-z0-9])(?::\d+)?(?:/{_REST_OF_URL})?",
    "hashtag": rf"#(?:{_WORD}(?:_++{_WORD})*+|[{LAO_LETTERS}][\p{{Latin}}\d{LAO_LETTERS}_]*+)",
    "mention": rf"@(?:{_WORD}(?:[._]++{_WORD})*+|[{LAO_LETTERS}]++)",
    "initials": r"(?:[A-Za-z]\.){2,}+(?![A-Za-z])|[A-Z](?:\.[A-Z])++(?![A-Za-z])",
    "run": rf"{_WORD}(?:(?:[-_\u2010\u2011]++|(?<=\d)[.,:/](?=\d)|(?<=\p{{L}})['’](?=\p{{L}})){_WORD})*+",
    "emoji": _EMOJI,
}
_PROTECTED = regex.compile(
    rf"(?=[\p{{Latin}}\d#@{PICTOGRAPHS}])(?:"
    + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items())
    + ")"
)
_KIND_OF_RUN = regex.compile(
    r"(?P<date>\d{1,4}([-/.])\d\d?\2\d{1,4})|(?P<time>\d\d?(?::\d\d){1,2})|(?P<number>[\d.,:/-]+)|(?P<latin>.+)"
)
_ZERO_WIDTH = regex.compile(f"[{ZERO_WIDTH}]")
_IGNORED = regex.compile(rf"(?!(?<={_PICTOGRAPH})\u200d\p{{Extended_Pictographic}})[{ZERO_WIDTH}]")


def whole_runs(text: str) -> list[tuple[int, int, str]]:
    """`protected_spans` without telling numbers, times, dates and Latin words apart: each is a `run`."""
    if not _ZERO_WIDTH.search(text):
        return [(*match.span(), match.lastgroup or "") for match in _PROTECTED.finditer(text)]
    ignored = {match.start() for match in _IGNORED.finditer(text)}
    kept = [offset for offset in range(len(text)) if offset not in ignored]
    matches = _PROTECTED.finditer("".join([text[offset] for offset in kept]))
    return [(kept[match.start()], kept[match.end() - 1] + 1, match.lastgroup or "") for match in matches]


def protected_spans(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each run that must not be cut, in order. None holds a space.

    The kinds are `number`, `time`, `date`, `latin`, `initials`, `url`, `email`, `hashtag`, `mention`
    and `emoji`. Zero-width characters do not break a run.
    """
    spans = []
    for start, end, kind in whole_runs(text):
        finer = _KIND_OF_RUN.fullmatch(_ZERO_WIDTH.sub("", text[start:end])) if kind == "run" else None
        spans.append((start, end, (finer and finer.lastgroup) or kind))
    return spans
