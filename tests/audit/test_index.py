from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from hvulao.corpus.index import Occurrence, SegmentationIndex


def index_of(*lines):
    return SegmentationIndex(line.split() for line in lines)


def test_a_string_has_its_ways_commonest_first():
    index = index_of("ພວກ ເຮົາ ໄປ", "ພວກເຮົາ ມາ", "ຂອງ ພວກເຮົາ")
    assert list(index.inconsistent) == ["ພວກເຮົາ"]
    assert list(index.inconsistent["ພວກເຮົາ"].items()) == [
        (("ພວກເຮົາ",), [Occurrence(1, 0, 1), Occurrence(2, 1, 2)]),
        (("ພວກ", "ເຮົາ"), [Occurrence(0, 0, 2)]),
    ]


def test_a_moved_cut_is_inconsistent_though_the_string_is_never_one_word():
    assert list(index_of("ການຄ້າ ເສລີ", "ການ ຄ້າເສລີ").inconsistent) == ["ການຄ້າເສລີ"]


def test_spellings_and_underscores_make_no_difference():
    index = index_of("ຫົວຫນ້າ Da_Nang", "ຫົວ ໜ້າ Da Nang")
    assert list(index.inconsistent["ຫົວໜ້າ"]) == [("ຫົວໜ້າ",), ("ຫົວ", "ໜ້າ")]
    assert list(index.inconsistent["DaNang"]) == [("DaNang",), ("Da", "Nang")]


@given(st.lists(st.lists(st.text("ກຂ", min_size=1, max_size=3), max_size=6), max_size=5))
def test_the_index_agrees_with_trying_every_run_of_tokens(sentences):
    runs = Counter(tuple(s[a:b]) for s in sentences for a in range(len(s)) for b in range(a + 1, len(s) + 1))
    index = SegmentationIndex(sentences)
    for string in set(map("".join, runs)):
        expected = {way: count for way, count in runs.items() if "".join(way) == string}
        if (string,) not in expected:
            expected = {way: count for way, count in expected.items() if len(way) == 2}
        found = {way: len(places) for way, places in index.inconsistent.get(string, {}).items()}
        assert found == (expected if len(expected) > 1 else {})
