import json

import numpy as np
import pytest

import hvulao
from hvulao.corpus.loading import build_sentence, load_corpus
from hvulao.corpus.locate import find_release
from hvulao.training.linear import train_linear
from hvulao.training.linear_shipped import rebuild


@pytest.fixture(scope="module")
def sample():
    return load_corpus(find_release("sample")).split("train")


def f1(segmenter, sentences):
    predicted = segmenter.segment_many([sentence.text for sentence in sentences])
    return hvulao.evaluate([sentence.tokens for sentence in sentences], predicted).word.f1


def test_a_few_sentences_are_learnt_in_any_order(sample):
    segmenter = train_linear(sample)
    assert f1(segmenter, sample) > 0.9
    assert all(map(np.array_equal, segmenter.weights, train_linear(sample[::-1]).weights))


@pytest.mark.parametrize("words", [["COVID-19"], ["ພາສາ"], ["ມາ", "ຫາ"]])
def test_one_sentence_with_one_kind_of_gap_is_enough(words):
    assert train_linear([build_sentence("1", words)]).segment("".join(words)) == words


def test_no_sentences_are_refused():
    with pytest.raises(hvulao.DataError, match="no sentences"):
        train_linear([])


def test_a_lexicon_helps_a_cold_start(real_corpus):
    training, validation = hvulao.validation_split(real_corpus.split("train"), disjoint=True)
    lexicon = {token for sentence in training for token in sentence.tokens}
    alone, helped = (
        f1(train_linear(training[:30], lexicon=words), validation[:300]) for words in ((), lexicon)
    )
    assert helped > alone + 0.04 > 0.7


def test_rebuilding_records_provenance(tmp_path):
    rebuild(find_release("sample"), tmp_path / "weights")
    manifest = json.loads((tmp_path / "weights" / "hvulao.json").read_text())
    assert "copy" in manifest["train_files"] and "Informatica" in manifest["credit"]
    assert "".join(hvulao.load_segmenter(tmp_path / "weights").segment("ພາສາລາວ")) == "ພາສາລາວ"
