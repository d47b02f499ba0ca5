import io
import itertools
import json
import pickle
import sys

import conllu
import numpy as np
import pytest
import safetensors.numpy

import hvulao
from hvulao.corpus.loading import build_sentence, load_corpus
from hvulao.corpus.release import SAMPLE, release_of_layers
from hvulao.errors import DataError, InputError
from hvulao.models import pos
from hvulao.training.folds import cross_validation
from hvulao.training.pos import MAX_TAGS, train_pos
from tests.releases import split_of, write_split

# ຂຽນ is only ever a verb, and ເຂົ້າ is "enter" after a pronoun and "rice" after a verb.
WRITTEN = [
    f"{who}/PRS {rest} ./PUNCT"
    for who in ("ຂ້ອຍ", "ເຈົ້າ", "ລາວ", "ເຮົາ")
    for rest in ("ກິນ/V ເຂົ້າ/N", "ເຂົ້າ/V ບ້ານ/N", "ຂຽນ/V ໜັງສື/N", f"ມີ/V {len(who)}{ord(who[1])}/NUM ບ້ານ/N")
]


def sentences_of(written):
    pairs = [zip(*(token.split("/") for token in line.split()), strict=True) for line in written]
    return [build_sentence("s", words, tags=tags, tagset=None) for words, tags in pairs]


def accuracy(rounds):
    right = [
        found == wanted
        for train, held_out in rounds
        for tags, sentence in zip(
            train_pos(train).tag_many(s.tokens for s in held_out), held_out, strict=True
        )
        for found, wanted in zip(tags, sentence.pos_tags, strict=True)
    ]
    return np.mean(right)


@pytest.fixture(scope="module")
def tagger():
    return train_pos(sentences_of(WRITTEN))


@pytest.fixture
def model(tagger, tmp_path):
    tagger.save(tmp_path / "model", seed=42)
    return tmp_path / "model"


