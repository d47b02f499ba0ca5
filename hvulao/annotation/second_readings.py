"""Which sentences two people read."""

import random
import sqlite3

from hvulao.annotation.project import Project, set_setting, setting
from hvulao.errors import InputError


def set_double_share(project: Project, share: float) -> None:
    """Set the share of sentences that two people read. Those that someone has begun stay as they are."""
    if not 0 <= share <= 1:
        raise InputError(f"{share} is not a share; give a number from 0 to 1")
    with project.writing() as db:
        set_setting(db, "double_share", share)
        choose_second_readings(db)


def choose_second_readings(db: sqlite3.Connection) -> None:
    """Draw among the untouched sentences afresh, so that every batch of text has its share."""
    untouched = [number for (number,) in db.execute("SELECT id FROM sentences WHERE state = 'untouched'")]
    db.execute("UPDATE sentences SET readers = 1, wanted = 1 WHERE state = 'untouched' AND readers = 2")
    size = round(setting(db, "double_share") * len(untouched))
    chosen = random.Random(len(untouched)).sample(untouched, size)
    db.executemany("UPDATE sentences SET readers = 2, wanted = 2 WHERE id = ?", zip(chosen))
