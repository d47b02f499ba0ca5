"""Writing the repaired corpus as a folder with a card."""

import json
import re
from pathlib import Path

from hvulao.corpus.loading import Corpus, load_corpus
from hvulao.corpus.release import Release
from hvulao.corpus.row_formats import ROW_FORMATS
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import InputError
from hvulao.files.records import hashes, recorded_folder
from hvulao.hub.card import CARD, render_card
from hvulao.hub.contents import Export, ExportedSplit
from hvulao.hub.croissant import croissant
from hvulao.hub.shards import hash_and_size, shard_path, write_shard


def export(
    release: Release,
    target: Path,
    output_format: str = "parquet",
    *,
    tagset: Tagset = TAGS,
    note: str | None = None,
) -> Export:
    """Repair `release` and write it to `target`, which is new, empty, or an unchanged earlier export."""
    with recorded_folder(target, "export", release.sources) as folder:
        corpus = load_corpus(release, tagset)
        splits = _plan(corpus, tagset, output_format)
        contents = Export(release, tagset, output_format, splits, note, corpus.notes)
        for split in splits:
            _write_split(folder / split.path, split, contents)
        (folder / CARD).write_bytes(render_card(contents).encode())
        description = json.dumps(croissant(contents, hashes(folder)), ensure_ascii=False, indent=2)
        (folder / "croissant.json").write_bytes(description.encode() + b"\n")
    return contents


def _plan(corpus: Corpus, tagset: Tagset, output_format: str) -> list[ExportedSplit]:
    splits: dict[str, ExportedSplit] = {}
    for given, sentences in corpus.splits.items():
        # datasets admits only word characters in a split's name, and keeps `all` for itself.
        name = "all_" if given == "all" else re.sub(r"\W", "_", given)
        if name in splits:
            raise InputError(f"the split {given} and another would both be called {name}; rename a folder")
        content, size = hash_and_size(sentences, tagset)
        row_format = ROW_FORMATS.get(output_format)
        path = name + row_format.suffix if row_format else shard_path(name, content)
        splits[name] = ExportedSplit(name, sentences, content, size, path)
    return list(splits.values())


def _write_split(target: Path, split: ExportedSplit, contents: Export) -> None:
    target.parent.mkdir(exist_ok=True)
    if contents.format == "parquet":
        write_shard(target, split.sentences, contents.tagset)
    else:
        with target.open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(map(ROW_FORMATS[contents.format].write, split.sentences))
