import json
import random

from hvulao.annotation import adjudication, exporting, review, views
from hvulao.annotation.labelling import Labelling, allowed_cuts
from hvulao.validators.validation import validate
from tests.annotation.team import COFFEE, LOVE, WEATHER, column, cut, member, new_project, read_next

TAGGED = cut("ຂ້ອຍ/PRS|ຮັກ/V|ພາສາ/N|ລາວ/N|./PUNCT")


def records(folder):
    return [json.loads(line) for line in (folder / "provenance.jsonl").read_text("utf-8").splitlines()]


def test_only_accepted_sentences_are_written_with_their_provenance(cli, tmp_path):
    project, out = new_project(tmp_path, [LOVE, COFFEE, WEATHER]), tmp_path / "out"
    assert "no sentence is accepted yet" in cli("annotate", "export", project.folder, "-o", out).err
    person = member(project)
    read_next(project, person, TAGGED)
    read_next(project, person, state="flagged", comment="=what is this?")
    assert "left out 1 with the adjudicator" in cli("annotate", "export", project.folder, "-o", out).err

    assert (out / "train" / "segmented.txt").read_text("utf-8") == "ຂ້ອຍ ຮັກ ພາສາ ລາວ .\n"
    assert validate(out).findings == []
    [record] = records(out)
    assert (record["id"], record["source"], record["source_line"]) == ("train-0001", "raw.txt", 1)
    assert (record["reviews"][0]["by"], record["edits"]["tags"]) == ("annotator-1", 5)

    judge = member(project, "adjudicator-1", "adjudicator")
    adjudication.decide(project, judge, 2, views.dispute_view(project, 2)["revision"], None, "a\nfragment")
    assert cli("annotate", "export", project.folder, "-o", out).status == 0
    header, row = (line.split("\t") for line in (out / "decisions.tsv").read_text("utf-8").splitlines())
    logged = dict(zip(header, row, strict=True))
    assert (logged["outcome"], logged["flag_1"], logged["text"]) == ("discarded", "'=what is this?", COFFEE)


def test_a_release_without_tags_or_with_some_is_valid_too(cli, tmp_path):
    project, out = new_project(tmp_path, ["ນັກຮຽນກຳ ລັງໄປ Da Nang", LOVE]), tmp_path / "out"
    person = member(project)
    read_next(project, person, cut("ນັກຮຽນ/N|ກຳ ລັງ|ໄປ |Da Nang"))
    cli("annotate", "export", project.folder, "-o", out)
    assert (out / "train" / "segmented.txt").read_text("utf-8") == "ນັກຮຽນ ກຳລັງ ໄປ Da_Nang\n"
    assert records(out)[0]["partial_tags"] == ["N", None, None, None]
    assert validate(out).ok

    read_next(project, person, TAGGED)
    cli("annotate", "export", project.folder, "-o", out)
    assert [record["id"] for record in records(out)] == ["train-0001", "train_untagged-0001"]
    assert validate(out).ok


def test_a_single_reading_of_two_is_written_only_on_request(cli, tmp_path):
    project = new_project(tmp_path, [LOVE], double=1)
    read_next(project, member(project), TAGGED)
    result = cli("annotate", "export", project.folder, "-o", tmp_path / "out")
    assert (result.status, "--include awaiting" in result.err) == (1, True)
    assert (
        cli("annotate", "export", project.folder, "-o", tmp_path / "out", "--include", "awaiting").status == 0
    )


def test_an_export_replaces_nothing_but_an_export(cli, tmp_path):
    project, out = new_project(tmp_path, [LOVE]), tmp_path / "out"
    read_next(project, member(project), TAGGED)
    cli("annotate", "export", project.folder, "-o", out)
    (out / "train" / "notes.txt").write_text("mine")
    for target in (out, project.folder, tmp_path):
        assert cli("annotate", "export", project.folder, "-o", target).status == 2
    assert (out / "train" / "notes.txt").exists()


def test_an_export_that_was_edited_is_kept(cli, tmp_path):
    project, out = new_project(tmp_path, [LOVE]), tmp_path / "out"
    read_next(project, member(project), TAGGED)
    cli("annotate", "export", project.folder, "-o", out)
    (out / "train" / "segmented.txt").write_text("ຂ້ອຍ ຮັກ ພາສາລາວ .\n", encoding="utf-8")
    result = cli("annotate", "export", project.folder, "-o", out)
    assert (result.status, "edited since" in result.err) == (2, True)
    assert "ພາສາລາວ" in (out / "train" / "segmented.txt").read_text("utf-8")


def test_a_reopened_sentence_is_not_left_out_in_silence(cli, tmp_path):
    project = new_project(tmp_path, [LOVE, COFFEE, WEATHER])
    person = member(project)
    read_next(project, person)
    read_next(project, person)
    review.next_review(project, person)
    review.save_review(project, person, 1, 1, TAGGED, "draft")
    result = cli("annotate", "export", project.folder, "-o", tmp_path / "out")
    assert "left out the edits to 1 that annotator-1 has not accepted yet" in result.err


def test_the_real_test_split_goes_round_without_an_error(cli, tmp_path, data):
    release = data / "release" / "Datatest1k"
    assert not validate(release).ok
    cli("annotate", "init", tmp_path / "p", "--release", release)
    cli("annotate", "export", tmp_path / "p", "-o", tmp_path / "out", "--include", "release")
    assert validate(tmp_path / "out").ok
    assert len(records(tmp_path / "out")) > 800


def test_whatever_can_be_saved_exports_without_an_error(tmp_path):
    generator = random.Random(0)
    alphabet = 'ກຫນເາຳໍຸ້ໆ    _ae1.&;<"\u0301\u200b\u2028\xa0\xad😀'
    lines = ["ຂ້ອຍຮັກລາວ" + "".join(generator.choices(alphabet, k=12)) for _ in range(300)]
    project = new_project(tmp_path, lines)
    person = member(project)

    def at_random(text):
        return Labelling.of({at: "N" for at in allowed_cuts(text) if not at or generator.random() < 0.4})

    for _ in column(project, "SELECT id FROM sentences"):
        read_next(project, person, at_random)
    exporting.export(project, tmp_path / "out")
    assert [f.message for f in validate(tmp_path / "out").findings if f.severity == "error"] == []
