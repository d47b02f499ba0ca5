"""Reading tagged JSON one entry at a time, so that a fault has a line and hides nothing after it."""

import json
import re
import sys
from operator import itemgetter
from typing import Any

from hvulao.corpus.entries import Entry, Flaw, Layer
from hvulao.files.reading import check_depth, too_deep

MAX_SYNTAX_ERRORS = 100
"""The json module counts lines from the top for each error, so recovery without end would be quadratic."""

_decode = json.JSONDecoder().raw_decode
_WORD_OF, _LABEL_OF = itemgetter("word"), itemgetter("label")
_BLANK = re.compile(r"[ \t\n]*")
_NEXT_ENTRY = re.compile(r"\][ \t\n]*+,?[ \t\n]*+(?=\[[ \t\n]*+\{)")
_WORD = re.compile(r'"word"\s*:\s*"([^"\n]*)"')
_ONE_ENTRY_A_LINE = re.compile(r"\s*+\[ *+\{[^\n]*\] *+\n\s*+\[")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json_layer(layer: Layer, content: str) -> None:
    """Fill `layer` from a list of sentences, or from JSON Lines."""
    reader = _Reader(layer, content)
    layer.word_lines = reader.word_lines
    named_json = layer.source.name.lower().endswith(".json")
    if _ONE_ENTRY_A_LINE.match(content) or not (named_json or re.match(r"\s*+\[\s*+\[", content)):
        if named_json:
            layer.flaws.append(
                Flaw("json-lines", 1, None, "found JSON Lines, expected one list of sentences")
            )
        reader.read_lines()
    else:
        reader.read_list()


def _describe(value: object) -> str:
    shown = json.dumps(value, ensure_ascii=False)
    return shown if len(shown) <= 60 else f"{shown[:60]}…"


