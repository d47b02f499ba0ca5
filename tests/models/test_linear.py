import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hvulao
from hvulao.evaluation.protocols import PAPER
from hvulao.files.reading import read_lines
from hvulao.lao.normalisation import fold
from hvulao.models.gaps import OPEN, find_gaps
from hvulao.models.head_start import HEAD_START
from hvulao.models.linear import CERTAIN
from hvulao.models.linear_symbols import SYMBOLS, read_symbols
from hvulao.models.linear_weights import FILE, LANES, LONGEST, SCALE, write_weights
from hvulao.models.loading import SHIPPED
from tests.models.test_decoding import texts

LINE, WORDS = "ຂ້ອຍຮັກພາສາລາວ", ["ຂ້ອຍ", "ຮັກ", "ພາສາ", "ລາວ"]
LONG = "ທ່ານຮອງນາຍົກລັດຖະມົນຕີສະເໜີໃຫ້ນຳໃຊ້ນ້ຳຕາມກົດໝາຍ"


@pytest.fixture(scope="module")
def segmenter():
    return hvulao.load_segmenter()


@contextmanager
def running_on(engine):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HEAD_START, "left", {"numpy": 10**15, "numba": 0}[engine])
        yield


@pytest.fixture(params=["numpy", "numba"])
def engine(request):
    with running_on(request.param):
        yield


def test_the_shipped_model_segments(segmenter, engine):
    assert hvulao.segment(LINE) == hvulao.load_segmenter("linear").segment(LINE) == WORDS
    assert segmenter.segment_many(iter([LINE, "", " \u200b"])) == [WORDS, [], []]
    assert segmenter.spans(" ກຳ ລັງ\u200bໄປ") == [(1, 7), (8, 10)]


def test_scores_are_the_sum_of_every_matching_patterns_weights(segmenter, engine):
    line = LONG * 12
    gaps, weights = find_gaps(line), segmenter.weights
    symbols, offsets = (array.tolist() for array in read_symbols(gaps.letters, gaps.states))
    children = {edge: node for node, edge in enumerate(weights.edges.tolist(), 1)}
    rows = np.zeros((len(children) + 1, LANES))
    rows.flat[weights.cells] = weights.values
    sums = np.full(len(symbols) + LANES + 1, rows[0, LONGEST])
    for start in range(len(symbols)):
        node, end = 0, start
        while end < len(symbols) and (node := children.get(node * SYMBOLS + symbols[end])):
            end += 1
            sums[end : end + LANES] += rows[node]
    expected = {
        i: sums[k + LONGEST] / SCALE for k, i in enumerate(offsets) if i > 0 and gaps.states[i] == OPEN
    }
    scores = segmenter.gap_scores(line)
    assert len(expected) > 200
    assert {i: scores[i] for i in expected} == expected


@given(st.lists(texts | st.sampled_from([LINE, LONG * 5]), max_size=6))
def test_every_way_of_asking_gives_the_same_tokens(segmenter, lines):
    with running_on("numba"):
        expected = [segmenter.segment(line) for line in lines]
        scores = [segmenter.gap_scores(line).tolist() for line in lines]
    for engine in ("numpy", "numba"):
        with running_on(engine):
            assert segmenter.segment_many(lines) == expected
            assert segmenter.segment_as_text(lines) == "".join(" ".join(tokens) + "\n" for tokens in expected)
            for line, margins in zip(lines, scores, strict=True):
                assert segmenter.gap_scores(line).tolist() == margins
                assert [s for s, _ in segmenter.spans(line)] == [i for i, m in enumerate(margins) if m > 0]


def test_a_line_has_no_say_in_the_spelling_of_the_one_before():
    assert find_gaps("ກໍ\n່າ").letters.tolist() == [*map(ord, "ກໍ\0່າ")]


@pytest.mark.parametrize("am", ["້ໍາ", "ໍ້າ"])
def test_both_spellings_get_the_same_boundaries(segmenter, engine, am):
    spelt = LONG.replace("້ຳ", am).replace("ຳ", "ໍາ").replace("ໜ", "ຫນ").replace("ໝ", "ຫມ")
    assert "".join(segmenter.segment(spelt)) == spelt
    assert list(map(fold, segmenter.segment(spelt))) == segmenter.segment(LONG)


