import json

import pytest

import hvulao
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.release import SAMPLE, open_release, release_of_layers
from hvulao.validators.repairing import repair
from tests.releases import sound_split, split_of, write_split

LOVE, EAT = "ຂ້ອຍ/PRS ຮັກ/V ພາສາ/N ລາວ/N", "ເຈົ້າ/PRS ກິນ/V ເຂົ້າ/N ແລ້ວ/ADV"


def findings(root, **options):
    return [(f.rule, f.file, f.line) for f in hvulao.validate(root, **options).findings]


def test_the_sample_has_the_faults_that_its_readme_lists():
    rows = [line.replace("`", "").split("|") for line in (SAMPLE / "README.md").read_text().splitlines()]
    listed = {(r[1].strip(), int(r[2]), r[3].strip()) for r in rows if len(r) == 5 and r[2].strip().isdigit()}
    assert {(f.file, f.sentence, f.rule) for f in hvulao.validate("sample").findings} == listed


@pytest.mark.parametrize(
    ("sentence", "raw", "rule", "severity"),
    [
        ("ຂ້ອຍ/PRS ຮັກ/V ລາວ/N", "ຂ້ອຍມັກລາວ", "letters-differ", "error"),
        ("ປີ/N 2025/NUM", "ປີ 2024", "letters-differ", "error"),
        ("ຂ້ອຍ/PRS ຮັກ/V ./PUNCT", "ຂ້ອຍຮັກ", "punctuation-differs", "warning"),
        ("ໄປ/V Da_Nang/N", "ໄປ Da Nang", "underscore-differs", "warning"),
        ("ອາທິດ/N ຫນ້າ/ADJ", "ອາທິດໜ້າ", "spelling-differs", "warning"),
        ("ດື່ມ/V ນ\u0ecd\u0ec9\u0eb2/N", "ດື່ມນ້ຳ", "spelling-differs", "warning"),
        ("ຢູ່/V ບ້ານ/N", "ຢ\u0ec8\u0eb9ບ້ານ", "not-nfc", "error"),
        ("ຢູ່/V ບ້ານ/N", " ຢູ່ບ້ານ", "stray-space", "warning"),
        ("ຢູ່/V ບ້ານ/N", "ຢູ່\xa0ບ້ານ", "stray-space", "warning"),
        ("ຢູ່/V ບ້ານ/N", "ຢູ່\u2028ບ້ານ", "stray-space", "warning"),
        ("ຢູ່/V ບ້ານ/N", "ຢູ່\tບ້ານ", "control-character", "error"),
    ],
)
def test_how_a_raw_line_can_differ(tmp_path, sentence, raw, rule, severity):
    split = split_of(LOVE, sentence, EAT)
    split.raw[1] = raw
    [finding] = hvulao.validate(write_split(tmp_path / "test", split)).findings
    assert (finding.rule, finding.severity, finding.line, finding.sentence_id) == (
        rule,
        severity,
        2,
        "test-0002",
    )


def test_messages_mark_differences_and_name_invisible_characters(tmp_path):
    split = split_of(LOVE, EAT)
    split.raw = ["ຂ້ອຍມັກພາສາລາວ", "ເຈົ້າ\u200bກິນເຂົ້າແລ້ວ"]
    invisible, different = hvulao.validate(write_split(tmp_path / "test", split)).findings
    assert invisible.message.startswith("found U+200B ZERO WIDTH SPACE, expected none")
    assert different.message == 'found "ຂ້ອຍ⟦ຮັ⟧ກພາສາລາວ", expected "ຂ້ອຍ⟦ມັ⟧ກພາສາລາວ" as in line 1 of raw.txt'


def test_each_bad_token_has_its_own_line_and_hides_nothing(tmp_path):
    split = split_of(LOVE, EAT)
    split.tagged[0][1] = 7
    split.tagged[0][3]["label"] = "X"
    split.tagged[1][2]["label"] = None
    root = write_split(tmp_path / "test", split)
    lines = (root / "test/tagged.json").read_text().split("\n")
    found = [(rule, lines[line - 1].strip(), lines[line].strip()) for rule, _, line in findings(root)]
    assert found == [
        ("json-shape", "7,", "{"),
        ("unknown-tag", "{", '"word": "ລາວ",'),
        ("unknown-tag", "{", '"word": "ເຂົ້າ",'),
    ]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"ຮັກ",', '"ຮັກ"'),
        ('"ຮັກ"', '"ຮັກ'),
        ('"V"', "V"),
        ("],", "]"),
        ("],", "],,"),
        ("],", "]],"),
        ("],", ","),
        ("],", "], // next"),
        ("],", "]]\n["),
        ("[", "```json\n["),
    ],
)
def test_a_syntax_error_hides_nothing_after_it(tmp_path, indent, old, new):
    split = split_of(LOVE, EAT, "ຝົນ/N ຕົກ/VERB")
    root = write_split(tmp_path / "test", split)
    content = json.dumps(split.tagged, ensure_ascii=False, indent=indent).replace(old, new, 1)
    (root / "test/tagged.json").write_text(content)
    assert [rule for rule, *_ in findings(root)] == ["json-syntax", "unknown-tag"]


