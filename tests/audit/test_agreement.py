import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from hvulao.audit.agreement import agreement, cohen_kappa, fleiss_kappa
from tests.audit.corpora import sentences, write


@given(st.lists(st.tuples(st.sampled_from("NVA"), st.sampled_from("NVA")), min_size=1))
def test_cohen_s_kappa_is_scikit_learn_s(items):
    single = len({label for item in items for label in item}) == 1
    expected = None if single else pytest.approx(cohen_kappa_score(*zip(*items, strict=True)))
    assert cohen_kappa(Counter(items)) == expected


def test_fleiss_kappa_by_hand():
    # Pairs agree 2/3 of the time, and by chance (2/3)² + (1/3)² = 5/9 of the time.
    assert fleiss_kappa(Counter(map(tuple, ["NNN", "NNN", "NVV", "VNV"]))) == pytest.approx(1 / 4)


def test_scores_and_disagreements_of_two_annotations():
    result = agreement({"a": sentences("ab/N c/V d/N ef/N"), "b": sentences("a/N b/N c/N d/N ef/N")})
    assert (result.word_f1, result.boundary_f1) == pytest.approx((2 * 3 / 9, 2 * 3 / 7))
    assert result.boundary_kappa == pytest.approx(cohen_kappa_score([0, 1, 1, 1, 0], [1, 1, 1, 1, 0]))
    assert (result.kappa, result.gaps, result.tagged_words, result.tag_kappa) == ("Cohen", 5, 3, 0)
    assert result.disagreements == [
        {"sentence": 1, "token": 1, "kind": "segmentation", "readings": ["ab", "a b"]},
        {"sentence": 1, "token": 2, "kind": "tag", "readings": ["c/V", "c/N"]},
    ]


def test_three_files_are_matched_by_content_and_get_fleiss_kappa(cli, tmp_path):
    files = [
        write(tmp_path / "a.txt", "ມື້ນີ້ ຝົນ ຕົກ", "", "ພວກເຮົາ ໄປ", "ລາວ ມາ ແລ້ວ"),
        write(tmp_path / "b.json", "ລາວ/PRS ມາ/V ແລ້ວ/ADV", "ພວກ/CLF ເຮົາ/PRS ໄປ/V"),
        write(tmp_path / "c.txt", "ພວກເຮົາ ໄປ", "ລາວ ມາ ແລ້ວ"),
    ]
    status, out, err = cli("agreement", *files, "--format", "json")
    result = json.loads(out)
    assert (status, result["sentences"], result["kappa"], result["tag_kappa"]) == (0, 2, "Fleiss", None)
    assert [pair["word_f1"] for pair in result["pairs"]] == pytest.approx([8 / 11, 1, 8 / 11])
    assert "a.txt: left out 1 of 3 sentences" in err
    assert "ພວກເຮົາ | ພວກ ເຮົາ | ພວກເຮົາ  at 3:1" in cli("agreement", *files).out
    assert cli("agreement", *files, "--format", "tsv").out.splitlines()[1].startswith("3\t1\tsegmentation\t")


def test_a_sentence_with_other_characters_counts_for_f1_only():
    result = agreement({"a": sentences("ລາວ ມາ ແລ້ວ"), "b": sentences("ລາວ ມາ ແລ້ວ .")})
    assert (result.word_f1, result.boundary_kappa, result.differing_sentences) == (6 / 7, None, 1)


def test_one_file_a_missing_file_and_unrelated_files_are_explained(cli, tmp_path):
    a, b = write(tmp_path / "a.txt", "ມື້ນີ້ ຝົນ ຕົກ"), write(tmp_path / "b.txt", "ລາວ ມາ ແລ້ວ")
    assert (cli("agreement", a).status, cli("agreement", a, tmp_path / "absent.txt").status) == (2, 2)
    status, _, err = cli("agreement", a, b)
    assert status == 1 and "give annotations of the same sentences" in err
    assert json.loads(cli("agreement", a, a, "--format", "json").out)["boundary_kappa"] == 1
