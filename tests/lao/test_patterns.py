import pytest

from hvulao.lao.patterns import protected_spans


def runs(text):
    return [(text[start:end], kind) for start, end, kind in protected_spans(text)]


@pytest.mark.parametrize(
    ("run", "kind"),
    [
        ("1,680", "number"),
        ("3.14", "number"),
        ("໑໒,໓໔໕", "number"),
        ("1,\u200b680", "number"),
        ("7:15", "time"),
        ("2025-08-22", "date"),
        ("5/9/1962", "date"),
        ("COVID-19", "latin"),
        ("4G", "latin"),
        ("Nguye\u0302\u0303n", "latin"),
        ("McDonald's", "latin"),
        ("U.S.", "initials"),
        ("https://kpl.gov.la/detail.aspx?id=7&x=a_b", "url"),
        ("https://kpl.gov.la/", "url"),
        ("www.na.gov.la", "url"),
        ("TED.com", "url"),
        ("first.last+x@nuol.edu.la", "email"),
        ("#Visit_Laos2024", "hashtag"),
        ("@kpl.news", "mention"),
        ("👨‍👩‍👧", "emoji"),
        ("👍🏽", "emoji"),
        ("🇱🇦", "emoji"),
    ],
)
def test_a_run_is_found_with_lao_tight_on_both_sides(run, kind):
    assert runs(f"ເບິ່ງ{run}ແລ້ວ") == [(run, kind)]


def test_the_punctuation_around_a_run_is_not_part_of_it():
    assert runs("(https://a.la/x), 2019.") == [("https://a.la/x", "url"), ("2019", "number")]


def test_lao_can_be_a_hashtag_or_part_of_a_path():
    url = "https://lo.wikipedia.org/wiki/ປະເທດລາວ"
    assert runs(f"#ລາວ {url} ແລະ") == [("#ລາວ", "hashtag"), (url, "url")]


def test_flags_pair_up():
    assert runs("🇱🇦🇻🇳") == [("🇱🇦", "emoji"), ("🇻🇳", "emoji")]
