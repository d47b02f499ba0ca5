"""The dataset card: the Hub's metadata, then the page that `card.md.jinja` lays out."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import jinja2
import yaml

from hvulao.corpus.models import Sentence
from hvulao.corpus.refitting import REPAIRS
from hvulao.corpus.tagset import TAG_CLASSES, TAGS
from hvulao.files.escaping import markdown
from hvulao.hub.columns import COLUMNS, TAG, Column
from hvulao.hub.contents import Export, ExportedSplit
from hvulao.hub.provenance import CITATION, TITLES, UPSTREAM_PAGE, copies, origin_of
from hvulao.stats.summary import summarise

CARD = "README.md"
TEMPLATE = Path(__file__).with_name("card.md.jinja")

_SIZES = {10**3: "n<1K", 10**4: "1K<n<10K", 10**5: "10K<n<100K", 10**6: "100K<n<1M"}
_LICENCES = {"hvulao": "cc-by-4.0", "sample": "apache-2.0", "other": "unknown"}


def render_card(export: Export) -> str:
    environment = jinja2.Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"text": markdown, "number": "{:,}".format}
    origin = origin_of(export.release)
    page = environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        export=export,
        origin=origin,
        title=TITLES[origin],
        splits=[_figures(split) for split in export.splits],
        columns=COLUMNS,
        example=_example(export),
        classes=TAG_CLASSES if export.tagset == TAGS else None,
        repairs=REPAIRS,
        copies=copies(export.release) if origin == "hvulao" else [],
        upstream=UPSTREAM_PAGE,
        citation=CITATION,
    )
    return f"---\n{yaml.safe_dump(metadata(export), sort_keys=False)}---\n\n{page}"


def metadata(export: Export) -> dict[str, Any]:
    origin = origin_of(export.release)
    rows = sum(len(split.sentences) for split in export.splits)
    config: dict[str, Any] = {
        "config_name": "default",
        "data_files": [{"split": split.name, "path": split.path} for split in export.splits],
    }
    if export.format != "parquet":
        # These files keep plain names, so the hash that renews datasets' cache has to stand here.
        config["description"] = "rows " + " ".join(split.content for split in export.splits)
    return {
        "pretty_name": TITLES[origin],
        "language": ["lo"],
        "license": _LICENCES[origin],
        "task_categories": ["token-classification"],
        "task_ids": ["part-of-speech"],
        "tags": ["word-segmentation"],
        "size_categories": [next((name for limit, name in _SIZES.items() if rows < limit), "1M<n<10M")],
        "configs": [config],
        "dataset_info": {
            "features": [_feature(column, export) for column in COLUMNS],
            "splits": [
                {"name": split.name, "num_bytes": split.size, "num_examples": len(split.sentences)}
                for split in export.splits
            ],
        },
    }


def _feature(column: Column, export: Export) -> dict[str, Any]:
    kind: Any = column.dtype
    if kind == TAG:
        names = {str(number): tag for number, tag in enumerate(export.tagset)}
        kind = {"class_label": {"names": names}} if export.format == "parquet" else "string"
    for _ in range(column.depth - 1):
        kind = {"list": kind}
    return {"name": column.name, "list" if column.depth else "dtype": kind}


def _figures(split: ExportedSplit) -> dict[str, Any]:
    sentences = split.sentences
    return {
        **summarise(sentences),
        "name": split.name,
        "tagged": sum(sentence.pos_tags is not None for sentence in sentences),
        "without_raw": sum(sentence.raw is None for sentence in sentences),
        "rewritten": sum(sentence.raw not in (None, sentence.text) for sentence in sentences),
        "tags": Counter(tag for sentence in sentences for tag in sentence.pos_tags or ()),
        "repairs": Counter(name for sentence in sentences for name in sentence.repairs),
        "flags": Counter(name for sentence in sentences for name in sentence.flags),
    }


def _example(export: Export) -> str:
    def awkwardness(sentence: Sentence) -> tuple[bool, bool, int]:
        unusual = bool(sentence.repairs or sentence.flags or sentence.raw != sentence.text)
        return sentence.pos_tags is None, unusual, abs(len(sentence.tokens) - 6)

    row = min((sentence for split in export.splits for sentence in split.sentences), key=awkwardness)
    # No line starts with the row's own text, so none can close the code fence.
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in row.model_dump().items())
    return "{\n" + ",\n".join(lines) + "\n}"