@pytest.fixture
def tag(cli, monkeypatch):
    def call(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return cli("tag", *arguments)

    return call


def test_context_and_shape_decide(tagger):
    assert tagger.tagset == ("N", "NUM", "PRS", "PUNCT", "V")
    assert tagger.tag_many([["ລາວ", "ເຂົ້າ", "ບ້ານ"], [], ["ລາວ", "ກິນ", "ເຂົ້າ"]]) == [
        ["PRS", "V", "N"],
        [],
        ["PRS", "V", "N"],
    ]
    assert tagger.tag(["ລາວ", "ມີ", "98", "ບ້ານ"])[2] == "NUM"


def test_both_spellings_are_one_word(tagger):
    assert (tagger.probabilities(["ໜັງສື"]) == tagger.probabilities(["ຫນັງ\u200bສື"])).all()


def test_odd_and_long_input(tagger):
    assert len(tagger.tag(["", " ", "\ud800", "ກ" * 10**6])) == 4
    assert tagger.tag(["ລາວ", "ກິນ", "ເຂົ້າ", "."] * 5000)[-4:] == ["PRS", "V", "N", "PUNCT"]
    with pytest.raises(InputError, match="segment it first"):
        tagger.tag("ລາວກິນເຂົ້າ")


def test_forward_backward_agrees_with_enumeration():
    own, factors = (np.random.default_rng(n).uniform(0.1, 2, (n, 3)).astype(np.float32) for n in (4, 3))
    expected = np.zeros((4, 3))
    for path in itertools.product(range(3), repeat=4):
        expected[range(4), path] += own[range(4), path].prod() * factors[path[:-1], path[1:]].prod()
    found = pos.sweep(own, factors, False) * own * pos.sweep(own, factors.T.copy(), True)
    assert found / found.sum(1, keepdims=True) == pytest.approx(
        expected / expected.sum(1, keepdims=True), 1e-4
    )


def test_copies_and_reruns_agree(tagger, model):
    words = ["ເຂົາ", "ເຂົ້າ", "ປ່າ"]
    for other in (
        hvulao.load_tagger(model),
        pickle.loads(pickle.dumps(tagger)),
        train_pos(sentences_of(WRITTEN)),
    ):
        assert (other.probabilities(words) == tagger.probabilities(words)).all()


def test_one_sentence_with_one_tag_is_enough():
    assert train_pos(sentences_of(["ກິນ/X"])).tag(["ໄປ", "ມາ"]) == ["X", "X"]


def test_training_needs_a_sane_tagset():
    with pytest.raises(DataError, match="no training sentence has tags"):
        train_pos([build_sentence("s", ["ກິນ"])])
    with pytest.raises(DataError, match="each word comes before its tag"):
        train_pos(sentences_of(f"N/w{n}" for n in range(MAX_TAGS + 1)))


def fewer_rows(model):
    arrays = safetensors.numpy.load_file(model / pos.WEIGHTS)
    safetensors.numpy.save_file(arrays | {"weights": arrays["weights"][:2]}, model / pos.WEIGHTS)


@pytest.mark.parametrize(
    "damage",
    [
        fewer_rows,
        lambda model: (model / pos.WEIGHTS).write_bytes((model / pos.WEIGHTS).read_bytes()[:-9]),
        lambda model: (model / pos.WEIGHTS).unlink(),
        lambda model: (model / pos.LEXICON).write_text('{"a": []}'),
        lambda model: (model / pos.LEXICON).write_text("[]"),
    ],
)
def test_a_damaged_model_is_refused(model, damage):
    damage(model)
    with pytest.raises(InputError, match="damaged"):
        hvulao.load_tagger(model)


def test_json_keeps_one_entry_for_each_line(tag, model):
    status, out, _ = tag("\ufeffລາວ\tກິນ\r\n\r\nລາວ\r\n\r\n", "--model", model)
    he, eats = {"word": "ລາວ", "label": "PRS"}, {"word": "ກິນ", "label": "V"}
    assert (status, json.loads(out)) == (0, [[he, eats], [], [he]])
    assert json.loads(tag("", "--model", model).out) == []


def test_conllu_and_columns(tag, model):
    assert tag("ລາວ ກິນ\n", "--model", model, "--format", "columns").out == "ລາວ\tPRS\nກິນ\tV\n\n"
    (sentence,) = conllu.parse(tag("\nລາວ ກິນ\n", "--model", model, "--format", "conllu").out)
    assert sentence.metadata["sent_id"] == "2"
    assert [(token["form"], token["xpos"]) for token in sentence] == [("ລາວ", "PRS"), ("ກິນ", "V")]


def test_raw_text_gets_a_hint(tag, model):
    assert "hvulao segment" in tag("ຂ້ອຍກິນເຂົ້າຢູ່ບ້ານຂອງເຈົ້າ\n", "--model", model).err


def test_tagged_input_is_refused(cli, model):
    status, out, err = cli("tag", "--model", model, "-i", SAMPLE / "test/tagged.json")
    assert (status, out) == (2, "")
    assert "has tags already" in err


def test_output_never_replaces_an_input(cli, model, tmp_path):
    lines = tmp_path / "lines.txt"
    lines.write_text("ລາວ ກິນ\n", "utf-8")
    for target in (lines, model / pos.LEXICON):
        assert cli("tag", "--model", model, "-i", lines, "-o", target).status == 2
    assert cli("tag", "--model", model, "-i", lines, "-o", tmp_path / "out.json").status == 0
    assert len(json.loads((tmp_path / "out.json").read_bytes())[0]) == 2


def test_the_default_is_trained_once_without_the_test_split(tag, tmp_path, monkeypatch):
    monkeypatch.setenv("HVULAO_CACHE", str(tmp_path / "cache"))
    write_split(tmp_path / "release" / "test", split_of(WRITTEN[0]))
    release = write_split(tmp_path / "release" / "train", split_of(*WRITTEN, "ແມ່ນ/BOGUS"))
    monkeypatch.setenv("HVULAO_DATA", str(release))
    first, second = tag("ລາວ ກິນ"), tag("ລາວ ກິນ")
    assert "training a tagger on 15 sentences" in first.err
    assert second == (0, first.out, "")
    next((tmp_path / "cache").rglob(pos.WEIGHTS)).write_bytes(b"")
    assert tag("ລາວ ກິນ").out == first.out
    write_split(release / "train", split_of(*WRITTEN[:9]))
    assert "training a tagger on 8 sentences" in tag("ລາວ ກິນ").err


def test_a_missing_train_layer_is_named(tag, tmp_path):
    write_split(tmp_path / "test", split_of(*WRITTEN))
    write_split(tmp_path / "train", split_of(*WRITTEN), layers=["segmented"])
    status, out, err = tag("ລາວ", "--release", tmp_path)
    assert (status, out) == (2, "") and "missing its tagged train layer (tagged.json)" in err


def test_yunshan_dev_passes_its_target(data):
    files = (data / "yunshan" / name for name in ("train.txt", "dev.txt"))
    train, dev = (load_corpus(release_of_layers(tagged=f), None).splits.popitem()[1] for f in files)
    assert accuracy([(train, dev)]) >= 0.897


def test_ten_folds_of_the_test_layer_pass_their_target(real_corpus):
    assert accuracy(cross_validation([s for s in real_corpus.split("test") if s.pos_tags], 10)) > 0.881
