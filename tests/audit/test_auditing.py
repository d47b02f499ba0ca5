import json
import os
import random

import pytest

from benchmarks import audit_recall
from hvulao.audit.auditing import audit
from hvulao.audit.checks import ranked_suspects
from hvulao.audit.rules import RULES
from tests.audit.corpora import sentences, write
from tests.cli.test_processes import capped, run

WE = ["ມື້ນີ້ ພວກເຮົາ ໄປ", "ບ້ານ ພວກເຮົາ ງາມ", "ຂອງ ພວກເຮົາ", "ໃຫ້ ພວກ ເຮົາ ກິນ", "ບ້ານ ພວກ ເຮົາ ງາມ ຫຼາຍ"]


def places(*lines):
    return [(s.fault.rule, s.sentence + 1, s.fault.start + 1) for s in ranked_suspects(sentences(*lines))]


def test_the_minority_is_reported_with_counts_and_the_same_neighbours_rank_first():
    assert places(*WE) == [("conflicting-segmentation", 5, 2), ("inconsistent-segmentation", 4, 2)]
    assert [suspect.fault.message for suspect in ranked_suspects(sentences(*WE))] == [
        'found "ພວກ ເຮົາ", but "ພວກເຮົາ" 1× between the same neighbours, "ບ້ານ" and "ງາມ"; '
        'in all "ພວກເຮົາ" 3×, "ພວກ ເຮົາ" 2×',
        'found "ພວກ ເຮົາ"; in all "ພວກເຮົາ" 3×, "ພວກ ເຮົາ" 2×',
    ]


def test_a_majority_that_breaks_a_guideline_is_never_the_remedy():
    assert places("ດີ ແທ້ໆ", "ງາມ ແທ້ໆ", "ແຊບ ແທ້ ໆ") == [
        ("attached-repetition", 1, 2),
        ("attached-repetition", 2, 2),
    ]


def test_tags_are_inconsistent_conflicting_or_contradicting():
    lines = ["ຂ້ອຍ/PRS ກິນ/V ເຂົ້າ/N"] * 3 + [
        "ຂ້ອຍ/PRS ກິນ/N ເຂົ້າ/N",
        "ກິນ/ADJ ./PUNCT",
        "ດີ/PUNCT ,/N 5/NUM 7/N ໆ/PUNCT",
    ]
    assert sorted(places(*lines)) == [
        ("conflicting-tag", 4, 2),
        *[("contradicting-tag", 6, token) for token in (1, 2, 4)],
        ("inconsistent-tag", 5, 1),
    ]


def test_a_common_second_use_of_a_word_is_listed_once():
    assert places(*["ຢູ່/PRE ບ້ານ/N"] * 9, *["ລາວ/PRS ຢູ່/V"] * 6) == [("inconsistent-tag", 10, 2)]


def test_another_tagset_is_not_held_to_punct_and_num():
    assert places("ດີ/A ,/PU 5/CD") == []


def test_the_pieces_of_an_entity_are_one_finding():
    assert places("ວ່າ & # 91 ; ດີ") == [("html-entity", 1, 2)]


def test_a_tag_is_placed_in_the_tagged_file_even_in_a_merged_entry(tmp_path):
    write(tmp_path / "test" / "segmented.txt", "ຂ້ອຍ ໄປ", "ລາວ ມາ ແລ້ວ", "ເຈົ້າ ກິນ .")
    write(tmp_path / "test" / "tagged.json", "ຂ້ອຍ/PRS ໄປ/V", "ລາວ/PRS ມາ/V ແລ້ວ/ADV ເຈົ້າ/PRS ກິນ/V ./N")
    [found] = audit(tmp_path).findings
    assert (found.file, found.line, found.sentence, found.sentence_id) == (
        "test/tagged.json",
        8,
        2,
        "test-0003",
    )
    assert (found.token, found.found, found.expected) == (3, "N", "PUNCT")


def test_json_has_validate_s_shape_in_rank_order_and_nothing_is_rewritten(cli, tmp_path):
    file = write(tmp_path / "train" / "segmented.txt", *WE)
    before = file.read_bytes()
    status, out, _ = cli("audit", tmp_path, "--format", "json")
    first, second = json.loads(out)["findings"]
    assert status == 0 and file.read_bytes() == before
    assert json.loads(out)["counts"] == {"conflicting-segmentation": 1, "inconsistent-segmentation": 1}
    assert first["score"] > 0.5 > second["score"]
    expected = {
        "severity": "warning",
        "split": "train",
        "file": "train/segmented.txt",
        "line": 5,
        "sentence": 5,
    }
    assert first.items() >= (expected | {"token": 2, "found": "ພວກ ເຮົາ", "suggestion": "ພວກເຮົາ"}).items()


def test_text_lists_a_recurring_fault_once_unless_all_are_asked_for(cli, tmp_path):
    file = write(tmp_path / "a.txt", "ເເລະ ໄປ", "ເເລະ ມາ", "ດີໆ")
    short = cli("audit", "--segmented", file, "--top", 1).out
    assert short.splitlines()[0].endswith('expected "ແລະ" (and 1 more like it)')
    assert short.count("warning[") == 1 and "--all" in short
    assert cli("audit", "--segmented", file, "--all").out.count("warning[") == 3


