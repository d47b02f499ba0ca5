"""A file as people save it gives the clean file's rows, or a message that names the cause."""

import json
import re
import shutil
from pathlib import Path

import pytest

import hvulao
from hvulao.corpus.loading import checksum, load_corpus
from hvulao.corpus.release import open_release, release_of_layers
from tests.releases import sound_split, write_split

NAMES = ("raw.txt", "segmented.txt", "tagged.json")


@pytest.fixture
def root(tmp_path):
    return write_split(tmp_path / "ຂໍ້ມູນ ລາວ" / "test", sound_split(8))


def rows(release):
    return [(row.raw, row.tokens, row.pos_tags) for row in load_corpus(release).split("test")]


def as_lines(text):
    return "".join(json.dumps(entry) + "\n" for entry in json.loads(text)).encode()


@pytest.mark.parametrize(
    ("names", "save", "rules"),
    [
        (NAMES, lambda text: text.replace("\n", "\r\n").encode(), {"crlf"}),
        (NAMES, lambda text: text.replace("\n", "\r").encode(), {"crlf"}),
        (NAMES, lambda text: text.encode("utf-8-sig"), {"bom"}),
        (NAMES, lambda text: text.replace("\n", "\r\n").encode("utf-16"), {"encoding", "crlf"}),
        (NAMES, lambda text: ("\ufeff" + text).encode("utf-16-be"), {"encoding"}),
        (NAMES, lambda text: text.rstrip().encode(), set()),
        (NAMES, lambda text: f"{text}\n \n\n".encode(), set()),
        (NAMES[1:2], lambda text: text.replace(" ", "\t").encode(), {"control-character"}),
        (NAMES[1:2], lambda text: text.replace(" ", "\xa0").encode(), {"stray-space"}),
        (NAMES[1:2], lambda text: text.replace(" ", "  ").encode(), {"stray-space"}),
        (NAMES[2:], lambda text: json.dumps(json.loads(text), separators=",:").encode(), set()),
        (NAMES[2:], as_lines, {"json-lines"}),
    ],
)
def test_ways_of_saving(root, names, save, rules):
    clean = rows(open_release(root))
    for name in names:
        path = root / "test" / name
        path.write_bytes(save(path.read_text()))
    assert rows(open_release(root)) == clean
    assert hvulao.validate(root).counts.keys() == rules


def test_a_zip_with_a_wrapping_folder_and_other_letter_case(root, tmp_path):
    clean = rows(open_release(root))
    (root / "test/raw.txt").rename(root / "test/RAW.TXT")
    (root / "test").rename(root / "Test")
    archive = shutil.make_archive(tmp_path / "release", "zip", tmp_path, root.name)
    assert rows(open_release(archive)) == clean
    assert hvulao.validate(archive).findings == []


def test_a_damaged_zip_is_explained(root, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / "release", "zip", root))
    whole = archive.read_bytes()
    at = whole.index(b"raw.txt") + 50
    for content, cause in ((whole[:-100], "cut short"), (whole[:at] + b"????" + whole[at + 4 :], "be read")):
        archive.write_bytes(content)
        with pytest.raises(hvulao.InputError, match=cause):
            checksum(open_release(archive))


@pytest.mark.parametrize(("folder", "read"), [("repaired", "."), ("Datatest1k", "Datatest1k")])
def test_only_a_splits_own_folder_comes_before_files_at_the_root(tmp_path, folder, read):
    (tmp_path / folder).mkdir()
    for place in (tmp_path, tmp_path / folder):
        (place / "testsegsent_1000.txt").write_text("ຝົນ ຕົກ\n")
    assert open_release(tmp_path).sources == [tmp_path / read / "testsegsent_1000.txt"]


def test_a_backup_inside_a_plain_split_is_no_second_split(root, caplog):
    shutil.copytree(root / "test", root / "test/backup")
    assert list(open_release(root / "test").splits) == ["test"]
    assert "backup: passed over" in caplog.text


def test_a_stray_file_at_the_root_hides_no_split(root):
    shutil.copytree(root / "test", root / "news")
    shutil.copy(root / "test/raw.txt", root)
    assert open_release(root).splits.keys() >= {"test", "news"}


@pytest.mark.parametrize(
    "content",
    [
        "ຝົນ\tN\nຕົກ\tV\n\n#\tPUNCT\n",
        "ຝົນ N\nຕົກ V\n  PUNCT\n\n\n# PUNCT",
        "# text = ຝົນຕົກ\n1-2\tຝົນຕົກ" + "\t_" * 8 + "\n1\tຝົນ\t_\tNOUN\tN" + "\t_" * 5
        + "\n2\tຕົກ\t_\tV" + "\t_" * 6 + "\n\n1\t#\t_\tPUNCT" + "\t_" * 6 + "\n",
    ],
)  # fmt: skip
def test_tags_in_columns(tmp_path, content):
    (path := tmp_path / "tags.txt").write_text(content)
    sentences = load_corpus(release_of_layers(tagged=path)).split("data")
    assert [(s.tokens, s.pos_tags) for s in sentences] == [(("ຝົນ", "ຕົກ"), ("N", "V")), (("#",), ("PUNCT",))]


@pytest.mark.parametrize(
    ("save", "line"),
    [
        (lambda data: data.decode().encode("utf-16-le"), 1),
        (lambda data: bytes(ord(c) - 0xDE0 if c > "\x7f" else ord(c) for c in data.decode()), 1),
        (lambda data: data.decode().encode("utf-32"), 1),
        (lambda data: data[:-2], 8),
    ],
)
def test_another_encoding_or_a_cut_character_gets_its_place(cli, root, tmp_path, save, line):
    path = root / "test/raw.txt"
    path.write_bytes(save(path.read_bytes()))
    assert [(f.rule, f.line) for f in hvulao.validate(root).findings] == [("encoding", line)]
    status, _, err = cli("repair", root, "-o", tmp_path / "out")
    assert status == 2
    assert re.fullmatch(rf"error: .*raw.txt:{line}: .*not UTF-8.*; save the file as UTF-8\n", err)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ({"--raw": "segmented.txt", "--segmented": "raw.txt"}, "look swapped"),
        ({"--segmented": "tagged.json"}, "give this file as --tagged"),
        ({"--tagged": "segmented.txt"}, "give this file as --segmented"),
        ({"--raw": "absent.txt"}, "no such file"),
    ],
)
def test_layers_in_the_wrong_place(cli, root, given, remedy):
    status, _, err = cli(
        "validate", *(part for flag, name in given.items() for part in (flag, root / "test" / name))
    )
    assert status == 2
    assert remedy in err


def test_unusual_separators_never_shift_line_numbers(tmp_path):
    (path := tmp_path / "raw.txt").write_text("ກ\u2028ຂ\nຄ\x85ງ\nຈ\x0cສ\nຊ\u200b\n")
    assert [f.line for f in hvulao.validate(release_of_layers(raw=path)).findings] == [1, 2, 3, 4]


def test_the_corpus_is_found_by_path_then_by_environment(cli, root, monkeypatch):
    monkeypatch.setenv("HVULAO_DATA", str(root))
    assert (cli("validate").status, cli("validate", "sample").status) == (0, 1)
    monkeypatch.setenv("HVULAO_DATA", str(root / "absent"))
    assert "HVULAO_DATA names" in cli("validate").err
