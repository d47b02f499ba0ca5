"""Output folders that record what was written, so that a later run replaces nothing else."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hvulao.errors import InputError
from hvulao.files.reading import Source, read_json, sha256
from hvulao.files.writing import atomic_folder

FORMAT_VERSION = 1


@contextmanager
def recorded_folder(target: Path, command: str, inputs: Iterable[Source | None] = ()) -> Iterator[Path]:
    """`atomic_folder` for a `target` that is new, empty, or an untouched output of the same `command`."""
    with atomic_folder(target, lambda old: is_untouched(old, command), inputs) as folder:
        yield folder
        record = {"format_version": FORMAT_VERSION, "files": hashes(folder)}
        _record(folder, command).write_bytes(json.dumps(record, indent=2).encode() + b"\n")


def is_untouched(folder: Path, command: str, *, whole: bool = False) -> bool:
    """Whether `command` wrote each file in `folder` as it now stands; with `whole`, none is lost either."""
    path = _record(folder, command)
    try:
        record = read_json(path)
        newer, written = record["format_version"] > FORMAT_VERSION, dict(record.get("files", {}))
    except (InputError, LookupError, TypeError, ValueError):
        return False
    if newer:
        raise InputError(f"{folder}: written by a newer hvulao; upgrade, or choose another folder")
    present = {name: file for name, file in _files(folder).items() if file != path}
    # Names first, so that a large foreign file is never read.
    if not present.keys() <= written.keys() or (whole and len(present) < len(written)):
        return False
    return all(file.is_file() and sha256(file) == written[name] for name, file in present.items())


def hashes(folder: Path) -> dict[str, str]:
    """The SHA-256 of each file, by its path from `folder`."""
    return {name: sha256(file) for name, file in _files(folder).items()}


def _record(folder: Path, command: str) -> Path:
    return folder / f".hvulao-{command}.json"


def _files(folder: Path) -> dict[str, Path]:
    # Finder leaves a .DS_Store in each folder that it shows.
    paths = (path for path in folder.rglob("*") if path.name != ".DS_Store")
    files = (path for path in paths if path.is_symlink() or not path.is_dir())
    return {path.relative_to(folder).as_posix(): path for path in sorted(files)}
