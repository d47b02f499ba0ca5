import json
import sys
import time
from types import SimpleNamespace

import pytest

import hvulao
from hvulao.corpus.loading import build_sentence
from hvulao.models.baselines import PEERS
from hvulao.training.folds import cross_validation
from hvulao.training.linear import train_linear
from tests.releases import sound_split, split_of, write_split


@pytest.fixture
def benchmark(cli):
    def call(*arguments):
        status, out, err = cli("benchmark", *arguments, "--format", "json")
        assert status == 0, err
        return {row["name"]: row for row in json.loads(out)["systems"]}

    return call


def test_the_table_lists_an_absent_peer_and_quotes_the_paper(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    status, out, _ = cli("benchmark", "sample", "--systems", "linear,maximal-matching,icu")
    measured, quoted = out.split("Quoted, not measured here")
    assert status == 0 and "icu: not run, because icu4py is not installed" in out
    assert "XLM-R base" in quoted and "XLM-R base" not in measured
    assert "protocol:paper" in out and "protocol:strict" in out and "numbers_and_dates" in measured


def test_scores_are_those_of_evaluate(cli, benchmark, tmp_path):
    cli("benchmark", "sample", "--write-inputs", tmp_path / "lines")
    row = benchmark("sample", "--systems", "linear")["linear"]
    gold = [line.split() for line in (tmp_path / "lines" / "gold.txt").read_text("utf-8").splitlines()]
    for protocol, metric in (("paper", "word_set"), ("strict", "word")):
        lines = (tmp_path / "lines" / f"{protocol}.txt").read_text("utf-8").splitlines()
        assert row[protocol] == hvulao.evaluate(gold, map(hvulao.segment, lines))[metric]
    assert row["sentences_per_second"] > 0


def test_written_inputs_are_replaced_only_while_untouched(cli, tmp_path):
    call = ("benchmark", "sample", "--write-inputs", tmp_path / "lines")
    assert (cli(*call).status, cli(*call).status) == (0, 0)
    (tmp_path / "lines" / "gold.txt").write_text("ກິນ ເຂົ້າ\n", "utf-8")
    assert cli(*call).status == 2
    assert (tmp_path / "lines" / "gold.txt").read_text("utf-8") == "ກິນ ເຂົ້າ\n"


def test_speed_is_that_on_lines_not_met_before(benchmark, monkeypatch):
    met = set()

    def segment_many(lines):
        met.update(lines)
        return [line.split() for line in lines]

    monkeypatch.setitem(PEERS, "icu", lambda: SimpleNamespace(segment_many=segment_many))
    monkeypatch.setattr(time, "process_time", lambda: len(met) / 4)  # A repeated line costs nothing.
    assert benchmark("sample", "--systems", "icu")["icu"]["sentences_per_second"] == 4


def test_predictions_count_under_the_protocol_whose_input_they_spell(benchmark, tmp_path):
    split = split_of("ຂ້ອຍ/PRS ກິນ/V ເຂົ້າ/N ./PUNCT")
    split.raw = ["ຂ້ອຍກິນເຂົ້າ"]
    release = write_split(tmp_path / "release" / "test", split)
    raw, text = tmp_path / "raw.txt", tmp_path / "text.txt"
    raw.write_text("ຂ້ອຍ ກິນ ເຂົ້າ\n", "utf-8")
    text.write_text("ຂ້ອຍ ກິນ ເຂົ້າ .\n", "utf-8")
    rows = benchmark(release, "--systems", "crf", "--predicted", raw, "--predicted", text)
    assert (rows[str(raw)]["paper"]["recall"], rows[str(raw)]["strict"]) == (0.75, None)
    assert (rows[str(text)]["paper"], rows[str(text)]["strict"]["f1"]) == (None, 1)
    assert "no train split" in rows["crf"]["absent"]


def test_a_model_joins_the_table_but_test_sentences_never_train_a_baseline(benchmark, tmp_path):
    test = sound_split(20)
    write_split(
        tmp_path / "release" / "train",
        split_of("ກິນ/V", *(s.replace(" ", "/N ") + "/N" for s in test.segmented)),
    )
    release = write_split(tmp_path / "release" / "test", test)
    train_linear([build_sentence("s", line.split()) for line in test.segmented]).save(tmp_path / "model")
    baseline, model = benchmark(
        release, "--systems", "maximal-matching", "--model", tmp_path / "model"
    ).values()
    assert baseline["strict"]["f1"] < 0.1 and model["strict"]["f1"] > 0.5
    assert model["strict"]["paired_test"]["p_value"] < 0.01


def test_folds_score_each_sentence_once(benchmark, tmp_path):
    split = sound_split(30)
    write_split(tmp_path / "train", split)
    rows = benchmark(tmp_path, "--folds", 3, "--systems", "linear,maximal-matching,crf")
    assert {row["strict"]["gold"] for row in rows.values()} == {sum(map(len, split.tagged))}
    assert rows["linear"]["phenomena"]["unseen"]["gold"] > 100


def test_a_repeated_sentence_is_never_on_both_sides():
    lines = ["ກິນ ເຂົ້າ", "ໄປ", "ມາ", "ກິນເຂົ້າ"]
    for train, held_out in cross_validation([build_sentence("s", line.split()) for line in lines], 3):
        assert len(train) + len(held_out) == 4
        assert not {s.text for s in train} & {s.text for s in held_out}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--systems", "icuu"], "no system is called icuu"),
        (["--folds", "100"], "fewer folds"),
        (["--folds", "2", "--model", "linear"], "leave out --folds"),
    ],
)
def test_wrong_calls(cli, arguments, message):
    status, _, err = cli("benchmark", "sample", *arguments)
    assert status == 2 and message in err


def test_laonlp_and_icu_on_the_real_test_split(benchmark, data):
    pytest.importorskip("laonlp"), pytest.importorskip("icu4py")
    folder = data / "release" / "Datatest1k"
    layers = ["--raw", folder / "testorgin1000.txt", "--segmented", folder / "testsegsent_1000.txt"]
    rows = benchmark(*layers, "--systems", "laonlp,icu")
    assert [round(row["paper"]["f1"], 2) for row in rows.values()] == [0.74, 0.74]
