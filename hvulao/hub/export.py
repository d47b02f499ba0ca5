"""Writing the repaired corpus as a folder with a card."""

import hashlib
import json
import re
from pathlib import Path

from hvulao.corpus.loading import Corpus, load_corpus
from hvulao.corpus.release import Release
from hvulao.corpus.row_formats import ROW_FORMATS
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import InputError
from hvulao.files.reading import read_json
from hvulao.files.writing import atomic_folder
from hvulao.hub.card import CARD, render_card
from hvulao.hub.contents import Export, ExportedSplit
from hvulao.hub.croissant import croissant
from hvulao.hub.shards import hash_and_size, shard_path, write_shard

FORMATS = ("parquet", *ROW_FORMATS)
MANIFEST = ".hvulao-export.json"
FORMAT_VERSION = 1


def export(
    release: Release,
    target: Path,
    output_format: str = "parquet",
    *,
    tagset: Tagset = TAGS,
    note: str | None = None,
) -> Export:
    """Repair `release` and write it to `target`, which is new, empty, or an unchanged earlier export."""
    with atomic_folder(target, is_export, release.sources) as folder:
        corpus = load_corpus(release, tagset)
        splits = _plan(corpus, tagset, output_format)
        contents = Export(release, tagset, output_format, splits, note)
        for split in splits:
            _write_split(folder / split.path, split, contents)
        (folder / CARD).write_bytes(render_card(contents).encode())
        _write_json(folder / "croissant.json", croissant(contents, _hashes(folder)))
        manifest = {"format_version": FORMAT_VERSION, "files": _hashes(folder), "notes": corpus.notes}
        _write_json(folder / MANIFEST, manifest)
    return contents


def is_export(folder: Path, *, whole: bool = False) -> bool:
    """Whether an export wrote each file in `folder` as it now stands; with `whole`, none is lost either."""
    try:
        manifest = read_json(folder / MANIFEST)
        newer, written = manifest["format_version"] > FORMAT_VERSION, dict(manifest.get("files", {}))
    except (InputError, LookupError, TypeError, ValueError):
        return False
    if newer:
        raise InputError(f"{folder}: written by a newer hvulao; upgrade, or choose another folder")
    present = _files(folder)
    # Names first, so that a large foreign file is never read.
    if not present.keys() <= written.keys() or (whole and len(present) < len(written)):
        return False
    return _hashes(folder).items() <= written.items()


def notes_of(folder: Path) -> list[str]:
    """The lines that were logged when the export in `folder` was built."""
    return list(read_json(folder / MANIFEST)["notes"])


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


def _write_json(target: Path, value: object) -> None:
    target.write_bytes(json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n")


def _files(folder: Path) -> dict[str, Path]:
    # Finder leaves a .DS_Store in each folder that it shows.
    paths = (path for path in folder.rglob("*") if path.name not in (MANIFEST, ".DS_Store"))
    files = (path for path in paths if path.is_symlink() or not path.is_dir())
    return {path.relative_to(folder).as_posix(): path for path in sorted(files)}


def _hashes(folder: Path) -> dict[str, str]:
    return {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in _files(folder).items()}