def test_a_baseline_survives_moved_lines_and_shows_only_what_is_new(cli, tmp_path):
    file, baseline = write(tmp_path / "a.txt", *WE), tmp_path / "known.json"
    cli("audit", "--segmented", file, "--write-baseline", baseline)
    write(file, "ເເລະ", *WE[::-1])
    report = json.loads(cli("audit", "--segmented", file, "--baseline", baseline, "--format", "json").out)
    assert (report["counts"], report["baselined"]) == ({"double-e": 1}, 2)


def test_the_page_never_replaces_an_input(cli, tmp_path):
    file = write(tmp_path / "a.txt", *WE)
    status, _, err = cli("audit", "--segmented", file, "--html", file)
    assert status == 2 and "would replace the input" in err


def test_an_empty_word_does_not_shift_the_line_of_a_tag(tmp_path):
    path = write(tmp_path / "test/tagged.json", "ກິນ/V X/N 5/V")
    path.write_text(path.read_text().replace('"X"', '""'))
    assert [(f.rule, f.line) for f in audit(tmp_path).findings] == [("contradicting-tag", 3)]


def test_a_pipe_is_audited_unless_the_page_would_read_it_twice(cli, tmp_path):
    tagged = write(tmp_path / "a.json", "ກິນ/V 5/V").read_bytes()
    result = run("hvulao", "audit", "--tagged", "/dev/stdin", input=tagged)
    assert b"/dev/stdin:2: warning[contradicting-tag]" in result.stdout
    os.mkfifo(pipe := tmp_path / "pipe")
    status, _, err = cli("audit", "--segmented", pipe, "--html", tmp_path / "a.html")
    assert status == 2 and "save it as a file" in err


def test_a_huge_token_of_entities_is_one_finding_within_a_cap_on_memory_and_time(tmp_path):
    file = write(tmp_path / "a.txt", "&amp;" * 200_000)
    result = run("hvulao", "audit", "--segmented", file, preexec_fn=capped(gibibytes=1, seconds=20))
    assert result.stdout.endswith(b"0 errors, 1 warning\n")


@pytest.mark.parametrize(
    ("word", "suggestion"),
    [("ບໍ່ຄ\u0ecdຳ", ("ບໍ່ຄຳ",)), ("ກິຳ", ()), ("&Eacute;", ("É",)), ("&Quot;", ('"',)), ("&frac12;", ("½",))],
)
def test_a_suggestion_mends_the_fault_and_nothing_else(word, suggestion):
    assert [suspect.fault.suggestion for suspect in ranked_suspects(sentences(word))] == [suggestion]


@pytest.mark.parametrize(
    ("options", "trains"),
    [
        (["--select", "double-e,model-tag"], True),
        (["--ignore", "double-e"], False),
        (["--model-check", "--select", "double-e"], False),
        (["--model-check", "--select", "no-such-rule"], False),
    ],
)
def test_models_are_trained_only_for_a_chosen_model_rule(cli, tmp_path, options, trains):
    file = write(tmp_path / "a.txt", *WE[:2])
    assert ("model check:" in cli("audit", "--segmented", file, *options).err) == trains


def test_models_find_a_fault_in_a_string_that_occurs_only_once():
    generator = random.Random(0)
    words = {"ຂ້ອຍ": "PRS", "ເຈົ້າ": "PRS", "ກິນ": "V", "ຊື້": "V", "ເຂົ້າ": "N", "ປາ": "N", "ແລ້ວ": "ADV"}
    lines = [" ".join(f"{w}/{words[w]}" for w in generator.choices(list(words), k=8)) for _ in range(200)]
    corpus = sentences(*lines, "ຂ້ອຍ/PRS ກິນ/N ປາ/N", "ເຈົ້າ/PRS ຊື້ປາ/V ແລ້ວ/ADV")
    with pytest.MonkeyPatch.context() as patch:
        # On text this regular the margins settle at 1.
        patch.setattr("hvulao.audit.model_check.FIRM_MARGIN", 0.5)
        suspects = ranked_suspects(corpus, model_check=True)
    found = {
        (s.fault.rule, s.sentence, s.fault.suggestion) for s in suspects if s.fault.rule.startswith("model")
    }
    assert found == {("model-tag", 200, ("V",)), ("model-segmentation", 201, ("ຊື້", "ປາ"))}


def test_one_sentence_is_too_few_for_a_model_and_no_error():
    assert ranked_suspects(sentences("ຂ້ອຍ/PRS ໄປ/V"), model_check=True) == []


def test_faults_planted_in_the_real_test_split_are_found(real_corpus):
    faulty, planted = audit_recall.plant(real_corpus.split("test"), 3, random.Random(0))
    found = audit_recall.outcomes(faulty, planted, known=set(), model_check=False)
    # Consistency needs another occurrence, and a Latin word's halves can look like two words.
    certain = [
        hits for kind, hits in found if len(audit_recall.PLANTERS[kind][0]) == 1 and "Latin" not in kind
    ]
    assert len(certain) == 42 and all(certain)


def test_the_real_release_s_commonest_inconsistency(data):
    report = audit(data / "release")
    assert report.ok and report.counts.keys() <= RULES.keys()
    we = [finding for finding in report.findings if finding.found == "ພວກ ເຮົາ"]
    assert len(we) == 310 and {finding.expected for finding in we} == {"ພວກເຮົາ"}
