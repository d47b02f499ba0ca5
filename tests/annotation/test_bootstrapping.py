import json

import pytest

from hvulao.annotation import review
from hvulao.annotation.labelling import Labelling, parse
from tests.annotation.team import LOVE, column, cut, member, new_project, numbered, read_next


def own_convention(text):
    """A team that keeps ຂ້ອຍມີ whole, and tags every word."""
    return cut(f"ຂ້ອຍມີ/V|ປຶ້ມ /N|{text.split()[1]} /NUM|ຫົວ/CLF|./PUNCT")


def proposals(project):
    query = "SELECT labelling FROM sentences s JOIN proposals p ON p.id = proposal ORDER BY s.id"
    return list(map(parse, column(project, query)))


def test_retraining_teaches_the_untouched_proposals_the_teams_convention(cli, tmp_path):
    lines = numbered(40)
    project = new_project(tmp_path, lines)
    person = member(project)
    assert "found 0 accepted sentences, expected 25" in cli("annotate", "retrain", project.folder).err
    for _ in range(30):
        read_next(project, person, own_convention)
    review.next_review(project, person)
    before = proposals(project)

    result = cli("annotate", "retrain", project.folder)
    assert "retrained the segmenter and the tagger on 30 accepted sentences, and refreshed 9" in result.out
    assert proposals(project) == before[:31] + list(map(own_convention, lines[31:]))

    (tmp_path / "more.txt").write_text(numbered(77)[-1], encoding="utf-8")
    cli("annotate", "init", project.folder, "--raw", tmp_path / "more.txt")
    cli("annotate", "pre-annotate", project.folder)
    assert proposals(project)[-1] == own_convention(numbered(77)[-1])


@pytest.mark.parametrize("tag", [None, "N"])
def test_a_model_that_does_no_better_does_not_take_over(cli, tmp_path, tag):
    project = new_project(tmp_path, [*numbered(25), LOVE])
    person, before = member(project), proposals(project)
    for proposal in before[:25]:
        read_next(project, person, Labelling.of(dict.fromkeys(proposal.starts, tag)))
    result = cli("annotate", "retrain", project.folder)
    assert ("retrained the tagger" if tag else "the proposals stand") in result.out
    assert proposals(project)[-1] == Labelling.of(dict.fromkeys(before[-1].starts, tag))
    assert not (project.folder / "segmenter").exists()


def test_status_counts_edits_and_agreement(cli, tmp_path):
    project = new_project(tmp_path, ["ຂ້ອຍ, ເຈົ້າ, ລາວ"], double=1)
    assert "no sentence has been read twice" in cli("annotate", "status", project.folder).out
    assert proposals(project) == [cut("ຂ້ອຍ|, |ເຈົ້າ|, |ລາວ")]
    read_next(project, member(project))
    read_next(project, member(project, "annotator-2"), cut("ຂ້ອຍ, /N|ເຈົ້າ|, |ລາວ"))

    status = json.loads(cli("annotate", "status", project.folder, "--format", "json").out)
    assert (status["states"]["disputed"], status["unchanged"]) == (1, 0.5)
    assert status["agreement"]["word_f1"] == pytest.approx(2 * 3 / (5 + 4))
    [block] = status["history"]
    assert (block["boundary_edits_per_100"], block["tag_edits_per_100"]) == (50, 50)
    assert "word F1 0.667" in cli("annotate", "status", project.folder).out


def test_a_corpus_can_join_the_training_and_a_tagger_must_fit_the_tagset(cli, tmp_path):
    project = new_project(tmp_path, [*numbered(1), LOVE])
    read_next(project, member(project))
    assert cli("annotate", "retrain", project.folder, "--corpus", "sample", "--force").status == 0
    assert proposals(project)[1] == cut("ຂ້ອຍ/PRS|ຮັກ/V|ພາສາ/N|ລາວ/N|./PUNCT")

    cli("annotate", "init", tmp_path / "other", "--raw", tmp_path / "raw.txt", "--tagset", "NOUN,VERB")
    result = cli("annotate", "pre-annotate", tmp_path / "other", "--tagger", project.folder / "tagger")
    assert (result.status, "tags that the project's tagset lacks" in result.err) == (2, True)
