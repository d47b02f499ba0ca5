import json
import shutil

import pytest

from tests.audit.corpora import write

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
