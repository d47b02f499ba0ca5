import json
import pickle
from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hvulao
from hvulao.errors import DataError, InputError
from hvulao.evaluation.matching import MAX_ALIGNED_CHARACTERS
from hvulao.evaluation.scoring import compare
from hvulao.version import VERSION
from tests.releases import sound_split


def score(gold, predicted, **options):
    return hvulao.evaluate(
        *([line.split() for line in text.split("\n")] for text in (gold, predicted)), **options
    )


def counts(found):
    return found.correct, found.gold, found.predicted


def cut(text, offsets):
    return [text[a:b] for a, b in pairwise(sorted({0, *(n % len(text) for n in offsets), len(text)}))]


def test_okabes_example():
    result = score("subhu la tsosa idi la mwanyaa", "sub hu la tsosa idila mwanyaa")
    assert counts(result.boundary) == (4, 5, 5)
    assert counts(result.word) == (3, 6, 6)
    assert counts(result.word_set) == counts(result.type) == (3, 5, 6)
    assert result.errors.over_segmentation == {
        "count": 1,
        "rate": 0.2,
        "commonest": [{"gold": "subhu", "predicted": "sub hu", "count": 1}],
    }
    assert result.errors.under_segmentation.commonest == [
        {"gold": "idi la", "predicted": "idila", "count": 1}
    ]


def test_word_set_credits_a_word_in_the_wrong_place():
    result = score("ມາ ມາມາ", "ມາມາ ມາ")
    assert (result.word_set.f1, result.word.f1) == (1, 0)
    assert result.errors.crossing == [{"gold": "ມາ ມາມາ", "predicted": "ມາມາ ມາ", "count": 1}]


def test_types_are_pooled_and_word_sets_are_not():
    result = score("ກິນ ເຂົ້າ\nກິນເຂົ້າ", "ກິນເຂົ້າ\nກິນ ເຂົ້າ")
    assert (result.type.f1, result.word_set.f1) == (1, 0)


def test_the_result_is_its_own_json():
    result = score("ກິນ ເຂົ້າ ແລ້ວ", "ກິນເຂົ້າ ແລ້ວ")
    assert result.word.f1 == result["word"]["f1"] == pytest.approx(0.4)
    assert json.loads(json.dumps(result)) == result
    assert pickle.loads(pickle.dumps(result)).word.precision == 0.5
    assert not hasattr(result, "tag_accuracy")


@given(st.text("ກຂາ", min_size=1, max_size=30), st.sets(st.integers(0, 30)), st.sets(st.integers(0, 30)))
def test_words_are_spans_and_boundaries_are_offsets(text, first, second):
    gold, predicted = cut(text, first), cut(text, second)
    edges = [list(accumulate(map(len, words), initial=0)) for words in (gold, predicted)]
    result = hvulao.evaluate([gold], [predicted])
    assert result.word.correct == len(set(pairwise(edges[0])) & set(pairwise(edges[1])))
    assert result.boundary.correct == len(set(edges[0]) & set(edges[1])) - 2


@pytest.mark.parametrize(
    ("predicted", "words", "boundaries"),
    [
        ("ຂ້ອຍ ກິນ ກິນເຂົ້າ", (3, 4, 3), (2, 3, 2)),
        ("ຂ້ອຍ ກິນເຂົ້າ .", (3, 4, 3), (2, 3, 2)),
        ('" ຂ້ອຍ ກິນ ກິນເຂົ້າ .', (4, 4, 5), (3, 3, 4)),
        ("ຂອຍ ກິນ ກິນເຂົ້າ .", (3, 4, 4), (3, 3, 3)),
        ("ຂ້ອຍ ກີນ ກິນເຂົ້າ .", (3, 4, 4), (3, 3, 3)),
        ("ຂ້ອຍກິນ ກິນ ເຂົ້າ", (0, 4, 3), (1, 3, 2)),
        ("", (0, 4, 0), (0, 3, 0)),
    ],
)
def test_other_characters_cost_only_their_own_words(predicted, words, boundaries):
    result = score("ຂ້ອຍ ກິນ ກິນເຂົ້າ .", predicted)
    assert (counts(result.word), counts(result.boundary)) == (words, boundaries)
    assert result.differing_sentences == 1


def test_alignment_gives_no_credit_for_a_word_elsewhere():
    assert score("ມາ ມາມາ ມາມາ .", "ມາມາ ມາມາ ມາ").word.correct == 0


WORDS = st.lists(st.text("ກຂາ", min_size=1, max_size=3), min_size=1, max_size=8)


@given(WORDS, st.integers(0, 7))
def test_a_dropped_word_costs_one_word(words, place):
    place %= len(words)
    assert hvulao.evaluate([words], [words[:place] + words[place + 1 :]]).word.correct == len(words) - 1


@given(WORDS, WORDS)
def test_nothing_is_found_twice(gold, predicted):
    result = hvulao.evaluate([gold], [predicted])
    assert result.word.correct <= min(len(gold), len(predicted))
    assert result.boundary.correct < min(len(gold), len(predicted))
    assert (result.word.f1 == 1) == (gold == predicted)


def test_spelling_blanks_and_underscores_are_not_segmentation():
    result = hvulao.evaluate([["ໜ້າ", "Da_Nang", "ກຳລັງ"]], [["ຫນ້າ\u200b", " ", "Da Nang", "ກຳ ລັງ"]])
    assert (result.word.f1, result.differing_sentences) == (1, 0)
    assert result.word_set.correct == 1, "the paper compares strings exactly"


