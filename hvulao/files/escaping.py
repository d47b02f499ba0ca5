"""Keeping users' text as text in terminals, spreadsheets, Markdown and LaTeX."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

_UNSEEN = re.compile(
    r"[\x00-\x1f\x7f-\xa0\xad\u061c\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Unicode gives control characters no name.
_CONTROL_NAMES = {
    "\x00": "NULL",
    "\t": "TAB",
    "\n": "LINE FEED",
    "\x0b": "VERTICAL TAB",
    "\x0c": "FORM FEED",
    "\r": "CARRIAGE RETURN",
    "\x1b": "ESCAPE",
    "\x85": "NEXT LINE",
}
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def character_name(character: str) -> str:
    """`U+200B ZERO WIDTH SPACE`."""
    return f"U+{ord(character):04X} {unicodedata.name(character, _CONTROL_NAMES.get(character, ''))}".strip()


def visible(text: str) -> str:
    """Spell out as `<U+200B>` each character that a terminal would hide or obey."""
    return _UNSEEN.sub(lambda match: f"<U+{ord(match[0]):04X}>", text)


def spreadsheet_cell(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    Text that starts with an apostrophe gets one too, so dropping one leading apostrophe restores any cell.
    """
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@", "'")):
        return f"'{value}"
    return value


def delimited(rows: Iterable[Iterable[object]], delimiter: str = "\t") -> str:
    """TSV or CSV with one line for each row, safe to open in a spreadsheet."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n").writerows(
        [spreadsheet_cell(visible(cell) if isinstance(cell, str) else cell) for cell in row] for row in rows
    )
    return buffer.getvalue()


def markdown(text: str) -> str:
    """Text for a line or a table cell of Markdown."""
    return re.sub(r"[\\`*_\[\]<>|&~#!$@]", r"\\\g<0>", visible(text))


def latex(text: str) -> str:
    return visible(text).translate(_LATEX)