@pytest.mark.parametrize(
    "content", ['{"data": []}', "7", '[{"input": "ກ"}, {"input": "ຂ"}]', "<html>", "[]", ""]
)
def test_a_file_of_another_kind_is_one_finding(tmp_path, content):
    root = write_split(tmp_path / "test", split_of(LOVE, EAT))
    (root / "test/tagged.json").write_text(content)
    [finding] = hvulao.validate(root).findings
    assert (finding.severity, finding.file, finding.line) == ("error", "test/tagged.json", 1)


def test_a_truncated_json_file_is_one_finding(tmp_path):
    root = write_split(tmp_path / "test", sound_split(20))
    path = root / "test/tagged.json"
    path.write_text(path.read_text()[:5000])
    [finding] = hvulao.validate(root).findings
    assert (finding.rule, finding.line) == ("json-syntax", path.read_text().rstrip().count("\n") + 1)
    assert "cut short" in finding.message


def test_a_word_with_a_space_is_one_finding(tmp_path):
    split = split_of("ໄປ/V Da/N Nang/N")
    split.tagged[0][1:] = [{"word": "Da Nang", "label": "N"}]
    assert [rule for rule, *_ in findings(write_split(tmp_path / "test", split))] == ["space-in-token"]


def test_runs_of_missing_or_moved_sentences_are_one_finding_each(tmp_path):
    split = sound_split(100)
    split.raw = split.raw[:10] + split.raw[20:50] + split.raw[10:20] + split.raw[50:70]
    assert findings(write_split(tmp_path / "test", split)) == [
        ("moved-sentence", "test/raw.txt", 41),
        ("missing-sentence", "test/raw.txt", 70),
    ]


def test_repeats_within_and_between_splits(tmp_path):
    write_split(tmp_path / "train", split_of(LOVE, EAT, "ຂ້ອຍ/PRS ຮັກ/V ພາສາລາວ/N"))
    report = hvulao.validate(write_split(tmp_path / "test", split_of(EAT)))
    assert report.ok
    assert [(f.rule, f.sentence_id) for f in report.findings] == [
        ("duplicate", "train-0003"),
        ("in-both-splits", "test-0001"),
    ]


def test_a_folder_needs_every_layer_but_named_files_do_not(tmp_path):
    root = write_split(tmp_path / "test", split_of(LOVE), ("raw", "segmented"))
    assert findings(root) == [("missing-layer", "test/tagged.json", None)]
    assert findings(release_of_layers(raw=root / "test/raw.txt")) == []
    (root / "release.json").write_text('{"splits": {"test": {"layers": ["raw", "segmented"]}}}')
    assert findings(root) == []


def test_another_tagset(tmp_path):
    root = write_split(tmp_path / "test", split_of("ຝົນ/NOUN ຕົກ/VERB"))
    (tmp_path / "tags.txt").write_text("NOUN\nVERB\n")
    assert hvulao.validate(root).counts == {"unknown-tag": 2}
    for tagset in (["NOUN", "VERB"], "NOUN,VERB", tmp_path / "tags.txt"):
        assert hvulao.validate(root, tagset=tagset).ok


def test_the_real_release_has_its_known_faults(data):
    report = hvulao.validate(data / "release")

    def places(file, *rules):
        return [f.sentence for f in report.findings if f.file.endswith(file) and f.rule in rules]

    order = [name for name in report.rules if "sentence" in name or name == "shifted-break"]
    assert places(".json", *order) == [653, 700, 703, 719, 734, 789, 830, 841, 903, 960, 971]
    assert places("testorgin1000.txt", "zero-width") == [317, 460, 541, 622, 879, 916, 993, 994, 995]
    assert places("testorgin1000.txt", "not-nfc") == [364]
    assert len(places("_1000.txt", *(name for name in report.rules if "differ" in name))) == 158
    assert places("10ksegmented.txt", "missing-sentence") == [2029, 2041]
    assert len(places("10ksegmented.txt", *order)) < 30
    assert (report.counts["duplicate"], report.counts["in-both-splits"]) == (224, 4)


def test_a_words_finding_has_its_line_however_the_json_is_laid_out(tmp_path):
    root = write_split(tmp_path / "test", split_of("ຝົນ/N ຕົກ/V", "{/PUNCT ໄປ/V"))
    (root / "test/tagged.json").write_text(
        '[[{"word": "ຝົນ", "label": "X"},\n\n{"word": "ຕົກ",\n"label": "X"}],\n'
        '[{"word": "{", "label": "PUNCT"},\n{"word": "ໄປ", "label": "X"}]]'
    )
    assert [line for _, _, line in findings(root)] == [1, 3, 6]


