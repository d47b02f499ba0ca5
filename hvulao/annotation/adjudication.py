"""The adjudicator's queue of disagreements and flags, and the log of decisions."""

import sqlite3

from hvulao.annotation.labelling import Labelling, allowed_cuts, parse
from hvulao.annotation.people import Person
from hvulao.annotation.project import ConflictError, Project, sentence_row, timestamp
from hvulao.annotation.review import set_state
from hvulao.errors import DataError


def next_dispute(project: Project, after: int = 0) -> int | None:
    """The first disputed sentence after this one, starting over at the end."""
    query = "SELECT min(id) FROM sentences WHERE state = 'disputed' AND id > ?"
    with project.reading() as db:
        found: int | None = db.execute(query, (after,)).fetchone()[0] or db.execute(query, (0,)).fetchone()[0]
    return found


def earlier_dispute(project: Project, before: int | None) -> int | None:
    """The sentence that was first decided before this one was, or the latest."""
    with project.reading() as db:
        row = db.execute(
            """SELECT sentence FROM decisions GROUP BY sentence
            HAVING min(id) < (SELECT coalesce(min(id), 1e18) FROM decisions WHERE sentence = ?)
            ORDER BY min(id) DESC LIMIT 1""",
            (before,),
        ).fetchone()
    return row[0] if row else None


def readings(db: sqlite3.Connection, sentence: int) -> list[sqlite3.Row]:
    """The finished reviews of a sentence, each with its reader's `name`."""
    return db.execute(
        """SELECT r.*, name FROM reviews r JOIN people ON people.id = person
        WHERE sentence = ? AND state IN ('done', 'flagged') ORDER BY r.id""",
        (sentence,),
    ).fetchall()


def last_decision(db: sqlite3.Connection, sentence: int) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute(
        """SELECT d.*, name FROM decisions d JOIN people ON people.id = person
        WHERE sentence = ? ORDER BY d.id DESC""",
        (sentence,),
    ).fetchone()
    return row


def decide(
    project: Project,
    person: Person,
    sentence: int,
    revision: int,
    labelling: Labelling | None,
    reason: str = "",
) -> None:
    """Accept `labelling`, or with None discard the sentence. An earlier decision stays in the log."""
    values = (sentence, person.id, labelling and labelling.model_dump_json(), reason.strip())
    with project.writing() as db:
        row, last = sentence_row(db, sentence), last_decision(db, sentence)
        if last and values == (sentence, last["person"], last["labelling"], last["reason"]):
            return
        if row["state"] != "disputed" and not last:
            raise ConflictError("this sentence is no longer in dispute")
        if row["revision"] != revision:
            what = (
                f"{last['name']} has decided this sentence"
                if last
                else "a review of this sentence has changed"
            )
            raise ConflictError(f"{what} since you opened it", row["revision"])
        if labelling:
            labelling.check(set(allowed_cuts(row["text"], parse(row["proposed"]))), project.tagset)
        elif not reason.strip():
            raise DataError("give a reason for discarding the sentence")
        db.execute(
            "INSERT INTO decisions (sentence, person, labelling, reason, made) VALUES (?, ?, ?, ?, ?)",
            (*values, timestamp()),
        )
        db.execute(
            "UPDATE reviews SET state = 'withdrawn' WHERE sentence = ? AND state = 'draft'", (sentence,)
        )
        set_state(db, row, "accepted" if labelling else "discarded", labelling)
