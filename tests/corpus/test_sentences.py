import logging
import shutil

import datasets
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from hvulao import DataError, Sentence, Token, validation_split
from hvulao.corpus.loading import build_sentence, load_corpus
from hvulao.corpus.release import SAMPLE, open_release, release_of_layers
from hvulao.corpus.splits import without
from hvulao.lao.normalisation import normalise
from tests.releases import Split, sound_split, split_of, write_split

ROW = {"id": "x", "raw": "ຝົນຕົກ", "tokens": ["ຝົນ", "ຕົກ"], "text": "ຝົນຕົກ", "spans": [[0, 3], [3, 6]]}


@pytest.mark.parametrize(
    "change",
    [
        {"tokens": []},
        {"tokens": ["ຝົນ", "ຕົກ "]},
        {"tokens": ["ຝົນ", "ໄປ"]},
        {"raw": "ຝົນ\u200bຕົກ"},
        {"text": "ຝົນຕົກແຮງ"},
        {"spans": [[0, 3]]},
        {"spans": [[0, 2], [2, 6]]},
        {"pos_tags": ["N"]},
        {"pos_tags": ["N", "VERB"]},
    ],
)
def test_a_sentence_cannot_break_an_invariant(change):
    assert Sentence(**ROW).segmented == "ຝົນ ຕົກ"
    with pytest.raises(ValidationError):
        Sentence(**ROW | change)


def test_a_token_takes_another_tagset_from_the_context():
    item = {"word": "ຝົນ", "label": "NOUN"}
    assert Token.model_validate(item, context={"tagset": ["NOUN"]}).label == "NOUN"
    with pytest.raises(ValidationError, match="unknown-tag"):
        Token(**item)


@pytest.mark.parametrize(
    ("tokens", "raw", "text", "pieces"),
    [
        ("ລາວ ກຳລັງ ກິນ", "ລາວກຳ ລັງກິນ", "ລາວກຳ ລັງກິນ", "ລາວ|ກຳ ລັງ|ກິນ"),
        ("ໄປ Da_Nang", "ໄປ Da Nang", "ໄປ Da Nang", "ໄປ|Da Nang"),
        ("ໄປ ຫວຽດ_ນາມ", "ໄປຫວຽດນາມ", "ໄປຫວຽດນາມ", "ໄປ|ຫວຽດນາມ"),
        ("ຊື່ a_b .", "ຊື່ a_b", "ຊື່ a_b.", "ຊື່|a_b|."),
        ("ດີ , ໄປ ເດີ", "ດີ ໄປເດີ", "ດີ, ໄປເດີ", "ດີ|,|ໄປ|ເດີ"),
        ("ຫນ້າ ນີ້ ດີ", "ໜ້ານີ້ ດີ", "ຫນ້ານີ້ ດີ", "ຫນ້າ|ນີ້|ດີ"),
        ("ໄປ New York 2 3 ມື້", None, "ໄປNew York 2 3ມື້", "ໄປ|New|York|2|3|ມື້"),
    ],
)
def test_text_is_the_tokens_spaced_as_the_raw_line(tokens, raw, text, pieces):
    sentence = build_sentence("x", tokens.split(), raw)
    assert sentence.text == text
    assert [text[start:end] for start, end in sentence.spans] == pieces.split("|")


texts = st.text("ກາ\u0eb9\u0ec8e\u0301_1. ", max_size=14).map(lambda text: normalise(text).strip())


@settings(max_examples=500)
@given(texts.filter(bool), texts)
def test_any_tokens_and_any_raw_line_make_a_sentence(segmented, raw):
    sentence = build_sentence("x", segmented.split(), raw or None)
    assert sentence.tokens == tuple(segmented.split())
    if raw.replace(" ", "") == segmented.replace(" ", ""):
        assert sentence.text == raw


