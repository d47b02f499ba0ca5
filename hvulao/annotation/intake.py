"""Bringing sentences into a project, from raw text, and listing those that are dropped."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hvulao.annotation.project import Project
from hvulao.annotation.second_readings import choose_second_readings
from hvulao.corpus.layers import holds_tags
from hvulao.errors import DataError, InputError
from hvulao.files.escaping import delimited
from hvulao.files.reading import read_lines
from hvulao.files.writing import write_text
from hvulao.lao.characters import DEPENDENTS, LAO_LETTERS
from hvulao.lao.normalisation import content_key, normalise

MIN_LETTERS = 8
MAX_CHARACTERS = 2000
DROPPED = "dropped.tsv"
_JSON = re.compile(r'\s*(?:\[\s*$|\[[\[{"]|\{")')

_LAO_LETTER = re.compile(f"[{LAO_LETTERS}]")
_BROKEN_START = re.compile(f"[{DEPENDENTS}]")


class Dropped(NamedTuple):
    source: str
    line: int
    reason: str
    text: str


@dataclass
class Intake:
    added: int = 0
    normalised: int = 0
    flagged: int = 0
    dropped: list[Dropped] = field(default_factory=list)

    @property
    def reasons(self) -> Counter[str]:
        return Counter(dropped.reason for dropped in self.dropped)


def tidy(line: str) -> str:
    return " ".join(normalise(line).split())


def _unfit(text: str, min_letters: int) -> str | None:
    if len(text) > MAX_CHARACTERS:
        return f"over {MAX_CHARACTERS:,} characters"
    if not text:
        return "blank"
    if (letters := len(_LAO_LETTER.findall(text))) < min_letters or not content_key(text):
        return f"fragment, with under {min_letters} Lao letters" if letters else "no Lao"
    if min_letters and _BROKEN_START.match(text):
        return "fragment, starting inside a syllable"
    return None


def take(
    db: sqlite3.Connection, intake: Intake, text: str, split: str, source: str, line: int, min_letters: int
) -> int | None:
    """The new sentence's id, or None if it is dropped."""
    reason = _unfit(text, min_letters)
    row = not reason and (
        db.execute(
            """INSERT INTO sentences (text, key, split, source, line) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT DO NOTHING RETURNING id""",
            (text, content_key(text), split, source, line),
        ).fetchone()
    )
    if not row:
        intake.dropped.append(Dropped(source, line, reason or "duplicate", text[:MAX_CHARACTERS]))
        return None
    intake.added += 1
    return int(row[0])


def printable(name: str) -> str:
    return normalise(name.encode(errors="replace").decode())


def add_raw(
    project: Project,
    paths: Iterable[Path],
    intake: Intake | None = None,
    *,
    source: str | None = None,
    split: str = "train",
    min_letters: int = MIN_LETTERS,
) -> Intake:
    """Add files with one sentence on each line. `source` is recorded in place of their names."""
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", split):
        raise InputError(f'"{split}" cannot name a split; use small letters, digits and _, as in train')
    intake = intake or Intake()
    with project.writing() as db:
        for path in paths:
            lines, name = read_lines(path), printable(source or path.name)
            if lines and (_JSON.match(lines[0]) or holds_tags("\n".join(lines))):
                raise InputError(
                    f"{path}:1: found JSON or tags, expected a sentence; give a tagged file as --tagged"
                )
            for number, line in enumerate(lines, 1):
                text = tidy(line)
                if take(db, intake, text, split, name, number, min_letters):
                    intake.normalised += text != line
        choose_second_readings(db)
    return intake


def require_sentences(project: Project, intake: Intake) -> None:
    with project.reading() as db:
        if db.execute("SELECT 1 FROM sentences").fetchone() is None:
            why = "; ".join(f"{reason}: {count:,}" for reason, count in intake.reasons.most_common())
            raise DataError(
                f"found no usable sentence ({why or 'no lines'}); give Lao text, one sentence a line"
            )


def list_dropped(folder: Path, intake: Intake, inputs: Iterable[Path]) -> Path | None:
    """Write what was dropped, if anything was, and give the file."""
    if not intake.dropped:
        return None
    write_text(folder / DROPPED, delimited([Dropped._fields, *intake.dropped]), inputs)
    return folder / DROPPED
