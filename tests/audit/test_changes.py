import json
import shutil

import pytest

from tests.audit.corpora import write
from tests.cli.test_processes import run

RAIN, WE, RICE = "ມື້ນີ້/N ຝົນ/N ຕົກ/V", "ພວກ/CLF ເຮົາ/PRS ໄປ/V ຕະຫຼາດ/N", "ລາວ/PRS ກິນ/V ເຂົ້າ/N ແລ້ວ/ADV"


@pytest.fixture
def compare(cli, tmp_path):
    def run(old, new, *options):
        for name, lines in (("old", old), ("new", new)):
            write(tmp_path / name / "train" / "tagged.json", *lines)
        return cli("diff", tmp_path / "old", tmp_path / "new", *options).out

    return run


def test_release_notes(compare):
    new = ["<b>/N *ໃໝ່*/ADJ", WE.replace("/CLF ", ""), RICE.replace("ADV", "V")]
    assert compare([WE, RICE, RAIN], new) == (
        "## Changes from old to new\n\n"
        "| Sentences | train |\n|---|---:|\n| Before | 3 |\n| After | 3 |\n"
        "| Added | 1 |\n| Removed | 1 |\n| Resegmented | 1 |\n| Retagged | 1 |\n\n"
        "### Added (1)\n\n- train-0001: \\<b\\> \\*ໃໝ່\\*\n\n"
        "### Removed (1)\n\n- train-0003: ມື້ນີ້ ຝົນ ຕົກ\n\n"
        "### Resegmented (1)\n\n- train-0002 (was train-0001): ພວກ ເຮົາ → ພວກເຮົາ\n\n"
        "### Retagged (1)\n\n- train-0003 (was train-0002): ແລ້ວ/ADV → ແລ້ວ/V\n"
    )


@pytest.mark.parametrize(
    ("new", "counts"),
    [
        ([RAIN, WE, RICE], {}),
        ([RICE, RAIN, WE], {"moved": 1}),
        ([f"{RAIN} {WE}", RICE], {"regrouped": 1}),
        ([RAIN, "ແມວ/N ນອນ/V", RICE], {"added": 1, "removed": 1}),
        ([RAIN, WE.replace("/CLF ", "").replace("ຫຼ", "ຫລ"), RICE], {"resegmented": 1, "edited": 1}),
        ([RAIN, WE, RICE.replace("ກິນ/V", "ກິນ/N") + " ./PUNCT"], {"retagged": 1, "edited": 1}),
    ],
)
def test_each_kind_of_change(compare, new, counts):
    found = json.loads(compare([RAIN, WE, RICE], new, "--format", "json"))["counts"]
    assert {kind: count for kind, count in found.items() if count} == counts


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("ພວກ/N ເຮົາ/N ນຳໃຊ້/V ລົດ/N", "ພວກເຮົາ/N ນ\u0ecdາໃຊ້/V ລົດ/N", ["resegmented", "edited"]),
        ("ມີ/V ຫມາ/N ໃຫຍ່/ADJ", "ມີ/V ຫ/N ມາ/V ໃຫຍ່/V", ["resegmented", "retagged"]),
        ("Da_Nang/N ງາມ/ADJ", "Da/N Nang/N ງາມ/ADJ", ["resegmented"]),
        ("Da_Nang/N ງາມ/ADJ", "DaNang/N ງາມ/ADJ", ["edited"]),
        ("ໄປ/V _/N ມາ/V", "ໄປ/V _/PUNCT ມາ/V", ["retagged"]),
    ],
)
def test_spellings_and_underscores_hide_no_change(compare, old, new, kinds):
    assert [c["kind"] for c in json.loads(compare([old], [new], "--format", "json"))["changes"]] == kinds


def test_folders_of_one_split_are_compared_whatever_their_names(cli, tmp_path):
    write(tmp_path / "v1" / "segmented.txt", RAIN, WE)
    write(tmp_path / "v2" / "segmented.txt", RAIN, WE.replace("/CLF ", ""))
    out = cli("diff", tmp_path / "v1", tmp_path / "v2").out
    assert "| Added | 0 |\n| Removed | 0 |\n| Resegmented | 1 |" in out


def test_word_boundaries_are_not_edits_to_a_raw_line(cli, tmp_path):
    write(tmp_path / "old" / "test" / "raw.txt", "ມື້ນີ້ຝົນຕົກ", "ລາວກິນເຂົ້າ")
    write(tmp_path / "new" / "test" / "segmented.txt", RAIN, RICE)
    out = cli("diff", tmp_path / "old", tmp_path / "new").out
    assert out.endswith("### Raw line edited (1)\n\n- test-0002: ລາວກິນເຂົ້າ → ລາວກິນເຂົ້າແລ້ວ\n")


@pytest.mark.parametrize("name", ["old.txt", "old.json"])
def test_a_pipe_may_hold_either_layer(tmp_path, name):
    piped = write(tmp_path / name, "a/N b/N c/V").read_bytes()
    result = run("hvulao", "diff", "/dev/stdin", write(tmp_path / "a.txt", "ab c"), input=piped)
    assert b"Changes from stdin to a.txt" in result.stdout
    assert b"| Resegmented | 1 |" in result.stdout


@pytest.mark.parametrize("command", ["diff", "agreement"])
def test_a_note_names_the_input_that_was_repaired(cli, tmp_path, command):
    old, new = write(tmp_path / "old.txt", "ຝົນ ຕົກ"), write(tmp_path / "new.txt", "ຝົນ\u200b ຕົກ")
    assert cli(command, old, new).err == f"{new}: repaired 1 of 1 sentences (1 normalised)\n"


def test_a_repeated_change_is_counted_and_long_lists_are_cut(compare):
    old = [f"{WE} {number}/NUM" for number in range(25)]
    new = [line.replace("/CLF ", "") for line in old]
    assert "| ພວກ ເຮົາ | ພວກເຮົາ | 25 |" in (notes := compare(old, new)) and notes.endswith("- and 5 more\n")
    assert compare(old, new, "--all").count("→") == 25


def test_a_zip_and_single_files_can_be_compared(cli, tmp_path):
    file = write(tmp_path / "old" / "test" / "segmented.txt", RAIN, WE)
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "old")
    assert "No sentence changed." in cli("diff", archive, tmp_path / "old").out
    assert "| Newly tagged | 2 |" in cli("diff", file, write(tmp_path / "b.json", RAIN, WE)).out


def test_the_first_release_had_one_more_raw_test_line(cli, data):
    result = json.loads(cli("diff", data / "release-2025-04", data / "release", "--format", "json").out)
    assert result["splits"]["test"] == {"old": 1001, "new": 1000, "raw_only": True}
    assert [(c["kind"], c["old_ids"]) for c in result["changes"] if c["split"] == "test"] == [
        ("removed", ["test-0981"])
    ]
