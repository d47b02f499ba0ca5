"""Each person's queue, saving a review, and what the reviews of a sentence add up to."""

import sqlite3
from datetime import timedelta
from typing import Literal

from hvulao.annotation import precedents
from hvulao.annotation.labelling import Labelling, allowed_cuts, parse
from hvulao.annotation.people import Person
from hvulao.annotation.project import ConflictError, Project, sentence_row, timestamp
from hvulao.errors import DataError

ReviewState = Literal["draft", "done", "flagged"]

ABANDONED_AFTER = timedelta(hours=1)
"""A draft that has rested this long may go to someone whose queue is empty."""

_ORDER = {"least-certain": "priority DESC, doubt DESC, id", "in-order": "priority DESC, id"}
_NOT_READ = """NOT EXISTS (
    SELECT 1 FROM reviews own WHERE own.sentence = s.id AND own.person = :person AND own.state != 'withdrawn'
)"""


def next_review(project: Project, person: Person) -> int | None:
    """The person's unfinished review, else a new one from their queue. None when nothing is left."""
    with project.writing() as db:
        names = {"person": person.id, "now": timestamp(), "then": timestamp(ABANDONED_AFTER)}
        review = db.execute(
            "SELECT id FROM reviews WHERE person = :person AND state = 'draft' ORDER BY saved DESC", names
        ).fetchone()
        if review is None:
            sentence = _from_queue(db, person) or _abandoned(db, names)
            if sentence is None:
                return None
            review = db.execute(
                """INSERT INTO reviews (sentence, person, labelling, saved)
                VALUES (:id, :person, :proposed, :now)
                ON CONFLICT DO UPDATE SET state = 'draft', saved = :now RETURNING id""",
                names | dict(sentence_row(db, sentence)),
            ).fetchone()
            _weigh_reviews(db, sentence_row(db, sentence))
        return int(review["id"])


def _from_queue(db: sqlite3.Connection, person: Person) -> int | None:
    row = db.execute(
        f"""SELECT id FROM sentences s WHERE wanted > 0 AND proposal IS NOT NULL AND {_NOT_READ}
        ORDER BY {_ORDER[person.queue]} LIMIT 1""",
        {"person": person.id},
    ).fetchone()
    return row[0] if row else None


def _abandoned(db: sqlite3.Connection, names: dict[str, object]) -> int | None:
    row = db.execute(
        f"""UPDATE reviews SET state = 'withdrawn' WHERE id = (
            SELECT r.id FROM reviews r JOIN sentences s ON s.id = r.sentence
            WHERE r.state = 'draft' AND r.saved < :then AND s.state IN ('open', 'awaiting') AND {_NOT_READ}
            ORDER BY r.saved LIMIT 1
        ) RETURNING sentence""",
        names,
    ).fetchone()
    return row[0] if row else None


def earlier_review(project: Project, person: Person, before: int | None) -> int | None:
    """The review that the person was handed before this one, or their latest, if it can still be changed."""
    with project.reading() as db:
        row = db.execute(
            """SELECT id FROM reviews r WHERE person = ? AND id < ? AND state != 'withdrawn'
            AND NOT EXISTS (SELECT 1 FROM decisions d WHERE d.sentence = r.sentence)
            ORDER BY id DESC LIMIT 1""",
            (person.id, before or 2**62),
        ).fetchone()
    return row[0] if row else None


def review_row(db: sqlite3.Connection, person: Person, review: int) -> sqlite3.Row:
    row: sqlite3.Row | None = db.execute(
        "SELECT * FROM reviews WHERE id = ? AND person = ?", (review, person.id)
    ).fetchone()
    if row is None:
        raise DataError(f"this review is not {person.name}'s; open your own link again")
    return row


def save_review(
    project: Project,
    person: Person,
    review: int,
    revision: int,
    labelling: Labelling,
    state: ReviewState = "done",
    comment: str = "",
) -> int:
    """Replace the `revision` that the person last saw, and give the new one once it is on disk."""
    if state == "flagged" and not comment.strip():
        raise DataError("a flag needs a comment for the adjudicator")
    values = (state, revision + 1, labelling.model_dump_json(), comment.strip())
    with project.writing() as db:
        row = review_row(db, person, review)
        if values == (row["state"], row["revision"], row["labelling"], row["comment"]):
            # The same save again, from a page that never got the answer.
            return revision + 1
        sentence = sentence_row(db, row["sentence"])
        if db.execute("SELECT 1 FROM decisions WHERE sentence = ?", (row["sentence"],)).fetchone():
            raise ConflictError("the adjudicator has settled this sentence")
        if row["state"] == "withdrawn":
            raise ConflictError("this sentence rested for over an hour, and went to someone else")
        if row["revision"] != revision:
            raise ConflictError("this sentence was changed in another tab", row["revision"])
        labelling.check(set(allowed_cuts(sentence["text"], parse(sentence["proposed"]))), project.tagset)
        db.execute(
            "UPDATE reviews SET state = ?, revision = ?, labelling = ?, comment = ?, saved = ? WHERE id = ?",
            (*values, timestamp(), review),
        )
        if (row["state"], state) != ("draft", "draft"):
            _weigh_reviews(db, sentence)
    return revision + 1


def _merged(first: Labelling, second: Labelling) -> Labelling | None:
    """What two readings say together, or None if they disagree. A missing tag disagrees with nothing."""
    pairs = list(zip(first.tags, second.tags, strict=False))
    if first.starts != second.starts or any(a and b and a != b for a, b in pairs):
        return None
    return Labelling(starts=first.starts, tags=tuple(a or b for a, b in pairs))


def _weigh_reviews(db: sqlite3.Connection, sentence: sqlite3.Row) -> None:
    reviews = db.execute(
        "SELECT state, labelling FROM reviews WHERE sentence = ? AND state != 'withdrawn'", (sentence["id"],)
    ).fetchall()
    done = [parse(review["labelling"]) for review in reviews if review["state"] == "done"]
    if any(review["state"] == "flagged" for review in reviews):
        set_state(db, sentence, "disputed")
    elif len(done) < sentence["readers"]:
        set_state(db, sentence, "awaiting" if done else "open", wanted=sentence["readers"] - len(reviews))
    else:
        agreed = _merged(done[0], done[-1])
        set_state(db, sentence, "accepted" if agreed else "disputed", agreed)


def set_state(
    db: sqlite3.Connection,
    sentence: sqlite3.Row,
    state: str,
    accepted: Labelling | None = None,
    wanted: int = 0,
) -> None:
    db.execute(
        "UPDATE sentences SET state = ?, accepted = ?, wanted = ?, revision = revision + 1 WHERE id = ?",
        (state, accepted and accepted.model_dump_json(), wanted, sentence["id"]),
    )
    change = precedents.counted(sentence_row(db, sentence["id"]))
    change.subtract(precedents.counted(sentence))
    precedents.add(db, change)
