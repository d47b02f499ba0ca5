import re
from pathlib import Path

import datasets
import mlcroissant
import pyarrow.parquet as pq
import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from hvulao.corpus.row_formats import ROW_FORMATS
from hvulao.corpus.tagset import TAGS
from hvulao.hub.card import TEMPLATE
from hvulao.hub.columns import COLUMNS

COMMITTED = Path(__file__).parents[2] / "dataset_card.md"


def rendered(card):
    return MarkdownIt("commonmark").enable("table").render(card.text)


def test_the_committed_card_is_current(cli, data):
    card = COMMITTED.read_text("utf-8")
    [note] = re.findall(r"^> (.+)$", card, re.MULTILINE)
    assert "transcri" in note
    cli("export", data / "release", "-o", "out", "--note", note)
    assert Path("out/README.md").read_text("utf-8") == card, "run `make card`"


def test_the_committed_card_has_the_templates_words():
    """The part of staying current that needs no corpus."""
    template, card = TEMPLATE.read_text("utf-8"), COMMITTED.read_text("utf-8")
    sections = re.findall(r'^{% if origin == "hvulao" %}\n(.+?)^{% e', template, re.DOTALL | re.MULTILINE)
    lines = [line for section in sections for line in section.splitlines() if "{" not in line]
    assert len(lines) > 40
    assert [line for line in [*lines, *(c.meaning for c in COLUMNS)] if line not in card] == []


def test_the_hub_can_read_the_committed_metadata(cli, release):
    metadata = DatasetCard.load(COMMITTED).data
    assert (metadata.language, metadata.license) == (["lo"], "cc-by-4.0")
    assert (metadata.task_categories, metadata.size_categories) == (["token-classification"], ["10K<n<100K"])
    info = datasets.info.DatasetInfosDict.from_dataset_card_data(metadata)["default"]
    assert info.features["pos_tags"].feature.names == list(TAGS)
    cli("export", release, "-o", "out")
    for shard in sorted(Path("out/data").iterdir()):
        assert datasets.Features.from_arrow_schema(pq.read_schema(shard)) == info.features
    assert {name: split.num_examples for name, split in info.splits.items()} == {"train": 10000, "test": 1000}


@pytest.mark.parametrize("output_format", ["parquet", *ROW_FORMATS])
def test_each_export_has_its_own_counts_and_valid_croissant(cli, release, output_format):
    cli("export", release, "-o", "out", "--format", output_format)
    card = DatasetCard.load("out/README.md")
    assert "| Sentences | 3 | 2 |\n| Sentences with tags | 0 | 2 |\n| Tokens | 11 | 8 |" in card.text
    assert card.data.size_categories == ["n<1K"]
    assert "|" not in rendered(card)
    croissant = mlcroissant.Dataset("out/croissant.json")
    assert len(croissant.metadata.distribution) == 2
    if output_format in ("parquet", "jsonl"):
        *_, row = croissant.records("test")
        assert [word.decode() for word in row["test/tokens"]] == ["ແມວ", "ນອນ", "ຢູ່", "ເຮືອນ"]
        assert row["test/spans"][1] == [3, 6]


def test_only_the_corpus_is_credited_to_its_annotators(cli, release):
    cli("repair", "sample", "-o", "repaired")
    for source, licence in ((release, "unknown"), ("sample", "apache-2.0"), ("repaired", "unknown")):
        assert cli("export", source, "-o", "out").status == 0
        card = DatasetCard.load("out/README.md")
        assert card.data.license == licence
        assert "annotators" not in card.text
        assert ("A model wrote and labelled" in card.text) == (source == "sample")


def test_the_card_says_which_files_are_upstreams_own(cli, data):
    cli("export", data / "release/Datatest1k", "-o", "out")
    card = Path("out/README.md").read_text("utf-8")
    assert card.count("identical to") == 3 and "not upstream's" not in card
    assert not mlcroissant.Dataset("out/croissant.json").metadata.ctx.issues.warnings


def test_users_text_stays_text(cli, write_split):
    release = write_split("test", ["```/a|b <script>/<b>"])
    note = "<img src=x> [a](b)\n# {{ 1 + 1 }}"
    assert cli("export", release, "-o", "out", "--tagset", "a|b,<b>", "--note", note).status == 0
    page = rendered(DatasetCard.load("out/README.md"))
    assert not re.search(r'<script>|<b>|<img|href="b"', page)
    assert "<td>a|b</td>" in page and "{{ 1 + 1 }}" in page
