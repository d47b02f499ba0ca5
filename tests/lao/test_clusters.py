from itertools import pairwise

import pytest

from hvulao.lao.characters import Kind, kind_table
from hvulao.lao.clusters import cluster_starts


@pytest.mark.parametrize(
    "clusters",
    [[], ["ເຮົາ", "ໄປ", "ຕະ", "ຫຼາ", "ດ"], ["ຫນ້າ", "ນໍ້າ", "ໆ"], ["ກ", " ", "ຂ\u200b້", "👨‍👩‍👧", "🇱🇦", "🇱🇦"]],
)
def test_text_is_cut_into_clusters(clusters):
    text = "".join(clusters)
    assert [text[start:end] for start, end in pairwise([*cluster_starts(text), len(text)])] == clusters


def test_spaces_are_exactly_what_python_splits_at():
    assert (kind_table() >= Kind.SPACE).nonzero()[0].tolist() == [
        p for p in range(0x110000) if chr(p).isspace()
    ]
