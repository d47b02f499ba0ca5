"""One file of segmented or tagged sentences, taken as a release of its own."""

from pathlib import Path

from hvulao.corpus.layers import is_tagged
from hvulao.corpus.release import LayerName, Release, SplitFiles


def release_of_file(path: Path) -> Release:
    """Its one split is always named `data`, so that any two files can be compared."""
    # A pipe can be read only once, so it is taken to hold lines.
    layer: LayerName = "tagged" if path.is_file() and is_tagged(path) else "segmented"
    return Release({"data": SplitFiles("data", {layer: path})})