def tags_of(root):
    return [row.pos_tags for row in load_corpus(open_release(root)).split("test")]


def test_no_number_of_syntax_errors_costs_a_sound_entry_its_tags(tmp_path):
    split = sound_split(600)
    root = write_split(tmp_path / "test", split)
    entries = [json.dumps(entry, ensure_ascii=False) for entry in split.tagged]
    entries[::2] = [entry.removesuffix("]") for entry in entries[::2]]
    (root / "test/tagged.json").write_text(f"[{','.join(entries)}]")
    assert hvulao.validate(root).counts == {"json-syntax": 300}
    assert [tags is not None for tags in tags_of(root)] == [False, True] * 300


@pytest.mark.parametrize(
    ("entry", "keeps_tags"),
    [
        ('[{"word": "ຝົນ", "label": "N", "label": "V"}, {"word": "ຕົກ", "label": "V"}]', False),
        ('[{"word": "ຝົນ", "tag": "N"}, {"word": "ຕົກ", "tag": "V"}]', False),
        ('[{"word": "ຝົນ", "label": "N"}, {"word": 2024, "label": "V"}]', False),
        ('[[{"word": "ຝົນ", "label": "N"}, {"word": "ຕົກ", "label": "V"}]]', False),
        ('{"tokens": [{"word": "ຝົນ", "label": "N"}, {"word": "ຕົກ", "label": "V"}]}', False),
        ("null", False),
        ('{"word": "ຝົນ", "label": "N"}, {"word": "ຕົກ", "label": "V"}', True),
    ],
)
def test_a_misshapen_entry_is_one_finding_and_repair_loses_none_of_it(tmp_path, entry, keeps_tags):
    split = split_of(LOVE, "ຝົນ/N ຕົກ/V", EAT)
    split.tagged[1] = "ENTRY"
    root = write_split(tmp_path / "in/test", split)
    (root / "test/tagged.json").write_text(json.dumps(split.tagged).replace('"ENTRY"', entry))
    assert [(f.rule, f.sentence) for f in hvulao.validate(root).findings] == [("json-shape", 2)]
    assert [tags is not None for tags in tags_of(root)] == [True, keeps_tags, True]

    outcome = repair(open_release(root), tmp_path / "out")
    repaired = (tmp_path / "out/test/tagged.json").read_text()
    if keeps_tags:
        assert (outcome.changes, outcome.unresolved.ok) == ({"rebuilt": 1}, True)
    else:
        assert entry.replace(" ", "") in "".join(repaired.split())
        assert outcome.unresolved.counts == {"json-shape": 1}


def test_json_that_is_cut_or_broken_inside_a_character_costs_only_tags(tmp_path):
    root = write_split(tmp_path / "test", split_of(LOVE, "ຝົນ/N ຕົກ/V", EAT))
    path = root / "test/tagged.json"
    whole = path.read_bytes()
    at = whole.index("ຝົນ".encode()) + 1
    path.write_bytes(whole[:at] + whole[at + 1 :])
    assert hvulao.validate(root).counts == {"encoding": 1}
    assert [tags is not None for tags in tags_of(root)] == [True, False, True]
    for end in range(at - 30, at + 60):
        path.write_bytes(whole[:end])
        assert hvulao.validate(root).counts == {"json-syntax": 1}
    assert [tags is not None for tags in tags_of(root)] == [True, False, False]


def test_a_split_that_has_lost_its_files_is_an_error(tmp_path):
    root = write_split(tmp_path / "test", split_of(LOVE))
    (root / "Datatrain10k").mkdir()
    (root / "release.json").write_text('{"splits": {"dev": {}}}')
    assert findings(root) == [("missing-layer", "dev", None), ("missing-layer", "Datatrain10k", None)]


@pytest.mark.parametrize(
    ("item", "rule", "change"),
    [
        ({"label": "\u200bN"}, "zero-width", "zero-width"),
        ({"label": "N\u200b", "note": 1}, "zero-width", "zero-width"),
        ({"label": "N "}, "unknown-tag", "stray-space"),
    ],
)
def test_a_tag_with_an_unseen_character_is_reported_and_mended(tmp_path, item, rule, change):
    split = split_of("ຝົນ/N ຕົກ/V")
    split.tagged[0][0] |= item
    root = write_split(tmp_path / "in/test", split)
    assert (hvulao.validate(root).counts, tags_of(root)) == ({rule: 1}, [("N", "V")])
    outcome = repair(open_release(root), tmp_path / "out")
    assert (outcome.changes, outcome.unresolved.ok) == ({change: 1}, True)
