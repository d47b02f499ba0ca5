import csv
import json
import unicodedata

import pytest

from hvulao.audit.concordance import concordance
from tests.audit.corpora import sentences, write

LINES = [
    "ມື້ນີ້/N ພວກເຮົາ/PRS ໄປ/V",
    "ເຖິງ/PRE ຢ່າງໃດ/ADV ກໍ່/IAC ຕາມ/V ພວກ/CLF ເຮົາ/PRS ມາ/V",
    "=1+1/NUM ພວກເຮົາເອງ/PRS",
    "ພວກເຮົາ/PRS",
]


@pytest.fixture
def search(cli, tmp_path):
    file = write(tmp_path / "a.json", *LINES)
    return lambda *arguments: cli("concordance", *arguments, "--tagged", file)


def test_every_segmentation_is_found_in_either_spelling():
    corpus = sentences("ຫົວຫນ້າ", "ຫົວ ໜ້າ", "ຮອງຫົວ ໜ້າທີ່", "ຫົວ")
    assert [hit.segmentation for hit in concordance("ຫົວ ໜ້າ", corpus)] == ["ຫົວຫນ້າ", "ຫົວ ໜ້າ", "ຮອງຫົວ ໜ້າທີ່"]
    assert len(concordance("ຫົວຫນ້າ", corpus, whole_words=True)) == 2


def test_hits_start_in_one_column_of_a_terminal_and_lines_fit(search):
    def cells(text):
        return sum(unicodedata.category(character) != "Mn" for character in text)

    lines = search("ພວກເຮົາ", "--width", 50).out.splitlines()
    assert [line for line in lines if " of " in line] == [
        "ພວກເຮົາ: 2 of 4",
        "ພວກ ເຮົາ: 1 of 4",
        "ພວກເຮົາເອງ: 1 of 4",
    ]
    assert len({cells(line.partition("[")[0]) for line in lines if "[" in line}) == 1
    assert max(map(cells, lines)) <= 50


def test_grouping_by_tag(search):
    assert json.loads(search("ພວກເຮົາ", "--group-by", "tag", "--format", "json").out)["counts"] == {
        "PRS": 3,
        "CLF PRS": 1,
    }


def test_tsv_offsets_slice_the_text_and_no_cell_is_a_formula(search):
    rows = list(csv.DictReader(search("ພວກເຮົາ", "--format", "tsv").out.splitlines(), delimiter="\t"))
    assert [(row["sentence_id"][-1], row["token_number"]) for row in rows] == [
        ("1", "2"),
        ("2", "5"),
        ("3", "2"),
        ("4", "1"),
    ]
    for row, sentence in zip(rows, sentences(*LINES), strict=True):
        assert sentence.text[int(row["start"]) : int(row["end"])] == row["token"].replace(" ", "")
    assert rows[2]["left"] == "'=1+1"


def test_an_absent_query_is_a_note_and_an_empty_one_an_error(search):
    assert search("ແມວ") == (0, "", '"ແມວ" does not occur\n')
    assert search(" ").status == 2
