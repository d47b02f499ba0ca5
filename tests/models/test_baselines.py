import pickle
import sys

import pytest

import hvulao
from hvulao.corpus.loading import build_sentence
from hvulao.errors import InputError
from hvulao.models import baselines
from hvulao.models.baselines.crf import train_crf
from hvulao.models.baselines.matching import MaximalMatching
from hvulao.models.baselines.peers import NotInstalledError


def sentences(*lines):
    return [build_sentence("s", line.split()) for line in lines]


def test_matching_takes_the_fewest_words_and_keeps_patterns():
    segmenter = MaximalMatching(sentences("ໄປ ໂຮງ ຮຽນ", "ໂຮງຮຽນ"))
    assert segmenter.segment("ໄປໂຮງຮຽນ 1,680 ສະບາຍໄປ") == ["ໄປ", "ໂຮງຮຽນ", "1,680", "ສະບາຍ", "ໄປ"]


@pytest.mark.parametrize("usual", ["ຕາ ກລົມ", "ຕາກ ລົມ"])
def test_bigrams_choose_among_equals(usual):
    other = ({"ຕາ ກລົມ", "ຕາກ ລົມ"} - {usual}).pop()
    train = sentences(usual, usual, *other.split() * 3)
    assert MaximalMatching(train).segment("ຕາກລົມ") == usual.split()


def test_the_crf_learns_and_survives_a_damaged_cache(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("HVULAO_CACHE", str(tmp_path))
    caplog.set_level("INFO")
    train = sentences("ຂ້ອຍ ກິນ ເຂົ້າ", "ລາວ ກິນ ນ້ຳ") * 20
    train_crf(train), train_crf(train)
    assert len(caplog.records) == 1
    (cached,) = (tmp_path / "baselines").iterdir()
    cached.write_bytes(cached.read_bytes()[:200])
    assert train_crf(train).segment("ຂ້ອຍກິນເຂົ້າ") == ["ຂ້ອຍ", "ກິນ", "ເຂົ້າ"]


@pytest.mark.parametrize("name", [*baselines.TRAINED, *baselines.PEERS])
def test_each_baseline_is_a_lossless_segmenter(name, monkeypatch):
    monkeypatch.setenv("HVULAO_DATA", "sample")
    try:
        segmenter = pickle.loads(pickle.dumps(hvulao.load_segmenter(name)))
    except NotInstalledError as error:
        pytest.skip(str(error))
    line = " ຂ້ອຍກຳລັງກິນໝາກໄມ້  COVID-19 … 😀"
    tokens = segmenter.segment(line)
    assert len(tokens) > 4 and "".join(tokens) == line.replace(" ", "")
    assert [line[start:end] for start, end in segmenter.spans(line)] == tokens
    assert segmenter.segment_many([line, "", " "]) == [tokens, [], []]


def test_unknown_and_absent_names(monkeypatch):
    with pytest.raises(InputError, match="one of linear, maximal-matching"):
        hvulao.load_segmenter("icuu")
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    with pytest.raises(InputError, match="pip install icu4py"):
        hvulao.load_segmenter("icu")
