import json
import shutil
from pathlib import Path

import conllu
import datasets
import pytest

from hvulao import Sentence
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.release import SAMPLE, open_release, release_of_layers
from hvulao.corpus.row_formats import ROW_FORMATS

MANIFEST = ".hvulao-export.json"


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_it_says_what_it_wrote(cli, release):
    result = cli("export", release, "-o", "out", "--format", "jsonl")
    assert result.out == "out/train.jsonl: 3 rows\nout/test.jsonl: 2 rows\n"


def test_json_lines_hold_the_rows(cli):
    cli("export", "sample", "-o", "out", "--format", "jsonl")
    for name, sentences in load_corpus(open_release(SAMPLE)).splits.items():
        lines = Path(f"out/{name}.jsonl").read_text("utf-8").splitlines()
        assert list(map(Sentence.model_validate_json, lines)) == sentences


def test_the_real_test_split_survives_conllu(cli, data, real_corpus):
    cli("export", data / "release/Datatest1k", "-o", "out", "--format", "conllu")
    expected = [(s.id, s.tokens, s.pos_tags) for s in real_corpus.splits["test"]]
    assert expected == [
        (s.metadata["sent_id"], tuple(t["form"] for t in s), tuple(t["xpos"] for t in s))
        for s in conllu.parse(Path("out/test.conllu").read_text("utf-8"))
    ]
    [again] = load_corpus(release_of_layers(tagged=Path("out/test.conllu"))).splits.values()
    assert [(s.tokens, s.pos_tags) for s in again] == [row[1:] for row in expected]


def test_each_format_replaces_an_earlier_export_whole(cli, release):
    for output_format in ("parquet", *ROW_FORMATS, "parquet"):
        assert cli("export", release, "-o", "out", "--format", output_format).status == 0
        suffixes = {path.suffix for path in snapshot("out")}
        assert suffixes == {".md", ".json", f".{output_format}"}


def test_the_same_release_gives_the_same_bytes(cli, release):
    cli("export", release, "-o", "out")
    first = snapshot("out")
    cli("export", release, "-o", "out")
    assert snapshot("out") == first


@pytest.mark.parametrize("theirs", ["notes.txt", "data/mine.parquet", "README.md", ".git/HEAD", MANIFEST])
def test_an_export_that_was_added_to_or_edited_is_left_alone(cli, release, theirs):
    cli("export", release, "-o", "out")
    Path("out", theirs).parent.mkdir(exist_ok=True)
    Path("out", theirs).write_text("mine")
    before = snapshot("out")
    result = cli("export", release, "-o", "out")
    assert result.status == 2 and "choose a new or empty folder" in result.err
    assert snapshot("out") == before


@pytest.mark.parametrize("target", ["release", "release/test", "release/test/raw.txt", "."])
def test_it_never_writes_over_its_input(cli, release, target):
    before = snapshot(release)
    assert cli("export", release, "-o", target).status == 2
    assert snapshot(release) == before


def test_a_newer_export_is_refused(cli, release):
    cli("export", release, "-o", "out")
    Path("out", MANIFEST).write_text(json.dumps({"format_version": 2}))
    assert "newer hvulao" in cli("export", release, "-o", "out").err


def test_a_full_disk_keeps_the_earlier_export(cli, release, monkeypatch, tmp_path):
    def fill_disk(target, *_):
        target.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    cli("export", release, "-o", "out")
    before = snapshot(tmp_path)
    monkeypatch.setattr("hvulao.hub.export.write_shard", fill_disk)
    assert "No space left" in cli("export", release, "-o", "out").err
    assert snapshot(tmp_path) == before


def test_raw_lines_alone_give_no_export(cli, release):
    result = cli("export", "--raw", release / "test/raw.txt", "-o", "out")
    assert result.status == 1 and not Path("out").exists()


@pytest.mark.parametrize(("folder", "split"), [("my split", "my_split"), ("all", "all_"), ("ລາວ", "ລາວ")])
def test_any_folder_name_gives_a_split_that_loads(cli, write_split, folder, split):
    cli("export", write_split(folder, ["ແມວ/N ນອນ/V"]), "-o", "out")
    assert datasets.load_dataset("out").num_rows == {split: 1}


def test_two_splits_never_share_a_name(cli, release):
    for name in ("a b", "a-b"):
        shutil.copytree(release / "test", release / name)
    assert "rename a folder" in cli("export", release, "-o", "out").err
