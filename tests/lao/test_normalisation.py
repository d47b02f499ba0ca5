import time
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from hvulao.corpus.invariants import text_breaches
from hvulao.lao.normalisation import nfc, normalise


@given(st.text("ກ\u0eb8\u0ec8\u0eb4e\u0301\u0323\u0344é ", min_size=1, max_size=12))
def test_a_long_text_gets_unicodes_own_nfc(text):
    assert nfc(text * 1001) == unicodedata.normalize("NFC", text * 1001)


def test_a_long_run_of_marks_is_put_in_order_quickly():
    text, start = "ກ" + "\u0ec8\u0eb8" * 50_000, time.process_time()
    assert normalise(text) == "ກ" + "\u0eb8" * 50_000 + "\u0ec8" * 50_000
    assert [breach.rule for breach in text_breaches(text)] == ["not-nfc"]
    assert time.process_time() - start < 2
