import pytest
from hypothesis import given
from hypothesis import strategies as st

from hvulao.audit.checks import ranked_suspects
from hvulao.audit.guidelines import check_tokens, guideline_faults
from hvulao.audit.spelling import MixedSpelling, spelling_faults
from tests.audit.corpora import sentences


def remedies(faults):
    return [(fault.rule, " ".join(fault.suggestion)) for fault in faults]


@pytest.mark.parametrize(
    ("line", "rule", "remedy"),
    [
        ("ມີ 1 , 680 ຄົນ", "cut-number", "1,680"),
        ("2025 - 08 - 22", "cut-number", "2025-08-22"),
        ("ເວລາ 08 : 30", "cut-number", "08:30"),
        ("https : / / example . org / a", "cut-address", "https://example.org/a"),
        ("info @ example . org", "cut-address", "info@example.org"),
        ("ເບິ່ງ # ລາວ ດີ", "cut-address", "#ລາວ"),
        ("COVID - 19", "cut-latin-run", "COVID-19"),
        ("ລາວ, ແລະ", "attached-punctuation", "ລາວ ,"),
        ("(APEC)", "attached-punctuation", "( APEC )"),
        ("ໄປ ແລ້ວ.", "attached-punctuation", "ແລ້ວ ."),
        ("UNICEF-ລາວ", "attached-punctuation", "UNICEF - ລາວ"),
        ("ດີ ),", "attached-punctuation", ") ,"),
        ("14ປີ", "attached-unit", "14 ປີ"),
        ("13,5%", "attached-unit", "13,5 %"),
        ("$2.41", "attached-unit", "$ 2.41"),
        ("5km", "attached-unit", "5 km"),
        ("ແທ້ໆ", "attached-repetition", "ແທ້ ໆ"),
        ("ດ ້ວຍ", "starts-with-mark", ""),
        ("ປະເ ທດ", "ends-in-leading-vowel", ""),
    ],
)
def test_a_broken_guideline_gets_its_rule_and_remedy(line, rule, remedy):
    assert remedies(guideline_faults(line.split())) == [(rule, remedy)]


@pytest.mark.parametrize(
    "line",
    [
        "1,680 ຄົນ , 3.14 , 2025-08-22 , 5 km , -5 , 4G , COVID-19",
        "2016 - 2020 ແລະ 2020 , 2021",
        "https://example.org/a?b=1 ແລະ #ລາວ ແລະ @lao_news",
        "ດຣ. ສ.ເກົາຫຼີ ດີ.ຊີ. Mr. U.S. Qur'an Da_Nang",
        "ໂຄວິດ-19 ແທ້ ໆ ... '' New York",
        "",
    ],
)
def test_sound_tokens_pass(line):
    assert check_tokens(line.split()) == []


def test_check_tokens_gives_the_rule_the_index_and_a_message():
    message = '"ແທ້ໆ" has ໆ attached, expected "ແທ້ ໆ"'
    assert check_tokens(["ດີ", "ແທ້ໆ"]) == [("attached-repetition", 1, message)]


def rules_in(lines, raw):
    return [suspect.fault.rule for suspect in ranked_suspects(sentences(*lines, raw=raw))]


def test_the_raw_line_says_whether_a_run_was_unbroken():
    assert rules_in(["ໃຊ້ Face book"], ["ໃຊ້Facebook"]) == ["cut-latin-run"]
    assert rules_in(["ໃຊ້ Face book"], ["ໃຊ້ Face book"]) == []
    assert rules_in(["ໝູ່ 1 , 2"], ["ໝູ່ 1, 2"]) == []
    assert rules_in(["ໄກ 5 km"], ["ໄກ 5km"]) == []


def test_names_are_not_runs_in_a_corpus_whose_raw_lines_lost_their_spaces():
    lines = ["ທ່ານ Shinzo Abe ມາ"] * 11 + ["ງານ Ol ympic ໃຫຍ່"]
    assert rules_in(lines, ["ທ່ານShinzoAbeມາ"] * 11 + ["ງານ Olympic ໃຫຍ່"]) == ["cut-latin-run"]


@pytest.mark.parametrize(
    ("line", "rule", "remedy"),
    [
        ("ເຮ\u0eb1\u0eb1ດ", "doubled-mark", "ເຮັດ"),
        ("ນ\u0ecd\u0ec9ຳ", "doubled-mark", "ນ້ຳ"),
        ("ເພ\u0eb7\u0eb6\u0ec8ອ", "doubled-mark", ""),
        ("ເຂົ້າາ", "doubled-mark", "ເຂົ້າ"),
        ("ທ\u0ec8\u0eb5", "misordered-marks", "ທີ່"),
        ("ນຳ\u0ec9", "misordered-marks", "ນ້ຳ"),
        ("ຫ\u0eb1\u0ebcງ", "misordered-marks", "ຫຼັງ"),
        ("ເເລະ", "double-e", "ແລະ"),
        ("ຕັດສິນ\u0e43\u0e08", "thai-letter", "ຕັດສິນໃຈ"),
        ("ວ່າ & quot ; ດີ", "html-entity", '"'),
        ("& # 91 ;", "html-entity", "["),
        ("A &amp; B", "html-entity", "&"),
        ("ດີ quot", "html-entity", '"'),
    ],
)
def test_a_spelling_fault_gets_its_rule_and_remedy(line, rule, remedy):
    assert remedies(spelling_faults(line.split())) == [(rule, remedy)]


def test_sound_spellings_pass():
    line = "ນ້ຳ ນ\u0ecd\u0ec9າ ນ\u0ec9\u0ecdາ ເຫຼົ່າ ກໍ່ ໄວຣັສ໌ \u0e43\u0e08 R & D ; quota Kampot"
    assert remedies(spelling_faults(line.split())) == []


def test_only_a_corpus_s_rarer_spelling_is_reported():
    def faults(line):
        return remedies(MixedSpelling([line.split()]).faults(line.split()))

    assert faults("ຄຳ ນຳ ນ\u0ecd\u0ec9າ ໜ້າ ໜຶ່ງ ຫນູ") == [("mixed-spelling", "ນ້ຳ"), ("mixed-spelling", "ໜູ")]
    assert faults("ຫມາ ຫມູ ໝໍ") == [("mixed-spelling", "ຫມໍ")]
    assert faults("ຫມາ ຫມູ ຄຳ") == []


@given(st.lists(st.text("ກຫນເາຳັີຸຼ່້ໍໆก1a.,-#@&;%_", min_size=1, max_size=5), max_size=6))
def test_faults_lie_within_the_sentence_and_a_new_segmentation_keeps_the_characters(tokens):
    for fault in [*spelling_faults(tokens), *guideline_faults(tokens)]:
        assert 0 <= fault.start < fault.end <= len(tokens)
        if fault.rule.startswith(("cut-", "attached-")):
            before, after = "".join(tokens[fault.start : fault.end]), "".join(fault.suggestion)
            assert before.replace("_", "") == after.replace("_", "")
