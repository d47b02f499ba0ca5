import random

from hypothesis import given, settings
from hypothesis import strategies as st

from hvulao.corpus.alignment import align
from tests.releases import sound_split

A, B, C, D = "ຂ້ອຍຮັກພາສາລາວ", "ເຈົ້າກິນເຂົ້າແລ້ວບໍ", "ມື້ນີ້ອາກາດດີຫຼາຍ", "ພວກເຮົາໄປຕະຫຼາດ"


def faults(left, right):
    links = [link for link in align(left, right) if not link.one_to_one or link.moved]
    return [(list(link.left), list(link.right)) for link in links]


def test_sentences_after_a_merge_still_pair_up():
    assert faults([A, B, C, D], [A + B, C, D]) == [([0, 1], [0])]


def test_a_merge_is_found_through_rewritten_letters():
    assert faults([A, B, C, D], [A + ".", B[:-2] + C + "!", D[1:]]) == [([1, 2], [1])]


def test_many_merged_sentences_with_a_changed_word():
    lines = sound_split(10).raw
    assert faults(lines, [lines[0], "".join(lines[1:9]).replace(lines[4][:3], "ຮຮຮ"), lines[9]]) == [
        (list(range(1, 9)), [1])
    ]


def test_a_break_at_another_place():
    assert faults([A + B, C, D], [A, B + C, D]) == [([0, 1], [0, 1])]


def test_a_sentence_that_moved_and_changed():
    assert faults([A, B, C, D], [B, C, D, A + "."]) == [([0], [3])]


def test_a_rewritten_sentence_does_not_drag_in_its_neighbour():
    assert faults([A + ".", B[:5] + C], [A, B[:5] + D + D]) == []


def test_a_whole_file_on_one_line():
    lines = sound_split(500).raw
    assert faults(lines, ["".join(lines)]) == [(list(range(500)), [0])]


def test_every_line_rewritten_and_one_missing():
    lines = sound_split(300).raw
    assert faults(lines, [f"{line}." for line in lines[:100] + lines[101:]]) == [([100], [])]


def test_two_faults_among_repeats():
    left = [A, B] * 5000
    assert sum(len(a + b) for a, b in faults(left, left[:10] + left[11:9001] + left[9002:])) == 2


def test_a_shuffled_layer_pairs_up_whole():
    lines = sound_split(2000).raw
    shuffled = random.Random(0).sample(lines, len(lines))
    assert [shuffled[link.right[0]] for link in align(lines, shuffled)] == lines


keys = st.lists(st.text("ກຂ", max_size=4), max_size=20)


@settings(max_examples=400)
@given(keys, keys)
def test_each_sentence_is_in_exactly_one_link(left, right):
    links = align(left, right)
    assert [i for link in links for i in link.left] == list(range(len(left)))
    assert sorted(j for link in links for j in link.right) == list(range(len(right)))
