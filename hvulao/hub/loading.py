"""`hvulao.load_dataset`: a cached export, opened by `datasets`."""

import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import datasets
from filelock import FileLock

from hvulao.corpus.download import LacksTrainTags
from hvulao.corpus.loading import checksum
from hvulao.corpus.locate import find_release
from hvulao.corpus.release import Release, open_release
from hvulao.corpus.tagset import Tagset, read_tagset
from hvulao.errors import InputError
from hvulao.files.cache import cache_folder
from hvulao.files.reading import read_json
from hvulao.files.records import is_untouched
from hvulao.files.writing import write_text
from hvulao.hub.export import export
from hvulao.version import VERSION

logger = logging.getLogger(__name__)

_OTHER_CACHE = "set HVULAO_CACHE or cache_dir= to another folder"


def load_dataset(
    path: str | os.PathLike[str] = "hvulao",
    *,
    split: Any = None,
    data_dir: str | os.PathLike[str] | None = None,
    streaming: bool = False,
    tagset: str | Path | Iterable[str] | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Any:
    """The repaired corpus as a `DatasetDict`, or what `split` and `streaming` make of it in `datasets`.

    `"hvulao"` is the release at `data_dir`, else at `HVULAO_DATA`, else the pinned download. Any other
    `path` is a release's folder or ZIP, or `"sample"`. `options` go to `datasets.load_dataset`.
    """
    if path != "hvulao" and data_dir is not None:
        raise InputError(f"both {path} and data_dir={data_dir} name a release; give one of them")
    try:
        release = find_release(data_dir if path == "hvulao" else path)
    except LacksTrainTags as error:
        logger.warning("%s; loading without it, and trying again next time", error.failure)
        release = open_release(error.folder)
    tags = read_tagset(tagset)
    root = (Path(cache_dir).expanduser() if cache_dir else cache_folder()).resolve() / "datasets"
    if found := re.search(r"\[.+\]|::", str(root)):
        raise InputError(f"{root}: datasets cannot open a path with {found[0]} in it; {_OTHER_CACHE}")
    folder = root / _key(release, tags) / "hvulao"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Each rank of a distributed run calls this at the same moment.
        with FileLock(folder.with_suffix(".lock")):
            _build(release, tags, folder)
    except OSError as error:
        raise InputError(f"{root}: cannot be written ({error.strerror}); {_OTHER_CACHE}") from None
    return datasets.load_dataset(
        str(folder), split=split, streaming=streaming, cache_dir=str(folder.with_name("arrow")), **options
    )


def _build(release: Release, tagset: Tagset, folder: Path) -> None:
    """Export to `folder`, or if that is done, say again what it said: above all, why a split has no tags."""
    notes = folder.with_name("notes.json")
    if notes.is_file() and is_untouched(folder, "export", whole=True):
        for level, line in read_json(notes):
            logger.log(level, line)
    else:
        shutil.rmtree(folder, ignore_errors=True)
        write_text(notes, json.dumps(export(release, folder, tagset=tagset).logged))


def _key(release: Release, tagset: Tagset) -> str:
    layout = [
        (name, {layer: source.name for layer, source in split.layers.items()}, sorted(split.missing))
        for name, split in release.splits.items()
    ]
    parts = (checksum(release), layout, tagset, VERSION, _source_hash())
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


@cache
def _source_hash() -> str:
    """A checkout's code changes between versions, and with it the rows."""
    package = Path(__file__).parents[1]
    modules = (path for name in ("files", "lao", "corpus", "hub") for path in (package / name).glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(modules))).hexdigest()
