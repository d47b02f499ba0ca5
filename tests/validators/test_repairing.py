import csv
import json
import shutil

import hvulao
from hvulao.corpus.release import SAMPLE
from tests.releases import split_of, write_split


def table(path):
    with path.open(newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_change_keeps_its_original_and_the_rest_is_listed(cli, tmp_path):
    before = contents(SAMPLE)
    assert cli("repair", "sample", "-o", tmp_path / "out").status == 0
    changes = {(c["file"], c["sentence"]): c for c in table(tmp_path / "out/changes.tsv")}
    assert changes["train/raw.txt", "3"]["original"] == "ພວກເຮົາ<U+200B>ໄປຕະຫຼາດຕອນເຊົ້າ."
    assert changes["test/tagged.json", "8"]["change"] == "removed"
    assert json.loads(changes["test/tagged.json", "8"]["original"])[0] == {"word": "ສະບາຍດີ", "label": "IAC"}
    assert [row["rule"] for row in table(tmp_path / "out/unresolved.tsv")] == [
        "letters-differ",
        "unknown-tag",
    ]
    assert contents(SAMPLE) == before


def test_what_needs_a_person_stays_and_further_keys_survive(cli, tmp_path):
    split = split_of("ຂ້ອຍ/PRS ຮັກ/VERB", "ຝົນ/N ຕົກ/V", "ເຈົ້າ/PRS ກິນ/V ເຂົ້າ/N")
    split.tagged[0][0]["lemma"] = "ຂ້ອຍ"
    kept = split.tagged[0]
    del split.tagged[1]
    split.raw[2] = "=ເຈົ້າກິນປາ "
    cli("repair", write_split(tmp_path / "in/test", split), "-o", tmp_path / "out")
    tagged = json.loads((tmp_path / "out/test/tagged.json").read_text())
    assert tagged[:2] == [kept, [{"word": "ຝົນ", "label": None}, {"word": "ຕົກ", "label": None}]]
    assert (tmp_path / "out/test/raw.txt").read_text().splitlines()[2] == "=ເຈົ້າກິນປາ"
    assert table(tmp_path / "out/changes.tsv")[-1]["original"] == "'=ເຈົ້າກິນປາ "


def test_the_output_is_never_the_input_or_someones_work(cli, tmp_path):
    release = shutil.copytree(SAMPLE, tmp_path / "release")
    for target in (release, release / "train", tmp_path, tmp_path / "hvulao"):
        assert cli("repair", release, "-o", target).status == 2
    assert contents(release) == contents(SAMPLE)

    assert cli("repair", release, "-o", tmp_path / "out").status == 0
    assert cli("repair", release, "-o", tmp_path / "out").status == 0
    (tmp_path / "out/train/raw.txt").write_text("corrected by hand\n")
    assert "edited since" in cli("repair", release, "-o", tmp_path / "out").err
    assert (tmp_path / "out/train/raw.txt").read_text() == "corrected by hand\n"


def test_named_layers_become_the_plain_layout(cli, tmp_path):
    (tmp_path / "words.tsv").write_text("ຝົນ\tN\nຕົກ\tV\n")
    assert (
        cli("repair", "--tagged", tmp_path / "words.tsv", "-o", tmp_path / "out").out == "Nothing to mend.\n"
    )
    assert json.loads((tmp_path / "out/data/tagged.json").read_text()) == split_of("ຝົນ/N ຕົກ/V").tagged
    assert hvulao.validate(tmp_path / "out").ok


def test_a_word_across_a_sentence_break_is_cut_once(cli, tmp_path):
    split = split_of("ຝົນ/N ຕົກ/V ./PUNCT", "ຂ້ອຍ/PRS ຮັກ/V ລາວ/N")
    split.tagged = split_of("ຝົນ/N ຕົກ/V .ຂ້ອຍ/PRS ຮັກ/V ລາວ/N").tagged
    assert "cut" in cli("repair", write_split(tmp_path / "in/test", split), "-o", tmp_path / "once").out
    assert cli("repair", tmp_path / "once", "-o", tmp_path / "twice").out.startswith("Nothing to mend.")


def test_the_real_test_split_has_no_errors_with_raw_from_tokens(cli, data, tmp_path):
    cli("repair", data / "release", "-o", tmp_path / "once", "--raw-from-tokens")
    errors = [f for f in hvulao.validate(tmp_path / "once").findings if f.severity == "error"]
    assert [(f.rule, f.split) for f in errors] == [("missing-layer", "train")]

    cli("repair", tmp_path / "once", "-o", tmp_path / "twice", "--raw-from-tokens")
    assert table(tmp_path / "twice/changes.tsv") == []
    for folder in ("Datatest1k", "Datatrain10k"):
        assert contents(tmp_path / "once" / folder) == contents(tmp_path / "twice" / folder)
