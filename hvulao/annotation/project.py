"""A project: a folder with one SQLite database, whose tables are in `schema.sql`."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self

from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import DataError, InputError
from hvulao.files.writing import atomic_folder

DATABASE = "project.sqlite"
FORMAT_VERSION = 1
DOUBLE_SHARE = 0.05

_APPLICATION_ID = int.from_bytes(b"HVUL")


class ConflictError(DataError):
    """A save that would overwrite work that the sender has not seen."""

    def __init__(self, message: str, revision: int | None = None) -> None:
        super().__init__(message)
        self.revision = revision
        """The revision to name in order to save all the same, where that is allowed."""


def timestamp(ago: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - ago).isoformat(timespec="milliseconds")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        remedy = "check the disk, or restore the file from a copy"
        if sqlite3.sqlite_version_info < (3, 37):
            remedy = f"use a Python with SQLite 3.37 or later, not {sqlite3.sqlite_version}"
        elif getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            remedy = "wait for the other command or program that is writing to it"
        raise InputError(f"{path}: {error}; {remedy}") from error


class Project:
    """An open project. Threads may share one, and any number of processes may open the same folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / DATABASE
        if not self.path.is_file():
            raise InputError(f"{folder}: not a project; start one with `hvulao annotate init`")
        self._lock = threading.RLock()
        with _explained(self.path):
            self._db = sqlite3.connect(self.path, timeout=60, isolation_level=None, check_same_thread=False)
            self._db.row_factory = sqlite3.Row
            # In WAL mode only FULL syncs the log at each commit, which is what lets the page say "saved".
            self._db.executescript(
                "PRAGMA trusted_schema = OFF; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                "PRAGMA cache_size = -65536"
            )
        with self.reading() as db:
            found, version = db.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
            if found != _APPLICATION_ID:
                raise InputError(f"{self.path}: not a database of hvulao's; check the folder")
            if version != FORMAT_VERSION:
                raise InputError(
                    f"{self.path}: found project format {version}, expected {FORMAT_VERSION}; upgrade hvulao"
                )
            self.identifier: str = setting(db, "identifier")
            self.tagset: Tagset = tuple(setting(db, "tagset"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._db.in_transaction:
                yield self._db
                return
            with _explained(self.path), self._db:
                self._db.execute(begin)
                yield self._db

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view of the project."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """One transaction: all of it is on disk when the block ends, or none of it if the block raises.

        Blocks inside it are part of it.
        """
        return self._transaction("BEGIN IMMEDIATE")


@contextmanager
def open_or_create(folder: Path, tagset: Tagset | None = None) -> Iterator[Project]:
    """Open the project in `folder`. If there is none, it comes to exist only when the block succeeds."""
    if (folder / DATABASE).exists():
        with Project(folder) as project:
            if tagset not in (None, project.tagset):
                raise InputError(f"{folder}: already has another tagset; start a new project for this one")
            yield project
        return
    schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
    with atomic_folder(folder, is_ours=lambda _: False) as scratch:
        with _explained(folder / DATABASE), closing(sqlite3.connect(scratch / DATABASE)) as db, db:
            db.executescript(
                f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
                f"PRAGMA journal_mode = WAL; BEGIN; {schema}"
            )
            set_setting(db, "identifier", secrets.token_hex(4))
            set_setting(db, "tagset", tagset or TAGS)
            set_setting(db, "double_share", DOUBLE_SHARE)
        with Project(scratch) as project:
            yield project


def setting(db: sqlite3.Connection, name: str) -> Any:
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return row and json.loads(row[0])


def set_setting(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def sentence_row(db: sqlite3.Connection, sentence: int) -> sqlite3.Row:
    """A sentence, with its proposal's `proposed` labelling, `kind` and `note`, and the origin's `details`."""
    row: sqlite3.Row | None = db.execute(f"{PROPOSED_SENTENCES} WHERE s.id = ?", (sentence,)).fetchone()
    if row is None:
        raise DataError(f"there is no sentence {sentence} to review")
    return row


PROPOSED_SENTENCES = """
    SELECT s.*, p.labelling AS proposed, p.kind, p.note, p.made, o.details
    FROM sentences s JOIN proposals p ON p.id = s.proposal JOIN origins o ON o.id = p.origin
"""
