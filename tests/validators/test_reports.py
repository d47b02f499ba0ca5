import json
from pathlib import Path

import pytest

from tests.releases import sound_split, split_of, write_split

VALIDATORS = Path(__file__).parents[2] / "validators"


@pytest.fixture
def faulty():
    split = sound_split(10)
    for entry in split.tagged[:5]:
        entry[0]["label"] = "X"
    split.raw[7] += " "
    return split


def test_text_is_short_by_default_and_complete_on_request(cli, tmp_path, faulty):
    root = write_split(tmp_path / "test", faulty)
    short, complete = cli("validate", root), cli("validate", root, "--all")
    assert (short.status, short.out.count("error[unknown-tag]")) == (1, 3)
    assert "… and 2 more" in short.out
    assert complete.out.count("error[unknown-tag]") == 5
    assert complete.out.endswith("5 errors, 1 warning\n")


def test_json_select_and_ignore(cli, tmp_path, faulty):
    root = write_split(tmp_path / "test", faulty)
    status, out, _ = cli("validate", root, "--format", "json", "--ignore", "unknown-tag,crlf")
    assert status == 0
    assert json.loads(out)["counts"] == {"stray-space": 1}
    assert json.loads(out)["findings"] == [
        {
            "rule": "stray-space",
            "severity": "warning",
            "split": "test",
            "file": "test/raw.txt",
            "line": 8,
            "sentence": 8,
            "sentence_id": "test-0008",
            "message": "found a space at the end, expected none",
        }
    ]
    assert json.loads(cli("validate", root, "--format=json", "--select=crlf").out)["findings"] == []
    misspelt = cli("validate", root, "--select", "unknown-tags")
    assert misspelt.status == 2
    assert "no rule is named unknown-tags" in misspelt.err


def test_text_from_the_data_stays_text(cli, tmp_path, monkeypatch):
    split = split_of("ຝົນ/N")
    split.tagged[0][0]["label"] = "%0A\n::set-env::\x1b[2J[a](b){0}##[error]"
    write_split(tmp_path / "a, b" / "test", split)
    monkeypatch.chdir(tmp_path)

    annotation, total = cli("validate", "a, b", "--format", "github").out.splitlines()
    assert annotation.startswith("::error file=a%2C b/test/tagged.json,line=3,title=unknown-tag::")
    assert "%250A<U+000A>::set-env::<U+001B>" in annotation
    assert "##[" not in annotation
    assert total == "1 error, 0 warnings"
    assert "\x1b" not in cli("validate", "a, b").out

    [result] = json.loads(cli("validate", "a, b", "--format", "sarif").out)["runs"][0]["results"]
    assert r"\[a\](b){{0}}" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b/test/tagged.json"},
        "region": {"startLine": 3},
    }


def test_a_baseline_passes_known_faults_wherever_they_move_and_fails_new_ones(cli, tmp_path, faulty):
    faulty.tagged[8:] = [faulty.tagged[8] + faulty.tagged[9]]
    root, baseline = write_split(tmp_path / "release/test", faulty), tmp_path / "baseline.json"
    assert cli("validate", root, "--write-baseline", baseline).status == 0
    assert baseline.read_text().isascii()

    for layer in ("raw", "segmented", "tagged"):
        getattr(faulty, layer).insert(0, getattr(sound_split(1, seed=99), layer)[0])
    write_split(root / "test", faulty)
    assert cli("validate", root, "--baseline", baseline)[:2] == (
        0,
        "0 errors, 0 warnings (7 more in the baseline)\n",
    )

    faulty.tagged[1][1]["label"] = "X"
    write_split(root / "test", faulty)
    status, out, _ = cli("validate", root, "--baseline", baseline, "--format", "json")
    assert (status, json.loads(out)["counts"]) == (1, {"unknown-tag": 1})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "not a baseline"),
        ("{", "not valid JSON"),
        ('{"kind": "hvulao-baseline", "format_version": 9}', "upgrade"),
    ],
)
def test_a_bad_baseline_is_refused(cli, tmp_path, content, cause):
    (tmp_path / "baseline.json").write_text(content)
    status, _, err = cli("validate", "sample", "--baseline", tmp_path / "baseline.json")
    assert status == 2
    assert cause in err


def test_a_baseline_of_format_1_still_matches(cli):
    stored = Path(__file__).with_name("sample-baseline-1.json")
    assert (
        cli("validate", "sample", "--baseline", stored).out
        == "0 errors, 0 warnings (10 more in the baseline)\n"
    )


def test_a_baseline_never_replaces_an_input(cli, tmp_path, faulty):
    raw = write_split(tmp_path / "test", faulty) / "test/raw.txt"
    before = raw.read_bytes()
    assert cli("validate", tmp_path, "--write-baseline", raw).status == 2
    assert raw.read_bytes() == before


def test_the_shipped_baseline_covers_upstreams_test_split(cli, data):
    baseline = VALIDATORS / "upstream-test.baseline.json"
    status, out, _ = cli("validate", data / "release/Datatest1k", "--baseline", baseline)
    assert status == 0
    assert out.startswith("0 errors, 0 warnings")
