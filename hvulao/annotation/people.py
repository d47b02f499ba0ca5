"""The team, and the private links by which each member enters. Only a link's digest is stored."""

import hashlib
import itertools
import re
import secrets
import sqlite3
from typing import Literal, NamedTuple

from hvulao.annotation.project import Project, setting
from hvulao.errors import InputError
from hvulao.files.escaping import visible

Role = Literal["annotator", "adjudicator"]
Queue = Literal["least-certain", "in-order"]


class Person(NamedTuple):
    id: int
    name: str
    role: Role
    queue: Queue


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def _new_key(db: sqlite3.Connection, person: int) -> str:
    key = secrets.token_urlsafe(24)
    db.execute("INSERT INTO links VALUES (?, ?)", (_digest(key), person))
    return key


def _revoke(db: sqlite3.Connection, name: str) -> int:
    return db.execute(
        "DELETE FROM links WHERE person = (SELECT id FROM people WHERE name = ?)", (name,)
    ).rowcount


def invite(project: Project, name: str, role: Role | None = None) -> tuple[Person, str]:
    """Add a person, or give one a new key in place of all earlier ones. Their work stays theirs."""
    if visible(name) != name or not re.fullmatch(r"\S(.{0,58}\S)?", name):
        raise InputError(f'"{name}" cannot be a name; use 1 to 60 visible characters')
    with project.writing() as db:
        _revoke(db, name)
        person = Person(
            *db.execute(
                """INSERT INTO people (name, role) VALUES (:name, coalesce(:role, 'annotator'))
                ON CONFLICT (name) DO UPDATE SET role = coalesce(:role, role) RETURNING *""",
                {"name": name, "role": role},
            ).fetchone()
        )
        return person, _new_key(db, person.id)


def revoke(project: Project, name: str) -> None:
    with project.writing() as db:
        if not _revoke(db, name):
            raise InputError(
                f'{project.folder}: "{name}" has no link; `hvulao annotate status` lists the team'
            )


def first_link(project: Project) -> tuple[Person, str]:
    """One more key for the first adjudicator who still has one, so a restart locks nobody out."""
    with project.writing() as db:
        row = db.execute(
            "SELECT * FROM people WHERE role = 'adjudicator' AND id IN (SELECT person FROM links) ORDER BY id"
        ).fetchone()
        if row:
            return Person(*row), _new_key(db, row["id"])
        taken = {name for (name,) in db.execute("SELECT name FROM people")}
    names = (f"adjudicator-{n}" for n in itertools.count(1))
    return invite(project, next(name for name in names if name not in taken), "adjudicator")


def last_address(project: Project) -> str:
    """Where the project was last served."""
    with project.reading() as db:
        return str(setting(db, "address") or "http://127.0.0.1:8000")


def link(address: str, key: str) -> str:
    return f"{address}/enter/{key}"


def holder_of(project: Project, key: str) -> Person | None:
    with project.reading() as db:
        row = db.execute(
            "SELECT people.* FROM links JOIN people ON id = person WHERE digest = ?", (_digest(key),)
        ).fetchone()
    return Person(*row) if row else None


def choose_queue(project: Project, person: Person, queue: Queue) -> None:
    with project.writing() as db:
        db.execute("UPDATE people SET queue = ? WHERE id = ?", (queue, person.id))
