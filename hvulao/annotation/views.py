"""What the page is told about a sentence. An annotator learns nothing of any other reading."""

import json
import sqlite3
from itertools import pairwise
from typing import Any

from hvulao.annotation import precedents
from hvulao.annotation.adjudication import last_decision, readings
from hvulao.annotation.labelling import Labelling, allowed_cuts, parse
from hvulao.annotation.people import Person
from hvulao.annotation.project import Project, sentence_row
from hvulao.annotation.review import review_row
from hvulao.audit.guidelines import check_tokens
from hvulao.corpus.tagset import TAG_CLASSES

View = dict[str, Any]


def _advice(db: sqlite3.Connection, sentence: sqlite3.Row, labelling: Labelling) -> View:
    warnings = check_tokens(labelling.words(sentence["text"]))
    return {
        "warnings": [{"rule": rule, "word": word, "message": message} for rule, word, message in warnings],
        "precedents": precedents.look_up(db, sentence, labelling),
    }


def _sentence(db: sqlite3.Connection, sentence: sqlite3.Row, labelling: Labelling) -> View:
    text, proposal = sentence["text"], parse(sentence["proposed"])
    cuts = [*allowed_cuts(text, proposal), len(text)]
    return {
        "sentence": sentence["id"],
        "source": f"{sentence['source']}:{sentence['line']}",
        # JavaScript counts UTF-16 units, so the page gets the text ready cut, and never indexes it.
        "clusters": [{"start": start, "text": text[start:end]} for start, end in pairwise(cuts)],
        "proposal": proposal.model_dump(),
        "proposer": json.loads(sentence["details"])["model"],
        "notes": [*filter(None, [sentence["note"]]), *json.loads(sentence["findings"])],
        "labelling": labelling.model_dump(),
        "advice": _advice(db, sentence, labelling),
    }


def advice(project: Project, sentence: int, labelling: Labelling) -> View:
    """The guideline warnings and the precedents for a labelling in the making."""
    with project.reading() as db:
        row = sentence_row(db, sentence)
        labelling.check(range(len(row["text"])), project.tagset)
        return _advice(db, row, labelling)


def review_view(project: Project, person: Person, review: int) -> View:
    with project.reading() as db:
        row = review_row(db, person, review)
        own = {name: row[name] for name in ("id", "revision", "state", "comment")}
        return own | _sentence(db, sentence_row(db, row["sentence"]), parse(row["labelling"]))


def dispute_view(project: Project, sentence: int) -> View:
    with project.reading() as db:
        row, reviews, last = sentence_row(db, sentence), readings(db, sentence), last_decision(db, sentence)
        start = row["accepted"] or (reviews[0]["labelling"] if reviews else row["proposed"])
        return _sentence(db, row, parse(start)) | {
            "id": sentence,
            "revision": row["revision"],
            "state": row["state"],
            "comment": last["reason"] if last else "",
            "readings": [
                {name: r[name] for name in ("name", "state", "comment")} | parse(r["labelling"]).model_dump()
                for r in reviews
            ],
        }


def person_view(project: Project, person: Person) -> View:
    with project.reading() as db:
        counts = db.execute(
            """SELECT
            (SELECT count(*) FROM reviews WHERE person = ? AND state IN ('done', 'flagged')) AS reviewed,
            (SELECT count(*) FROM sentences WHERE state = 'disputed' AND ?) AS disputes,
            (SELECT count(*) FROM sentences WHERE proposal IS NULL) AS unproposed""",
            # A count that rose with a save would tell an annotator what the other reader thought.
            (person.id, person.role == "adjudicator"),
        ).fetchone()
    tags = [{"name": tag, "meaning": TAG_CLASSES.get(tag, "")} for tag in project.tagset]
    return person._asdict() | dict(counts) | {"project": project.folder.resolve().name, "tagset": tags}