class _Reader:
    def __init__(self, layer: Layer, content: str) -> None:
        self.layer, self.content = layer, content
        self.counted, self.line = 0, 1
        self.syntax_errors = 0

    def skip_blank(self, offset: int) -> int:
        return _BLANK.match(self.content, offset).end()  # type: ignore[union-attr]

    def line_at(self, offset: int) -> int:
        if offset >= self.counted:
            self.line += self.content.count("\n", self.counted, offset)
        else:
            self.line -= self.content.count("\n", offset, self.counted)
        self.counted = offset
        return self.line

    def word_lines(self, entry: Entry) -> list[int]:
        lines, line, start = [], entry.line, entry.offset
        if not isinstance(entry.value, list) or not entry.value:
            return [line] * len(entry.words)
        end = start
        for _ in entry.value:
            offset = self.skip_blank(self.skip_blank(end) + 1)
            line += self.content.count("\n", start, offset)
            start, end = offset, _decode(self.content, offset)[1]
            lines.append(line)
        return lines

    def read_lines(self) -> None:
        offset = self.skip_blank(0)
        while offset < len(self.content) and self.syntax_errors < MAX_SYNTAX_ERRORS:
            offset = self.skip_blank(self.read_entry(offset))

    def read_list(self) -> None:
        content, entries = self.content, self.layer.entries
        offset = self.skip_blank(0)
        if not content.startswith("[", offset):
            return self.reject_other_value(offset)
        offset = self.skip_blank(offset + 1)
        while not content.startswith("]", offset) or entries:
            errors = self.syntax_errors
            offset = self.skip_blank(self.read_entry(offset))
            if self.syntax_errors >= MAX_SYNTAX_ERRORS:
                return None
            if self.syntax_errors > errors:
                if offset == len(content):
                    return None
            elif content.startswith("]", offset):
                break
            elif content.startswith(",", offset):
                comma, offset = offset, self.skip_blank(offset + 1)
                if content.startswith("]", offset):
                    self.syntax_error(comma, "expected an entry after the comma", len(entries))
                    break
            else:
                self.syntax_error(offset, "expected , or ] after an entry", len(entries))
                if not content.startswith("[", offset) and (offset := self.next_entry(offset)) == len(
                    content
                ):
                    return None
        if (offset := self.skip_blank(offset + 1)) < len(content):
            self.syntax_error(offset, "expected nothing after the list", None)
        if entries and all(entry.damaged and not entry.text for entry in entries) and not self.syntax_errors:
            self.layer.flaws[:] = self.layer.flaws[:1]
            entries.clear()
        return None

    def reject_other_value(self, offset: int) -> None:
        try:
            value = self.decode(offset)[0]
        except ValueError as error:
            return self.syntax_error(getattr(error, "pos", offset), "expected a list of sentences", None)
        check_depth(value, self.layer.source)
        message = f"found {_describe(value)}, expected a list of sentences"
        return self.layer.flaws.append(Flaw("json-shape", self.line_at(offset), None, message))

    def decode(self, offset: int) -> tuple[Any, int]:
        try:
            return _decode(self.content, offset)
        except RecursionError:
            raise too_deep(f"{self.layer.source}:{self.line_at(offset)}") from None

    def next_entry(self, offset: int) -> int:
        following = _NEXT_ENTRY.search(self.content, offset)
        return following.end() if following else len(self.content)

    def syntax_error(self, offset: int, expectation: str, sentence: int | None) -> None:
        self.syntax_errors += 1
        seen = self.content[offset : offset + 20].partition("\n")[0]
        at_end = self.skip_blank(offset) == len(self.content)
        message = "the file ends too early; it was cut short" if at_end else f"found `{seen}`: {expectation}"
        if self.syntax_errors == MAX_SYNTAX_ERRORS:
            message += f"; reading stops after {MAX_SYNTAX_ERRORS} syntax errors"
        self.layer.cut_short |= at_end or self.syntax_errors == MAX_SYNTAX_ERRORS
        line = self.line_at(len(self.content.rstrip()) if at_end else offset)
        self.layer.flaws.append(Flaw("json-syntax", line, sentence, message, seen))

    def read_entry(self, start: int) -> int:
        """Add the entry at `start`, and return where it ends."""
        number, line = len(self.layer.entries) + 1, self.line_at(start)
        try:
            value, end = self.decode(start)
        except ValueError as error:
            cause = getattr(error, "msg", "a number too long to read").lower().removesuffix(" at")
            offset = getattr(error, "pos", start)
            # The file can also stop inside an escape, which the json module blames instead.
            if cause.startswith("unterminated") or ("escape" in cause and len(self.content) - offset < 7):
                offset = len(self.content)
            self.syntax_error(offset, cause, number)
            end = self.next_entry(start)
            if self.layer.cut_short and end == len(self.content):
                return end
            words = [_SURROGATE.sub("", word) for word in _WORD.findall(self.content, start, end)]
            entry = Entry.of_words(number, line, words, [None] * len(words))
            entry.odd_value, entry.damaged, entry.offset = self.content[start:end].strip(), True, start
            self.layer.entries.append(entry)
            return end
        try:
            words, tags = list(map(_WORD_OF, value)), list(map(sys.intern, map(_LABEL_OF, value)))
            entry = Entry.of_words(number, line, words, tags)
            # Encoding fails on half a surrogate pair, which a JSON escape can spell.
            (entry.text + "".join(tags)).encode()
            plain = isinstance(value, list) and sum(map(len, value)) == 2 * len(value)
        except (KeyError, TypeError, UnicodeEncodeError):
            plain = False
        if not plain:
            entry = self.odd_entry(number, line, start, value)
        entry.offset = start
        self.layer.entries.append(entry)
        return end

    def odd_entry(self, number: int, line: int, start: int, value: object) -> Entry:
        check_depth([value], f"{self.layer.source}:{line}")
        items = value if isinstance(value, list) else []
        words = [_string(item, "word") for item in items]
        entry = Entry.of_words(number, line, [w or "" for w in words], [_string(i, "label") for i in items])
        entry.odd_value, entry.offset = "null" if value is None else value, start
        entry.damaged = None in words or not isinstance(value, list)
        faults = [] if items else [(line, value, "a list of tokens")]
        for item, word, item_line in zip(items, words, self.word_lines(entry), strict=True):
            # A null label is how `repair` writes an absent tag, and has a rule of its own.
            if word is None or (_string(item, "label") is None and item.get("label", 0) is not None):
                faults.append((item_line, item, '{"word": text, "label": text}'))
        for fault_line, found, expected in faults:
            message = f"found {_describe(found)}, expected {expected}"
            self.layer.flaws.append(Flaw("json-shape", fault_line, number, message, message))
        return entry


def _string(item: object, key: str) -> str | None:
    value = item.get(key) if isinstance(item, dict) else None
    return value if isinstance(value, str) and not _SURROGATE.search(value) else None
