"""Where a project stands: progress, agreement, and how much the proposals help."""

import sqlite3
from collections import Counter
from itertools import groupby
from typing import Any, NamedTuple

from hvulao.annotation.labelling import parse
from hvulao.annotation.project import Project
from hvulao.audit.agreement import agreement

STATES = ("untouched", "open", "awaiting", "disputed", "accepted", "discarded")
BLOCK = 100

_AGREEMENT = ("sentences", "word_f1", "boundary_f1", "boundary_kappa", "tag_agreement", "tag_kappa")


class _Reading(NamedTuple):
    tokens: tuple[str, ...]
    pos_tags: tuple[str, ...] | None


def _agreement(db: sqlite3.Connection) -> dict[str, Any] | None:
    """Between the two blind readings of a sentence, before any adjudication."""
    rows = db.execute(
        """SELECT sentence, text, labelling FROM sentences s JOIN reviews r ON sentence = s.id
        WHERE readers = 2 AND r.state = 'done' ORDER BY sentence, r.id"""
    )
    sides: dict[str, list[_Reading]] = {"first": [], "second": []}
    for _, group in groupby(rows, key=lambda row: row["sentence"]):
        if len(pair := list(group)) == 2:
            for side, row in zip(sides.values(), pair, strict=True):
                labelling = parse(row["labelling"])
                side.append(
                    _Reading(tuple(labelling.words(row["text"])), tuple(labelling.full_tags or ()) or None)
                )
    if not sides["first"]:
        return None
    scores = agreement(sides)
    return {name: scores[name] for name in _AGREEMENT}


def _effort(reviews: list[sqlite3.Row]) -> dict[str, Any]:
    edits = [parse(review["labelling"]).edits_from(parse(review["proposed"])) for review in reviews]
    return {
        "reviews": len(edits),
        "unchanged": sum(not any(one) for one in edits) / len(edits),
        "boundary_edits_per_100": 100 * sum(one.boundaries for one in edits) / len(edits),
        "tag_edits_per_100": 100 * sum(one.tags for one in edits) / len(edits),
        "until": reviews[-1]["saved"],
    }


def status(project: Project) -> dict[str, Any]:
    """The JSON of `hvulao annotate status`. Shares are from 0 to 1, or None before any data."""
    with project.reading() as db:
        states = Counter(dict(db.execute("SELECT state, count(*) FROM sentences GROUP BY state").fetchall()))
        kinds = db.execute(
            """SELECT coalesce(kind, 'missing'), count(*)
            FROM sentences s LEFT JOIN proposals p ON p.id = proposal GROUP BY kind"""
        ).fetchall()
        team = db.execute(
            """SELECT name, role,
            (SELECT count(*) FROM reviews WHERE person = p.id AND state IN ('done', 'flagged')) AS reviews,
            (SELECT count(*) FROM decisions WHERE person = p.id) AS decisions FROM people p"""
        ).fetchall()
        done = db.execute(
            """SELECT r.labelling, p.labelling AS proposed, saved
            FROM reviews r JOIN sentences s ON s.id = r.sentence JOIN proposals p ON p.id = s.proposal
            WHERE r.state = 'done' ORDER BY saved, r.id"""
        ).fetchall()
        agreed = _agreement(db)
    history = [_effort(done[start : start + BLOCK]) for start in range(0, len(done), BLOCK)]
    unchanged = sum(block["unchanged"] * block["reviews"] for block in history)
    return {
        "sentences": states.total(),
        "states": {state: states[state] for state in STATES},
        "proposals": dict(kinds),
        "people": list(map(dict, team)),
        "agreement": agreed,
        "unchanged": unchanged / len(done) if done else None,
        "history": history,
    }
