import json
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from transformers import AutoModelForTokenClassification, AutoTokenizer, ModernBertConfig, ModernBertModel

import hvulao
from hvulao.corpus.loading import build_sentence
from hvulao.corpus.release import open_release
from hvulao.errors import InputError
from hvulao.models.neural_words import Tallies, WordNetwork
from hvulao.training.examples import examples, tag_labels
from hvulao.training.fine_tuning import open_base_model
from hvulao.training.runs import train
from hvulao.training.settings import FineTuning
from tests.training import tiny


@pytest.fixture(scope="module")
def run(tmp_path_factory, base, release):
    folder = tmp_path_factory.mktemp("tagger")
    settings = {"learning_rate": 0.005, "head_boost": 1, "epochs": 20, "best_by": "loss", "device": "cpu"}
    train(open_release(release), folder, "xlmr-pos", base_model=base, **settings)
    return folder


def test_the_network_learns_and_tags_every_token_of_a_long_sentence(run):
    tagger = replace(hvulao.load_tagger(run), linear=None)
    assert tagger.tag(list(tiny.TAGGED) * 40) == list(tiny.TAGGED.values()) * 40


def test_a_tagger_pickles_after_use(run):
    tagger, sentences = hvulao.load_tagger(run), [list(tiny.TAGGED)]
    scores = tagger.tag_scores_many(sentences)
    for each in (pickle.loads(pickle.dumps(tagger)), tagger):
        np.testing.assert_array_equal(each.tag_scores_many(sentences), scores)


def test_any_token_gets_a_tag(run):
    tagger = replace(hvulao.load_tagger(run), linear_weight=1)
    sentences = [[], ["", "\u200b", "a b", "\ud800"], ["ພາສາ" * 500, "ໄປ"]]
    assert list(map(len, tagger.tag_many(sentences))) == [0, 4, 2]
    assert all(np.isfinite(scores).all() for scores in tagger.tag_scores_many(sentences))


@pytest.mark.parametrize("part", [".", "linear"])
def test_a_string_is_not_taken_for_a_list_of_letters(run, part):
    with pytest.raises(InputError, match="segment it first"):
        hvulao.load_tagger(run / part).tag("ຂ້ອຍ ໄປ")


def test_a_sentences_scores_do_not_depend_on_its_batch(run):
    tagger, short = hvulao.load_tagger(run), ["ຂ້ອຍ", "ໄປ"]
    together = tagger.tag_scores_many([short, list(tiny.TAGGED) * 3])
    np.testing.assert_allclose(together[0], tagger.tag_scores_many([short])[0], atol=1e-4)


@pytest.mark.parametrize("ending", ["", "ລາວ" * 40], ids=["short", "long"])
def test_a_training_sentence_does_not_see_its_own_tags(base, ending):
    tags = ("N", "V")
    tallies = Tallies.of([("ຮັກ", 0), ("ຮັກ", 1), ("ຮັກ", 1), ("ຮັກ", 1), ("ໜອງ" + ending, 0)], len(tags))
    transformer, tokenizer = open_base_model(FineTuning(str(base)), tags)
    network = WordNetwork(transformer, tallies)
    sentence = build_sentence("a", ["ຮັກ", "ຫນອງ" + ending, "ຮັກ"], tags=["V", "N", "N"])
    [example] = examples(network, tokenizer, [tag_labels(sentence, tags)])
    assert example.inputs.arrays["tallies"][1:].tolist() == [[1, 3], [1, 0], [1, 3]]
    assert network.as_if_new(*example).arrays["tallies"][1:].tolist() == [[0, 2], [0, 0], [0, 2]]


@pytest.mark.parametrize(("test", "words"), [(True, 20), (False, 17)])
def test_validation_words_join_the_model_unless_it_is_scored_on_them(cli, base, tmp_path, test, words):
    (tmp_path / "train.txt").write_text("".join(f"{n}\tNUM\n\n" for n in range(20)))
    (tmp_path / "dev.txt").write_text("99\tNUM\n")
    given = ["--tagged", tmp_path / "train.txt", *(["--test", tmp_path / "dev.txt"] if test else [])]
    cli("train", "--recipe", "xlmr-pos", "--base-model", base, "--epochs", 1, *given, "-o", tmp_path / "run")
    assert Tallies.read(tmp_path / "run", 1).tags.sum() == words
    assert len(json.loads((tmp_path / "run/linear/lexicon.json").read_bytes())) == words


def test_an_encoder_that_lists_its_layers_can_lose_some(base, release, tmp_path):
    encoder = shutil.copytree(base, tmp_path / "encoder")
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 3, "num_attention_heads": 2}
    ModernBertModel(ModernBertConfig(vocab_size=64, pad_token_id=1, **sizes)).save_pretrained(encoder)
    train(open_release(release), tmp_path / "run", "xlmr-pos", base_model=encoder, epochs=1, layers=2)
    assert hvulao.load_tagger(tmp_path / "run").tag(["ຂ້ອຍ", "ໄປ"]) == ["PRS", "V"]


def test_the_encoder_is_a_tagger_for_plain_transformers(run):
    model, tokenizer = (
        AutoModelForTokenClassification.from_pretrained(run),
        AutoTokenizer.from_pretrained(run),
    )
    best = model(**tokenizer("ຮັກ", return_tensors="pt")).logits.argmax(-1)[0]
    assert model.config.id2label[int(best[1])] == "V"


def test_a_tagger_from_version_0_1_opens(run, tmp_path):
    for name in ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"):
        shutil.copy(run / name, tmp_path)
    (tmp_path / "hvulao.json").write_text('{"format_version": 1, "kind": "neural-tagger", "hvulao": "0.1.0"}')
    assert hvulao.load_tagger(tmp_path).tag(list(tiny.TAGGED)) == list(tiny.TAGGED.values())


@pytest.mark.parametrize("name", ["head.safetensors", "tallies.safetensors"])
def test_a_truncated_file_is_named(run, tmp_path, name):
    folder = shutil.copytree(run, tmp_path / "run")
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(InputError, match=name):
        hvulao.load_tagger(folder)
