"""What a team stored with an earlier release must open, with all its work, in this one."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hvulao.annotation import people, review, views
from hvulao.annotation.project import DATABASE, FORMAT_VERSION, Project
from hvulao.validators.validation import validate
from tests.annotation.team import LOVE, column, cut, new_project, read_next


def stored(tmp_path, version):
    folder = tmp_path / "stored"
    folder.mkdir()
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        db.executescript(Path(__file__).with_name(f"format-{version}.sql").read_text("utf-8"))
    return Project(folder)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_team_goes_on_where_it_stopped(cli, tmp_path, version):
    project, out = stored(tmp_path, version), tmp_path / "out"
    assert "1 untouched, 1 being read, 1 with the adjudicator, 1 accepted" in (
        cli("annotate", "status", project.folder).out
    )
    assert views.dispute_view(project, 2)["readings"][0]["comment"] == "a compound?"
    assert views.advice(project, 2, cut("ຄູ|ສອນ|ພາສາລາວ|."))["precedents"]["words"][2]["ways"] == [
        ("ພາສາ ລາວ", 1)
    ]
    (tmp_path / "again.txt").write_text(LOVE, encoding="utf-8")
    assert "1  duplicate" in cli("annotate", "init", project.folder, "--raw", tmp_path / "again.txt").out

    person = people.holder_of(project, "made-up-link")
    draft = views.review_view(project, person, review.next_review(project, person))
    assert draft["labelling"] == cut("ລາວ/PRS|ບໍ່|ມັກ|ດື່ມ|ກາເຟ|.").model_dump()
    assert [read_next(project, person) for _ in range(2)] == [3, 4]

    assert cli("annotate", "export", project.folder, "-o", out).status == 0
    assert (out / "train" / "segmented.txt").read_text("utf-8") == "ຂ້ອຍ ຮັກ ພາສາ ລາວ .\nມື້ນີ້ ອາກາດ ດີ ຫຼາຍ .\n"
    assert "either part can be swapped" in (out / "decisions.tsv").read_text("utf-8")
    assert validate(out).ok


def test_a_change_to_the_tables_needs_a_new_format(tmp_path):
    tables = "SELECT sql FROM sqlite_schema ORDER BY name"
    assert column(new_project(tmp_path, [LOVE]), tables) == column(stored(tmp_path, FORMAT_VERSION), tables)
