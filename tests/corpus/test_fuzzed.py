"""Inputs that the fuzzer found, and a seeded taste of it."""

from hypothesis import given
from hypothesis import strategies as st

import hvulao
from hvulao.corpus.release import open_release
from hvulao.validators.repairing import repair
from tests.fuzz_readers import check, files_from
from tests.releases import Split, write_split


def test_a_rewritten_raw_line_before_missing_ones_at_the_end_is_kept(tmp_path):
    split = Split(["ຝົນຕົກ", "null"], ["ຝົນ ຕົກ", "ກ ຂ", "ໜາວ ຫຼາຍ"], [])
    repair(open_release(write_split(tmp_path / "in/test", split, ["raw", "segmented"])), tmp_path / "out")
    assert (tmp_path / "out/test/raw.txt").read_text() == "ຝົນຕົກ\nnull\n"
    counts = hvulao.validate(tmp_path / "out", ignore="missing-layer").counts
    assert counts == {"extra-sentence": 1, "letters-differ": 1}


def test_an_entry_next_to_broken_syntax_survives_two_repairs():
    check(b"", b".", '[{"word":"ຝົນ","label":"N"}\r"label":[]"N"],[],[{"word":"'.encode())


@given(st.lists(st.binary(max_size=12), min_size=3, max_size=3))
def test_any_bytes_end_well_or_with_a_message(parts):
    check(*files_from(b"\xff".join(parts)))
