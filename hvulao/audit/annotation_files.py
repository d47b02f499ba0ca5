"""One file of segmented or tagged sentences, taken as a release of its own."""

from pathlib import Path

from hvulao.corpus.layers import is_tagged
from hvulao.corpus.release import Release, SplitFiles


def release_of_file(path: Path) -> Release:
    """Its one split is always named `data`, so that any two files can be compared."""
    return Release({"data": SplitFiles("data", {"tagged" if is_tagged(path) else "segmented": path})})
