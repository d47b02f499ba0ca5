from concurrent.futures import ThreadPoolExecutor

import pytest

from hvulao.annotation import adjudication, review, views
from hvulao.annotation.project import ConflictError, Project
from hvulao.errors import DataError
from tests.annotation.team import COFFEE, LOVE, column, cut, member, new_project, numbered, read_next

WHOLE, APART = cut("ຂ້ອຍ|ຮັກ|ພາສາລາວ|."), cut("ຂ້ອຍ|ຮັກ|ພາສາ|ລາວ|.")


def states(project):
    return column(project, "SELECT state FROM sentences")


def test_the_least_certain_sentence_comes_first(tmp_path):
    project = new_project(tmp_path, ["ຂ້ອຍ, ຂ້ອຍ, ຂ້ອຍ.", "ພະແນກກະສິກຳປ່າໄມ້ແຂວງລົງຊຸກຍູ້ວຽກງານຊົນລະປະທານລະດູແລ້ງ", LOVE])
    assert read_next(project, member(project)._replace(queue="least-certain")) == 2
    assert read_next(project, member(project)) == 1


def test_people_at_once_never_get_the_same_sentence(tmp_path):
    folder = new_project(tmp_path, numbered(40)).folder

    def work(name):
        with Project(folder) as project:
            person = member(project, name)
            return [read_next(project, person) for _ in range(10)]

    with ThreadPoolExecutor(4) as pool:
        read = [sentence for own in pool.map(work, "abcd") for sentence in own]
    assert sorted(read) == list(range(1, 41))


def test_a_second_reading_is_blind_and_by_someone_else(tmp_path):
    project = new_project(tmp_path, [LOVE], double=1)
    first, second = member(project), member(project, "annotator-2")
    untouched = views.review_view(project, first, review.next_review(project, first))
    read_next(project, first, cut("ຂ້ອຍຮັກ/V|ພາສາລາວ./N"))
    assert review.next_review(project, first) is None
    assert states(project) == ["awaiting"]
    assert views.review_view(project, second, review.next_review(project, second)) == untouched | {"id": 2}


def test_only_an_adjudicator_learns_that_readings_disagree(tmp_path):
    project = new_project(tmp_path, [LOVE], double=1)
    team = member(project), member(project, "adjudicator-1", "adjudicator")
    for person, labelling in zip(team, (WHOLE, APART), strict=True):
        read_next(project, person, labelling)
    assert [views.person_view(project, person)["disputes"] for person in team] == [0, 1]


@pytest.mark.parametrize(
    ("second", "state"),
    [
        ("ຂ້ອຍ/PRS|ຮັກ|ພາສາລາວ|.", "accepted"),
        ("ຂ້ອຍ|ຮັກ/V|ພາສາລາວ|.", "accepted"),
        ("ຂ້ອຍ/N|ຮັກ|ພາສາລາວ|.", "disputed"),
        ("ຂ້ອຍ/PRS|ຮັກ|ພາສາ|ລາວ.", "disputed"),
    ],
)
def test_two_readings_agree_or_go_to_the_adjudicator(tmp_path, second, state):
    project = new_project(tmp_path, [LOVE], double=1)
    read_next(project, member(project), cut("ຂ້ອຍ/PRS|ຮັກ|ພາສາລາວ|."))
    read_next(project, member(project, "annotator-2"), cut(second))
    assert states(project) == [state]


def test_a_stale_save_is_refused_and_a_repeated_one_is_not(tmp_path):
    project = new_project(tmp_path, [LOVE])
    person = member(project)
    number = review.next_review(project, person)
    assert [review.save_review(project, person, number, 0, WHOLE, "draft") for _ in range(2)] == [1, 1]
    with pytest.raises(ConflictError, match="another tab"):
        review.save_review(project, person, number, 0, APART)
    with pytest.raises(DataError, match="not annotator-2's"):
        review.save_review(project, member(project, "annotator-2"), number, 1, APART)
    assert column(project, "SELECT labelling FROM reviews") == [WHOLE.model_dump_json()]


@pytest.mark.parametrize("wrong", ["ຂ|້ອຍຮັກພາສາລາວ.", f"{LOVE}|beyond", f"{LOVE}/NOUN"])
def test_only_clusters_and_known_tags_can_be_saved(tmp_path, wrong):
    project = new_project(tmp_path, [LOVE])
    with pytest.raises(DataError):
        read_next(project, member(project), cut(wrong))


def test_precedents_follow_what_is_accepted(tmp_path):
    project = new_project(tmp_path, [LOVE, "ຄູສອນພາສາລາວ."])
    person = member(project)

    def ways():
        return views.advice(project, 2, cut("ຄູ|ສອນ|ພາສາລາວ|."))["precedents"]["words"][2]["ways"]

    read_next(project, person, APART)
    assert ways() == [("ພາສາ ລາວ", 1)]
    review.save_review(project, person, review.earlier_review(project, person, None), 1, WHOLE)
    read_next(project, person, cut("ຄູ|ສອນ|ພາສາລາວ|."))
    assert ways() == [("ພາສາລາວ", 1)]


def test_an_abandoned_draft_goes_to_someone_with_nothing_left(tmp_path):
    project = new_project(tmp_path, [LOVE])
    gone, other = member(project), member(project, "annotator-2")
    number = review.next_review(project, gone)
    assert review.next_review(project, other) is None
    with project.writing() as db:
        db.execute("UPDATE reviews SET saved = '2000-01-01'")
    assert read_next(project, other, APART) == 1
    with pytest.raises(ConflictError, match="went to someone else"):
        review.save_review(project, gone, number, 0, WHOLE)
    assert states(project) == ["accepted"]


def test_decisions_are_logged_and_never_overwrite_unseen(tmp_path):
    project = new_project(tmp_path, [LOVE, COFFEE])
    annotator = member(project)
    first, second = (member(project, name, "adjudicator") for name in ("adjudicator-1", "adjudicator-2"))
    with pytest.raises(DataError, match="needs a comment"):
        read_next(project, annotator, state="flagged")
    for _ in range(2):
        read_next(project, annotator, state="flagged", comment="a compound?")
    assert [adjudication.next_dispute(project, after) for after in (0, 1, 2)] == [1, 2, 1]

    seen = views.dispute_view(project, 1)["revision"]
    adjudication.decide(project, first, 1, seen, WHOLE, "lexicalised")
    with pytest.raises(ConflictError, match="adjudicator-1 has decided") as conflict:
        adjudication.decide(project, second, 1, seen, APART)
    with pytest.raises(ConflictError, match="has settled"):
        review.save_review(project, annotator, 1, 1, APART)
    adjudication.decide(project, second, 1, conflict.value.revision, APART, "replaceable")
    adjudication.decide(project, first, 2, views.dispute_view(project, 2)["revision"], None, "not a sentence")

    assert column(project, "SELECT reason FROM decisions") == ["lexicalised", "replaceable", "not a sentence"]
    assert states(project) == ["accepted", "discarded"]
    assert [adjudication.earlier_dispute(project, before) for before in (0, 2, 1)] == [2, 1, None]
