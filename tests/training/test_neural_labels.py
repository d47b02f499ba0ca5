import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from hvulao.corpus.loading import build_sentence
from hvulao.models.neural_networks import BEGIN, WORD_LABELS
from hvulao.models.neural_windows import NOWHERE, windows
from hvulao.training.examples import word_labels
from hvulao.training.settings import XLM_R
from tests.training import tiny

WORDS = [*tiny.TAGGED, "ໝູ", "ນ້ຳ", "ຫນ້າ", "…", ".", "COVID-19", "½", "中文", "<s>"]


@pytest.fixture(scope="module")
def xlm_r():
    try:
        found = AutoTokenizer.from_pretrained(XLM_R, local_files_only=True)
    except OSError:
        pytest.skip(f"needs {XLM_R} in the Hugging Face cache")
    return found


@pytest.fixture(scope="module", params=["tiny", "xlm_r"])
def tokenizer(request):
    return tiny.tokenizer() if request.param == "tiny" else request.getfixturevalue("xlm_r")


def decoded_starts(sentence, parts):
    labels = word_labels(sentence).labels
    return [at for w in parts for at in w.offsets.tolist() if at in w.kept and labels[at] == BEGIN]


def test_a_lone_space_piece_and_an_expanded_letter_start_no_second_word():
    pieces, sentence = tiny.tokenizer(), build_sentence("a", ["ໜອງ", "ກຳລັງ", "…"], "ໜອງ   ກຳລັງ…")
    [[window]] = windows(pieces, [sentence.text])
    labels = [WORD_LABELS[label][0] for label in word_labels(sentence).labels[window.offsets]]
    assert list(zip(pieces.convert_ids_to_tokens(window.ids), labels, strict=True))[:-3] == [
        ("<s>", "O"),
        ("▁", "O"),
        ("ຫ", "B"),
        ("ນອງ", "O"),
        ("▁", "O"),
        ("ກໍາ", "B"),
        ("ລັງ", "I"),
    ]
    assert labels[-3:] == ["B", "O", "O"]


@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.integers(0, 3)), min_size=1, max_size=40),
    st.integers(12, 128),
)
def test_gold_labels_decode_to_the_gold_words_wherever_the_pieces_allow(tokenizer, spaced, size):
    words = [word for word, _ in spaced]
    sentence = build_sentence("a", words, "".join(word + " " * gap for word, gap in spaced).strip())
    # Without offsets: a boundary is allowed where the pieces so far spell just the text before it.
    tokens = tokenizer.backend_tokenizer.encode(sentence.text).tokens[1:-1]
    spelt = {0, *np.cumsum([len(token.replace("▁", "")) for token in tokens]).tolist()}
    expand = tokenizer.backend_tokenizer.normalizer.normalize_str
    starts = [start for start, _ in sentence.spans]
    allowed = [at for at in starts if len(expand(sentence.text[:at]).replace(" ", "")) in spelt]
    [parts] = windows(tokenizer, [sentence.text], size)
    decoded = decoded_starts(sentence, parts)
    assert set(allowed) <= set(decoded) <= set(starts)
    assert len(decoded) == len(set(decoded))


@given(st.text("ພາສາໜກຳ…x \u200b\t", max_size=400), st.integers(12, 128))
def test_windows_decide_every_character_once(tokenizer, text, size):
    [parts] = windows(tokenizer, [text], size)
    assert [at for window in parts for at in window.kept] == list(range(len(text) if text.strip() else 0))
    for window in parts:
        assert len(window.ids) <= size
        assert window.seen.start <= window.kept.start < window.kept.stop <= window.seen.stop
        starts = window.offsets[window.offsets != NOWHERE]
        assert (np.diff(starts) > 0).all() and all(not text[at].isspace() for at in starts)


def test_the_pieces_of_real_sentences_are_those_of_the_plain_tokenizer(xlm_r, real_corpus):
    texts = [sentence.text for sentence in real_corpus.split("test")]
    ours = {
        text: parts[0].ids.tolist() for text, parts in zip(texts, windows(xlm_r, texts, 512), strict=True)
    }
    assert ours == dict(zip(texts, xlm_r(texts).input_ids, strict=True))