def test_a_long_line_is_scored_unless_it_must_be_aligned():
    words = ["ກິນ"] * MAX_ALIGNED_CHARACTERS
    assert hvulao.evaluate([words], [words]).word.f1 == 1
    with pytest.raises(DataError, match=r"sentence 1: .* limit of 50,000"):
        hvulao.evaluate([words], [words[1:]])


LINES = sound_split(12).segmented


@pytest.mark.parametrize(
    ("predicted", "place"),
    [
        (LINES[:4] + LINES[5:], 5),
        ([*LINES[:6], f"{LINES[6]} {LINES[7]}", *LINES[8:]], 7),
        ([*LINES[:2], "", *LINES[2:]], 3),
        (LINES[:-1], 12),
        ([*LINES, "ອີກ"], 13),
    ],
)
def test_lists_of_different_lengths_say_where_they_part(predicted, place):
    with pytest.raises(DataError, match=f"gold has 12 sentences .* part at sentence {place},"):
        score("\n".join(LINES), "\n".join(predicted))


def test_lists_out_of_step_are_noted(caplog):
    score("\n".join(LINES), "\n".join(LINES[:3] + LINES[4:] + LINES[3:4]))
    assert "from sentence 4 on, 9 of" in caplog.text


@pytest.mark.parametrize("wrong", [["ກິນ ເຂົ້າ"], [[1, 2]], [None]])
def test_sentences_must_be_lists_of_strings(wrong):
    with pytest.raises(InputError, match="sentence 1 of the prediction"):
        hvulao.evaluate([["ກິນ", "ເຂົ້າ"]], wrong)


def test_the_signature_follows_the_gold_and_the_protocol():
    signature = score("ກິນ ເຂົ້າ", "ກິນເຂົ້າ").signature
    assert "protocol:strict|score:word|" in signature and signature.endswith(VERSION)
    assert signature == score("ກິນ ເຂົ້າ", "ກິນ ເຂົ້າ").signature != score("ກິນເຂົ້າ", "ກິນເຂົ້າ").signature
    assert "protocol:paper|score:word_set|" in score("ກິນ", "ກິນ", protocol="paper").signature


def system(right):
    return [["ກິນ", "ເຂົ້າ"] if is_right else ["ກິ", "ນເຂົ້າ"] for is_right in right]


def test_the_interval_has_the_binomials_width():
    low, high = hvulao.evaluate(system([True] * 400), system([True, False] * 200)).word.interval
    assert (low, high) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.006)


def test_the_paired_test_agrees_with_the_sign_test():
    gold, same = system([True] * 110), [True, False] * 50
    first, second = system([True] * 8 + [False] * 2 + same), system([False] * 8 + [True] * 2 + same)
    found = compare(gold, first, second)
    assert found.difference == pytest.approx(6 / 110)
    assert found.p_value == pytest.approx(112 / 1024, abs=0.03)
    assert np.ptp(found.interval) < np.ptp(hvulao.evaluate(gold, first).word.interval)
    assert compare(gold, first, first) == {"difference": 0, "interval": [0, 0], "p_value": 1, "score": "word"}


def test_tags_count_only_on_words_that_were_found():
    tags = {"gold_tags": [["PRS", "V", "N", "ADV"]], "predicted_tags": [["PRS", "V", "V"]]}
    result = score("ຂ້ອຍ ກິນ ເຂົ້າ ແລ້ວ", "ຂ້ອຍ ກິນເຂົ້າ ແລ້ວ", **tags)
    assert result.tag_accuracy == 0.25
    assert counts(result.tags["V"]) == (0, 1, 2)
    assert result.confusions == [{"gold": "ADV", "predicted": "V", "count": 1}]
    with pytest.raises(InputError, match="one tag for each token"):
        score("ກິນ ເຂົ້າ", "ກິນ ເຂົ້າ", gold_tags=[["V", "N"]], predicted_tags=[["V"]])


@pytest.mark.parametrize(("row", "remedy"), [([1], "int2str"), (None, "one tag for each token")])
def test_a_datasets_own_tag_column_gets_a_remedy(row, remedy):
    with pytest.raises(InputError, match=remedy):
        score("ກິນ", "ກິນ", gold_tags=[row], predicted_tags=[["V"]])


def test_scores_by_phenomenon():
    train = [["ໂຮງ", "ຮຽນ", "ດີ", "ປີ"], ["ຮຽນ", "ຢູ່", "ໂຮງ"], ["ໂຮງຮຽນ"], ["ແທ້", "ໆ"]]
    result = score("ໂຮງຮຽນ ດີ ແທ້ ໆ\nປີ 2025 COVID", "ໂຮງ ຮຽນ ດີ ແທ້ ໆ\nປີ 20 25 COVID", train=train)
    assert {name: (found.correct, found.gold) for name, found in result.phenomena.items()} == {
        "compounds": (0, 1),
        "reduplication": (2, 2),
        "numbers_and_dates": (0, 1),
        "mixed_script": (1, 1),
        "inconsistent": (0, 1),
        "unseen": (1, 2),
    }
    without_train = score("ດີ", "ດີ").phenomena
    assert "unseen" not in without_train and without_train["compounds"].recall is None
