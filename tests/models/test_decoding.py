import random
import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hvulao.errors import InputError
from hvulao.lao.clusters import cluster_starts
from hvulao.lao.patterns import protected_spans
from hvulao.models.decoding import Decoder

PIECES = [
    *"ກຫນມໜເໄາຳໍ່້ິໆ໑  \t\n\r\u200b\u200d\u0301\ufe0f\x00\ud800aZé17.,-/:#@_'=中😀🏽🇱",
    *["ພາສາ", "👨‍👩", "http://a.la/b", "www.", ".com", "a@b.la", "1,680", "U.S."],
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text(max_size=20)


def solid(text):
    return re.sub(r"[\s\u200b-\u200d\u2060\ufeff]", "", text)


def tokens(line, score, **options):
    return Decoder(**options).tokens(line, [score] * len(line))


@settings(max_examples=500)
@given(texts, st.integers(0, 99), st.booleans(), st.sampled_from([(), ("ກ ກ", "ກ-", "a.", "ໜ", "-ກ")]))
def test_any_scores_give_lossless_tokens(line, seed, keep_spaces, words):
    chance = random.Random(seed)
    scores = [chance.uniform(-1, 2) for _ in line]
    decoder = Decoder(keep_spaces=keep_spaces, words=words)
    found, spans = decoder.tokens(line, scores), decoder.spans(line, scores)

    assert solid("".join(found)) == solid(line)
    assert [solid(line[start:end]) for start, end in spans] == [solid(token) for token in found]
    assert all(map(solid, found))
    starts = {start for start, _ in spans}
    assert starts <= set(cluster_starts(line)) | {
        len(line) - len(line.lstrip("\u200b\u200d\u2060\ufeff"))
    } | {match.end() for match in re.finditer(r"\s[\u200b-\u200d\u2060\ufeff]*", line)}
    for (_, end), (start, _) in pairwise(spans):
        if end == start:
            assert unicodedata.category(line[start])[0] != "M" and line[end - 1] not in "ເແໂໃໄ"
    for start, end, _ in protected_spans(line):
        assert not starts & set(range(start + 1, end))
    if keep_spaces:
        assert not any(re.search(r"\s", line[start:end]) for start, end in spans)


def test_a_model_may_join_across_a_space_only_between_lao_letters():
    assert tokens("ກຳ ລັງ 14 ປີ a b\nກ\nກ", -1) == ["ກຳລັງ", "14", "ປີ", "a", "b", "ກ", "ກ"]
    assert tokens("ກຳ ລັງ", -1, keep_spaces=True) == ["ກຳ", "ລັງ"]


def test_no_model_can_join_lao_to_punctuation_numbers_or_latin():
    assert tokens("(ປີ2019)ລາວ-Thai...", -1) == ["(", "ປີ", "2019", ")", "ລາວ", "-", "Thai", "..."]


def test_the_two_sides_of_a_hyphen_go_together():
    assert Decoder().tokens("ດ-19", [0, -1, 1, 1]) == ["ດ-19"]
    assert Decoder().tokens("ດ-19", [0, 1, -1, -1]) == ["ດ", "-", "19"]


def test_only_an_emoji_keeps_its_joiners():
    assert tokens("ກ\u200dາ👨‍👩‍👧\u200d1️⃣", 1) == ["ກາ", "👨‍👩‍👧", "1️⃣"]


def test_listed_words_stay_whole_in_either_spelling_and_the_longest_wins():
    words = ["ໜ້າຕາ", "ໜ້າ", "ນ້ຳຕົກ", "C++", " ", ""]
    assert tokens("ຫນ້າ ຕານໍ້າຕົກC++", 1, words=words) == ["ຫນ້າຕາ", "ນໍ້າຕົກ", "C++"]
    assert tokens("ກາໜ້າກາ", -1, words=words) == ["ກາ", "ໜ້າ", "ກາ"]


def test_a_listed_word_cuts_no_cluster_and_crosses_no_firm_space():
    assert tokens("ເກັບ", -1, words=["ກັບ"]) == ["ເກັບ"]
    assert tokens("New York", -1, words=["New York"]) == ["New", "York"]


@pytest.mark.parametrize("words", ["ລາວ", ["ກ" * 201]])
def test_a_wrong_word_list_is_refused(words):
    with pytest.raises(InputError, match="list"):
        Decoder(words=words)


def test_a_list_with_a_second_column_is_pointed_out(caplog):
    Decoder(words=["ກຳ ລັງ", " ລາວ ", "ພາສາ\t12"])
    assert '1 of the listed words, such as "ພາສາ\t12"' in caplog.text


@pytest.mark.parametrize(("word", "keep_spaces"), [("ພາສາ\tນາມ", False), ("ກຳ ລັງ", True)])
def test_an_entry_of_two_lao_parts_is_pointed_out(caplog, word, keep_spaces):
    Decoder(words=[word], keep_spaces=keep_spaces)
    assert f'such as "{word}"' in caplog.text


def test_an_empty_cell_in_a_word_list_is_named():
    with pytest.raises(InputError, match="at index 1, found nan"):
        Decoder(words=["ລາວ", float("nan")])
