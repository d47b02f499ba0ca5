"""Bringing sentences into a project, from raw text or from a release."""

import json
import logging
import random
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hvulao.annotation import precedents
from hvulao.annotation.overlay import over_raw
from hvulao.annotation.project import Project, set_setting, setting
from hvulao.corpus.loading import checksum, load_corpus
from hvulao.corpus.models import Sentence
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset
from hvulao.errors import DataError, InputError
from hvulao.files.collector import collector_paused
from hvulao.files.escaping import delimited
from hvulao.files.reading import read_lines
from hvulao.files.writing import write_text
from hvulao.lao.characters import DEPENDENTS, LAO_LETTERS
from hvulao.lao.normalisation import content_key, normalise

log = logging.getLogger(__name__)

MIN_LETTERS = 8
MAX_CHARACTERS = 2000
DROPPED = "dropped.tsv"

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


def _tidy(line: str) -> str:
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


def _take(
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


def _printable(name: str) -> str:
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
            lines, name = read_lines(path), _printable(source or path.name)
            if lines and lines[0].strip()[:2] in ("[", "[[", "[{", '{"'):
                raise InputError(f"{path}:1: found JSON, expected a sentence; give a tagged file as --tagged")
            for number, line in enumerate(lines, 1):
                text = _tidy(line)
                if _take(db, intake, text, split, name, number, min_letters):
                    intake.normalised += text != line
        _choose_second_readings(db)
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


def _without_unknown_tags(sentences: list[Sentence], tagset: Tagset) -> list[Sentence]:
    """The sentences as the other commands load them: one unknown tag costs a sentence all its tags."""
    unknown = {tag for sentence in sentences for tag in sentence.pos_tags or ()}.difference(tagset)
    if unknown:
        log.warning(
            "some words have no tag, because the project's tagset lacks %s; to keep such tags, "
            "start a project with --tagset",
            ", ".join(tag[:20] for tag in sorted(unknown)[:8]),
        )
    return [
        s if unknown.isdisjoint(s.pos_tags or ()) else s.model_copy(update={"pos_tags": None})
        for s in sentences
    ]


def _findings(
    release: Release, sentences: list[Sentence], tagset: Tagset
) -> dict[str | None, list[tuple[int, str]]]:
    """Each sentence's (priority, message): errors first, then the audit's findings, surest first."""
    from hvulao.audit.checks import ranked_suspects
    from hvulao.validators.validation import validate

    suspects = ranked_suspects(_without_unknown_tags(sentences, tagset), tagset=tagset)
    faults = validate(release, tagset=tagset).findings
    ranked = [
        *((f.sentence_id, f.rule, f.message) for f in faults if f.severity == "error"),
        *((sentences[s.sentence].id, s.fault.rule, s.fault.message) for s in suspects),
        *((f.sentence_id, f.rule, f.message) for f in faults if f.severity != "error"),
    ]
    found = defaultdict(list)
    for place, (sentence, rule, message) in enumerate(ranked):
        found[sentence].append((len(ranked) - place, f"{rule}: {message}"))
    return found


@collector_paused()
def add_release(project: Project, release: Release, intake: Intake | None = None) -> Intake:
    """Add a release's sentences with their own words and tags as proposals, the flagged ones first."""
    from hvulao.annotation.proposals import Proposal, doubt, origin_id, store_proposal
    from hvulao.models.loading import load_segmenter

    corpus = load_corpus(release, tagset=None)
    everything = [sentence for sentences in corpus.splits.values() for sentence in sentences]
    findings, judge = _findings(release, everything, project.tagset), load_segmenter()
    intake, seen = intake or Intake(), Counter[precedents.Precedent]()
    with project.writing() as db:
        origin = origin_id(db, {"model": "the release", "checksum": checksum(release)})
        # A sentence that is in two splits stays in the held-out one.
        for split, sentences in sorted(corpus.splits.items(), key=lambda item: item[0] == "train"):
            for sentence in sentences:
                text, place = _tidy(sentence.raw or sentence.text), corpus.places[sentence.id]
                source = _printable(place.file if release.root else Path(place.file).name)
                if not (number := _take(db, intake, text, split, source, place.line, min_letters=0)):
                    continue
                labelling = over_raw(sentence, text, project.tagset)
                words = labelling.words(text)
                proposal = Proposal(number, "release", labelling, doubt(judge, text, labelling))
                if list(map(content_key, words)) != list(map(content_key, sentence.tokens)):
                    note = f"The release's words do not spell this raw line: {sentence.segmented}"
                    proposal = proposal._replace(kind="projected", note=note)
                store_proposal(db, proposal, origin)
                seen.update(precedents.precedents_in(words, labelling.tags))
                if own := findings.get(sentence.id):
                    intake.flagged += 1
                    db.execute(
                        "UPDATE sentences SET priority = ?, findings = ? WHERE id = ?",
                        (own[0][0], json.dumps(list(dict.fromkeys(message for _, message in own))), number),
                    )
        precedents.add(db, seen)
        _choose_second_readings(db)
    return intake


@collector_paused()
def add_reference(project: Project, release: Release) -> None:
    """Let annotators see how `release` treats each string, without putting its sentences in the queue."""
    corpus, digest = load_corpus(release, project.tagset), checksum(release)
    seen = Counter(
        precedent
        for sentences in corpus.splits.values()
        for sentence in sentences
        for precedent in precedents.precedents_in(
            sentence.tokens, sentence.pos_tags or [None] * len(sentence.tokens)
        )
    )
    with project.writing() as db:
        if digest not in (known := setting(db, "references") or []):
            precedents.add(db, seen)
            set_setting(db, "references", [*known, digest])


def set_double_share(project: Project, share: float) -> None:
    """Set the share of sentences that two people read. Those that someone has begun stay as they are."""
    if not 0 <= share <= 1:
        raise InputError(f"{share} is not a share; give a number from 0 to 1")
    with project.writing() as db:
        set_setting(db, "double_share", share)
        _choose_second_readings(db)


def _choose_second_readings(db: sqlite3.Connection) -> None:
    """Draw among the untouched sentences afresh, so that every batch of text has its share."""
    untouched = [number for (number,) in db.execute("SELECT id FROM sentences WHERE state = 'untouched'")]
    db.execute("UPDATE sentences SET readers = 1, wanted = 1 WHERE state = 'untouched' AND readers = 2")
    size = round(setting(db, "double_share") * len(untouched))
    chosen = random.Random(len(untouched)).sample(untouched, size)
    db.executemany("UPDATE sentences SET readers = 2, wanted = 2 WHERE id = ?", zip(chosen))
