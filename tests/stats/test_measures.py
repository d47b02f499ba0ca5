import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hvulao.stats import measures
from hvulao.stats.summary import summarise


def test_bins_are_five_wide_and_keep_the_empty_ones_between():
    assert measures.length_bins([4, 5, 9, 15]) == {"0-4": 1, "5-9": 2, "10-14": 0, "15-19": 1}


def test_a_whole_document_on_one_line_goes_in_the_open_bin():
    bins = measures.length_bins([99, 100, 2_000_000])
    assert list(bins.items())[-2:] == [("95-99", 1), ("100+", 2)]


@given(st.lists(st.integers(1, 200), min_size=1))
def test_percentiles_agree_with_numpy(lengths):
    for percentile, length in measures.length_percentiles(lengths).items():
        assert length == np.percentile(lengths, percentile, method="inverted_cdf")


@given(st.lists(st.lists(st.sampled_from("ກຂຄງຈສຊຍດຕຖທນບປຜຝພຟມ"), min_size=1), min_size=1, max_size=40))
def test_growth_is_the_types_of_each_prefix(sentences):
    tokens = [word for words in sentences for word in words]
    growth = measures.vocabulary_growth(sentences)
    assert max(growth) == len(tokens)
    assert growth == {n: len(set(tokens[:n])) for n in growth}


def test_a_repeat_may_be_segmented_otherwise():
    sentences = [["ຫນ້າ", "ຕາ"], ["ຫນ້າ", "ຕາ"], ["ຫນ້າຕາ"], [], []]
    assert measures.duplicates(sentences) == {"same_tokens": 1, "same_text": 2}


def test_an_empty_split_has_zero_means():
    assert set(summarise([]).values()) == {0}