def test_rows_record_their_repairs_and_flags():
    rows = {row.id: row for split in load_corpus(open_release(SAMPLE)).splits.values() for row in split}
    assert {name: row.repairs + row.flags for name, row in rows.items() if row.repairs + row.flags} == {
        "train-0003": ("normalised",),
        "train-0008": ("normalised",),
        "train-0014": ("raw-joined",),
        "train-0025": ("tags-absent",),
        "train-0028": ("duplicate",),
        "test-0003": ("tags-cut",),
        "test-0004": ("tags-cut",),
    }
    assert rows["test-0004"].pos_tags == ("N", "PRE", "PRS", "V", "N", "NUM", "CLF", "PUNCT")


def test_an_unrelated_raw_line_is_not_the_sentences(tmp_path):
    split = split_of("ຂ້ອຍ/PRS ຮັກ/V ພາສາ/N ລາວ/N")
    split.raw = ["ມື້ນີ້ອາກາດດີ"]
    [row] = load_corpus(open_release(write_split(tmp_path / "test", split))).split("test")
    assert (row.raw, row.text, row.repairs) == (None, "ຂ້ອຍຮັກພາສາລາວ", ("raw-absent",))


def test_broken_json_costs_only_tags_unless_it_is_the_only_layer(tmp_path, caplog):
    root = write_split(tmp_path / "test", sound_split(20))
    path = root / "test/tagged.json"
    path.write_text(path.read_text()[:5000])
    with caplog.at_level(logging.WARNING):
        rows = load_corpus(open_release(root)).split("test")
    assert len(rows) == 20
    assert rows[0].pos_tags
    assert rows[-1].pos_tags is None
    assert "cut short" in caplog.text
    with pytest.raises(DataError, match=r"tagged.json:\d+: the file ends too early"):
        load_corpus(release_of_layers(tagged=path))


def test_rows_share_their_equal_words_and_spans(tmp_path):
    root = write_split(tmp_path / "test", split_of("ຝົນ/N ຕົກ/V", "ຝົນ/N ແຮງ/ADJ"))
    first, second = load_corpus(open_release(root)).split("test")
    assert first.tokens[0] is second.tokens[0]
    assert first.spans[1] is second.spans[1]


def test_an_empty_segmented_file_is_not_passed_over_in_silence(tmp_path):
    root = write_split(tmp_path / "test", split_of("ຝົນ/N ຕົກ/V"))
    (root / "test/segmented.txt").write_text("")
    [note] = load_corpus(open_release(root)).notes
    assert note.line == "test: the rows are the tagged entries, because test/segmented.txt is empty"
    with pytest.raises(DataError, match=r"segmented.txt: holds no sentences"):
        load_corpus(release_of_layers(segmented=root / "test/segmented.txt"))


def test_raw_lines_alone_give_no_rows(tmp_path):
    with pytest.raises(DataError, match="raw lines give no rows"):
        load_corpus(open_release(write_split(tmp_path / "test", Split(["ຝົນຕົກ"], [], []), ["raw"])))


def test_the_validation_split_is_the_one_that_datasets_makes():
    rows = datasets.Dataset.from_dict({"tokens": [[str(i % 150)] for i in range(203)], "n": range(203)})
    papers = rows.train_test_split(test_size=0.15, seed=42)
    training, validation = validation_split(rows)
    assert (training["n"], validation["n"]) == (papers["train"]["n"], papers["test"]["n"])
    assert len(without(validation, training)) < len(validation)

    training, validation = validation_split(rows.to_list(), disjoint=True)
    assert len(training) + len(validation) == 203
    assert validation
    assert without(validation, training) == validation


def test_the_real_release_loads_whole(real_corpus):
    train, test = real_corpus.split("train"), real_corpus.split("test")
    assert (len(train), len(test)) == (10_000, 1_000)
    assert all(row.pos_tags for row in test)
    assert sum(row.raw is None for row in train + test) <= 1
    assert sum("duplicate" in row.flags for row in train) == 224


def test_the_first_release_loads_from_its_tagged_layer(data, tmp_path):
    shutil.copy(data / "release-2025-04/Datatest1k/testorgin1k.txt", tmp_path)
    shutil.copy(data / "release/Datatest1k/testtag1k.json", tmp_path)
    rows = load_corpus(open_release(tmp_path)).split("test")
    assert len(rows) == 991
    assert all(row.raw and row.pos_tags for row in rows)
