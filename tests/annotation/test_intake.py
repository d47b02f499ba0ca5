import json
import sqlite3
from contextlib import closing

import pytest

from hvulao.annotation import review, views
from hvulao.annotation.project import Project
from hvulao.errors import InputError
from tests.annotation.team import COFFEE, LOVE, WEATHER, column, cut, member, new_project, numbered


def write(path, *lines, encoding="utf-8", end="\n"):
    path.write_bytes(end.join(lines).encode(encoding))
    return path


def test_init_normalises_drops_and_says_why(cli, tmp_path):
    lines = [" ຂ້ອຍ\u200bຮັກພາສາ\u00a0 ລາວ.", "", LOVE, "ສະບາຍ", "=1+1", "້ອຍຮັກພາສາລາວຫຼາຍ", "ກ" * 2001, WEATHER]
    result = cli("annotate", "init", tmp_path / "p", "--raw", write(tmp_path / "news.txt", *lines))

    assert result.out.splitlines()[0] == "added 2 sentences (1 normalised)"
    assert [line.split(None, 1)[1] for line in result.out.splitlines()[2:]] == [
        "blank",
        "duplicate",
        "fragment, with under 8 Lao letters",
        "no Lao",
        "fragment, starting inside a syllable",
        "over 2,000 characters",
    ]
    assert "news.txt\t5\tno Lao\t'=1+1\n" in (tmp_path / "p" / "dropped.tsv").read_text("utf-8")
    kept = column(Project(tmp_path / "p"), "SELECT source || ':' || line || ' ' || text FROM sentences")
    assert kept == ["news.txt:1 ຂ້ອຍຮັກພາສາ ລາວ.", f"news.txt:8 {WEATHER}"]


def test_more_text_can_be_added_as_notepad_saves_it(cli, tmp_path):
    cli("annotate", "init", tmp_path / "p", "--raw", write(tmp_path / "a.txt", LOVE))
    more = write(tmp_path / "b.txt", LOVE, COFFEE, encoding="utf-16", end="\r\n")
    assert cli("annotate", "init", tmp_path / "p", "--raw", more, "--source", "radio").status == 0
    kept = column(Project(tmp_path / "p"), "SELECT source || ' ' || text FROM sentences")
    assert kept == [f"a.txt {LOVE}", f"radio {COFFEE}"]


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (b"only English here", 1, "no usable sentence (no Lao: 1)"),
        (b"\xa1\xd2\xb9", 2, "bad.txt:1: bytes that are not UTF-8"),
        (f'[[{{"word": "{LOVE}"}}]]'.encode(), 2, "found JSON"),
        (f'[\n  "{LOVE}"\n]'.encode(), 2, "found JSON"),
        (f'[["{LOVE}"]]'.encode(), 2, "found JSON"),
        (f"# text = {LOVE}\n1\t{LOVE}\t_\t_\tN\t_\t_\t_\t_\t_\n".encode(), 2, "as --tagged"),
    ],
)
def test_unusable_text_leaves_no_project(cli, tmp_path, content, status, message):
    (tmp_path / "bad.txt").write_bytes(content)
    result = cli("annotate", "init", tmp_path / "p", "--raw", tmp_path / "bad.txt")
    assert (result.status, message in result.err) == (status, True)
    assert [path.name for path in tmp_path.iterdir()] == ["bad.txt"]


def test_a_folder_with_other_files_is_left_alone(cli, tmp_path):
    (tmp_path / "p").mkdir()
    notes = write(tmp_path / "p" / "notes.txt", "mine")
    assert cli("annotate", "init", tmp_path / "p", "--raw", write(tmp_path / "a.txt", LOVE)).status == 2
    assert list((tmp_path / "p").iterdir()) == [notes]


def test_five_in_a_hundred_go_to_two_people_unless_told(cli, tmp_path):
    cli("annotate", "init", tmp_path / "p", "--raw", write(tmp_path / "a.txt", *numbered(200)))
    twice = "SELECT count(*) FROM sentences WHERE readers = 2"
    assert column(Project(tmp_path / "p"), twice) == [10]
    cli("annotate", "init", tmp_path / "p", "--double", "0.5")
    assert column(Project(tmp_path / "p"), twice) == [100]
    assert "not a share" in cli("annotate", "init", tmp_path / "p", "--double", "nan").err


def test_a_release_starts_with_what_validate_and_audit_flagged(cli, tmp_path):
    assert cli("annotate", "init", tmp_path / "p", "--release", "sample", "--double", "0").status == 0
    project = Project(tmp_path / "p")
    person = member(project)
    flagged = column(project, "SELECT findings FROM sentences WHERE priority > 0")
    assert {"letters-differ", "unknown-tag"} <= {f.split(":")[0] for own in flagged for f in json.loads(own)}

    notes = []
    while number := review.next_review(project, person):
        view = views.review_view(project, person, number)
        notes.append(view["notes"])
        review.save_review(project, person, number, 0, review.Labelling(**view["labelling"]))
    assert notes[0][0].startswith("zero-width")
    assert list(map(bool, notes)) == [True] * len(flagged) + [False] * (len(notes) - len(flagged))


def test_an_unknown_tag_costs_only_its_own_word(cli, tmp_path):
    entry = [{"word": "ຂ້ອຍ", "label": "PRS"}, {"word": "ຮັກ", "label": "VERB"}, {"word": "ລາວ", "label": "N"}]
    result = cli(
        "annotate", "init", tmp_path / "p", "--tagged", write(tmp_path / "t.json", json.dumps([entry]))
    )
    assert "the project's tagset lacks VERB" in result.err
    proposed = column(Project(tmp_path / "p"), "SELECT labelling FROM proposals")
    assert proposed == [cut("ຂ້ອຍ/PRS|ຮັກ|ລາວ/N").model_dump_json()]


def test_a_reference_gives_precedents_and_no_work(cli, tmp_path):
    project = new_project(tmp_path, [LOVE])
    for _ in range(2):
        assert cli("annotate", "init", project.folder, "--reference", "sample").status == 0
    assert column(project, "SELECT count(*) FROM sentences") == [1]
    assert column(project, "SELECT tag || count FROM precedents WHERE string = 'ກາເຟ'") == ["N1"]


def test_a_project_that_another_program_has_locked_is_not_called_damaged(tmp_path):
    project = new_project(tmp_path, [LOVE])
    column(project, "PRAGMA busy_timeout = 0")
    with (
        Project(project.folder) as other,
        other.writing(),
        pytest.raises(InputError, match="wait for the other"),
    ):
        member(project)


def test_a_newer_or_damaged_project_is_refused(cli, tmp_path):
    with new_project(tmp_path, [LOVE]) as project:
        pass
    with closing(sqlite3.connect(project.path)) as db:
        db.execute("PRAGMA user_version = 2")
    assert "found project format 2, expected 1; upgrade" in cli("annotate", "status", project.folder).err
    project.path.write_bytes(b"not a database, though long enough to have a header" * 9)
    assert "restore the file" in cli("annotate", "status", project.folder).err
    assert "not a project" in cli("annotate", "status", tmp_path).err
