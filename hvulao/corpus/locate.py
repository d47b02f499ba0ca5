"""Finding the corpus, which is never bundled."""

import os
from pathlib import Path

from hvulao.corpus.release import SAMPLE, Release, open_release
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