@pytest.mark.parametrize(
    "unit", ["ລາວ", "a.", "1,", "a-", "a@", "#ກ", "http://a/ກ", "😀\u200d", "\u200b", "່"]
)
def test_a_long_line_with_no_space_is_whole(segmenter, engine, unit):
    line = unit * 100_000
    assert "".join(segmenter.segment(line)).replace("\u200d", "") == line.strip("\u200b").replace(
        "\u200d", ""
    )


def test_it_pickles_with_its_options(engine):
    pickled = pickle.dumps(hvulao.load_segmenter(keep_spaces=True, words=["ພາສາລາວ"]))
    assert pickle.loads(pickled).segment("ກຳ ລັງພາສາລາວ") == ["ກຳ", "ລັງ", "ພາສາລາວ"]
    assert len(pickled) < 2**21


def test_threads_can_share_one(segmenter, engine):
    jobs = [[LONG[:length]] * 500 for length in range(20, 40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(segmenter.segment_many, jobs)) == list(map(segmenter.segment_many, jobs))


def test_it_works_where_numba_has_nowhere_to_cache():
    code = "from hvulao.models.gaps import kept_before as f; print(f(bytes(3), 2), f.native.stats.cache_path)"
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["1", "None"], done.stderr


@pytest.mark.parametrize("name", ["linear", "icu"])
def test_many_lines_have_to_be_a_list_of_strings(name):
    segmenter = hvulao.load_segmenter(name)
    with pytest.raises(hvulao.InputError, match="list of lines"):
        segmenter.segment_many(LINE)
    with pytest.raises(hvulao.InputError, match="at index 1, found nan"):
        segmenter.segment_many([LINE, float("nan")])


def test_a_missing_line_is_named(segmenter, engine):
    for ask in (hvulao.segment, segmenter.spans, segmenter.gap_scores):
        with pytest.raises(hvulao.InputError, match="expected a line of text, found None"):
            ask(None)


def test_a_model_saved_in_format_1_keeps_its_margins(engine):
    stored, line = hvulao.load_segmenter(Path(__file__).with_name("format-1")), "ຄູກຳ ລັງສອນພາສາ"
    assert stored.segment(line) == ["ຄູ", "ກຳລັງ", "ສອນ", "ພາສາ"]
    margins = [margin * SCALE for margin in stored.gap_scores(line) if abs(margin) < CERTAIN]
    assert margins == [374, -462, -367, 298, -386, -466, 435, -360]


def test_a_damaged_model_is_refused(segmenter, tmp_path):
    segmenter.save(tmp_path)
    assert hvulao.load_segmenter(tmp_path).segment(LINE) == WORDS
    weights = segmenter.weights
    for damage in (
        {"cells": weights.cells * 2},
        {"edges": weights.edges + 2**20},
        {"at_space": weights.values},
    ):
        write_weights(weights._replace(**damage), tmp_path)
        with pytest.raises(hvulao.InputError, match="not those of a linear segmenter"):
            hvulao.load_segmenter(tmp_path)
    (tmp_path / FILE).write_bytes((SHIPPED / FILE).read_bytes()[:1000])
    with pytest.raises(hvulao.InputError, match="cannot be read as weights"):
        hvulao.load_segmenter(tmp_path)


def test_a_model_of_another_kind_or_a_newer_format_is_refused(tmp_path):
    with pytest.raises(hvulao.InputError, match="expected a tagger"):
        hvulao.load_tagger(SHIPPED)
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / "hvulao.json").write_text(json.dumps({"kind": "linear-segmenter", "format_version": 2}))
    with pytest.raises(hvulao.InputError, match="upgrade"):
        hvulao.load_segmenter(folder)


def test_the_shipped_model_keeps_its_documented_score(segmenter, engine, real_corpus):
    test = real_corpus.split("test")
    predicted = segmenter.segment_many(PAPER.inputs(test))
    scores = hvulao.evaluate([sentence.tokens for sentence in test], predicted, protocol="paper")
    assert scores.word_set.f1 == pytest.approx(0.869, abs=0.002)


def test_zero_width_characters_in_real_news_change_nothing(segmenter, data):
    lines = read_lines(data / "ntrex" / "news-lao.txt")
    clean = [line.replace("\u200b", "") for line in lines]
    assert clean != lines
    assert segmenter.segment_many(lines) == segmenter.segment_many(clean)
