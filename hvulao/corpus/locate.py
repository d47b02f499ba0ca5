"""Finding the corpus, which is never bundled."""

import os
import zipfile
from pathlib import Path

from hvulao.corpus.release import SAMPLE, Release, SplitFiles, open_release
from hvulao.errors import InputError


def find_release(path: str | os.PathLike[str] | None = None) -> Release:
    """The release at `path`, else at `HVULAO_DATA`, else in the cache, else downloaded.

    The name `sample` gives the package's sample, unless there is a folder of that name.
    """
    if path is not None:
        return open_release(SAMPLE if str(path) == "sample" and not Path(path).exists() else Path(path))
    if named := os.environ.get("HVULAO_DATA"):
        try:
            return find_release(named)
        except InputError as error:
            raise InputError(f"HVULAO_DATA names {error}") from None
    from hvulao.corpus.download import fetch

    return open_release(fetch())


def is_one_file(path: Path) -> bool:
    """Whether `path` is a file of sentences, where a command takes either that or a release."""
    if not path.is_file():
        return path.is_fifo()
    return path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path)


def release_of_file(path: Path) -> Release:
    """Segmented or tagged sentences as one split, always named `data` so that any two can be compared."""
    return Release({"data": SplitFiles("data", {"segmented": path}, may_be_tagged=True)})
