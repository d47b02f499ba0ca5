import json

import pytest

from hvulao.corpus.layer_formats import tagged_json
from hvulao.corpus.row_formats import columns_block, conllu_block
from tests.releases import split_of, write_split

GOLD = "ຂ້ອຍ ກິນ ເຂົ້າ\nລາວ ໄປ ໂຮງຮຽນ\n"
PREDICTED = "ຂ້ອຍ ກິນເຂົ້າ\nລາວ ໄປ ໂຮງຮຽນ\n"
WORDS = ["ຂ້ອຍ", "ກິນ", "ເຂົ້າ"]


@pytest.fixture
def evaluate(cli, tmp_path, monkeypatch):
    """Each keyword is an option, and its value the content of that option's file."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, **files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("evaluate", *(f"--{name}={name}" for name in files), *arguments)

    return call


def test_json_has_the_four_scores(evaluate):
    status, out, err = evaluate("--format", "json", gold=GOLD, predicted=PREDICTED)
    result = json.loads(out)
    assert (status, err) == (0, "")
    assert [result[name]["precision"] for name in ("word", "boundary", "type", "word_set")] == [
        0.8,
        1,
        0.8,
        0.8,
    ]
    assert "tag_accuracy" not in result


def test_text_states_the_denominator_and_the_cases(evaluate):
    out = evaluate(gold=GOLD, predicted=PREDICTED, against=GOLD, train="ຂ້ອຍ ກິນ ເຂົ້າ\n").out
    rows = [line.split() for line in out.splitlines()]
    assert "missed): 1, 25.0% of the gold's 4 inner boundaries" in out
    assert ["ກິນ", "ເຂົ້າ", "ກິນເຂົ້າ", "1"] in rows
    assert ["unseen", "3", "1.000"] in rows
    assert "Difference in word from the other system: -0.273" in out


def test_notepads_files_give_the_clean_result(evaluate):
    saved = (GOLD.replace(" ", "\t") + "\n\n").replace("\n", "\r\n").encode("utf-16")
    assert evaluate(gold=saved, predicted=PREDICTED.rstrip()) == evaluate(gold=GOLD, predicted=PREDICTED)


@pytest.mark.parametrize("write", [columns_block, conllu_block])
def test_tagged_files_of_any_format(evaluate, write):
    gold = "".join(tagged_json([zip(WORDS, ["PRS", "V", "N"], strict=True)]))
    files = {"gold": gold, "predicted": write(WORDS, ["PRS", "V", "V"])}
    assert json.loads(evaluate("--format", "json", **files).out)["tag_accuracy"] == pytest.approx(2 / 3)
    assert ["N", "V", "1"] in map(str.split, evaluate(**files).out.splitlines())


def test_plain_lines_against_a_tagged_gold(evaluate):
    status, out, err = evaluate(gold=conllu_block(WORDS, ["PRS", "V", "N"]), predicted="ຂ້ອຍ ກິນເຂົ້າ")
    assert (status, err) == (0, "predicted has no tags, so only the segmentation is scored\n")
    assert "word_set" in out and "Tag accuracy" not in out


def test_faults_name_the_file(evaluate):
    status, _, err = evaluate(gold=GOLD, predicted=PREDICTED, against="ລາວ ໄປ ໂຮງຮຽນ\n")
    assert status == 1 and "against against gold" in err and "part at sentence 1" in err
    status, _, err = evaluate(gold="\n", predicted=PREDICTED)
    assert status == 1 and "the gold has no words" in err
    status, _, err = evaluate("--predicted", "absent.txt", gold=GOLD)
    assert status == 2 and "absent.txt: cannot be read" in err


def test_escape_sequences_do_not_reach_the_terminal(evaluate):
    out = evaluate(
        gold=conllu_block(["ກິນ"] * 2, ["V", "\x1b[2J"]), predicted=conllu_block(["ກິນ"] * 2, "VV")
    ).out
    assert "[2J" in out and "\x1b" not in out


def test_upstreams_json_parts_from_its_lines_at_653(cli, data):
    folder = data / "release" / "Datatest1k"
    status, _, err = cli(
        "evaluate", "--gold", folder / "testsegsent_1000.txt", "--predicted", folder / "testtag1k.json"
    )
    assert status == 1 and "part at sentence 653," in err


def test_a_blank_last_line_is_an_empty_prediction_but_a_missing_one_is_an_error(evaluate):
    result = json.loads(evaluate("--format", "json", gold=GOLD, predicted="ຂ້ອຍ ກິນ ເຂົ້າ\r\n\r\n").out)
    assert (result["word"]["precision"], result["word"]["recall"]) == (1, 0.5)
    status, _, err = evaluate(gold=GOLD, predicted="ຂ້ອຍ ກິນ ເຂົ້າ\n")
    assert status == 1 and "part at sentence 2" in err


def test_a_release_is_training_data_without_its_test_sentences(evaluate, tmp_path):
    write_split(tmp_path / "release" / "train", split_of("ຂ້ອຍ/PRS ກິນ/V ເຂົ້າ/N", "ລາວ/PRS ໄປ/V ໂຮງຮຽນ/N"))
    write_split(tmp_path / "release" / "test", split_of("ລາວ/PRS ໄປ/V ໂຮງຮຽນ/N"))
    out = evaluate("--train", "release", gold=GOLD, predicted=PREDICTED).out
    assert ["unseen", "3", "1.000"] in map(str.split, out.splitlines())
