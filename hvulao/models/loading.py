"""Opening a segmenter or a tagger by its name or its folder."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from hvulao.errors import InputError
from hvulao.models.manifest import read_manifest
from hvulao.models.protocols import Segmenter, Tagger

DEFAULT = "linear"
SHIPPED = Path(__file__).with_name("weights")

# The module and function that open each kind of model. Only the one in use is imported.
_SEGMENTERS = {
    "linear-segmenter": ("linear", "load"),
    "subword-segmenter": ("neural", "load_subword_segmenter"),
    "char-segmenter": ("neural", "load_character_segmenter"),
}
_TAGGERS = {
    "pos-tagger": ("pos", "load"),
    "neural-tagger": ("neural", "load_subword_tagger"),
    "word-tagger": ("neural", "load_word_tagger"),
}


def load_segmenter(
    name_or_folder: str | os.PathLike[str] | None = None,
    *,
    keep_spaces: bool = False,
    words: Iterable[str] = (),
) -> Segmenter:
    """The shipped segmenter, a folder from `hvulao train`, or a baseline by its name.

    With `keep_spaces` every space is a boundary. Each of `words` is kept as one token.
    """
    folder = SHIPPED if name_or_folder is None else Path(name_or_folder)
    if isinstance(name_or_folder, str) and name_or_folder.replace("-", "").isalnum() and not folder.is_dir():
        if name_or_folder != DEFAULT:
            return _baseline(name_or_folder, keep_spaces, words)
        folder = SHIPPED
    module, function = _opener(folder, _SEGMENTERS, "segmenter")
    segmenter: Segmenter = getattr(import_module(module), function)(
        folder, keep_spaces=keep_spaces, words=words
    )
    return segmenter


def _baseline(name: str, keep_spaces: bool, words: Iterable[str]) -> Segmenter:
    from hvulao.models import baselines

    if keep_spaces or words:
        raise InputError(f"{name}: only a trained model takes a word list or keeps spaces; leave those out")
    return baselines.load(name)


def load_tagger(folder: str | os.PathLike[str]) -> Tagger:
    """The tagger in a folder from `hvulao train`."""
    module, function = _opener(Path(folder), _TAGGERS, "tagger")
    tagger: Tagger = getattr(import_module(module), function)(Path(folder))
    return tagger


def _opener(folder: Path, openers: dict[str, tuple[str, str]], role: str) -> tuple[str, str]:
    kind = read_manifest(folder)["kind"]
    if kind not in openers:
        raise InputError(
            f"{folder}: found a {kind}, expected a {role}; give another folder from `hvulao train`"
        )
    module, function = openers[kind]
    return f"hvulao.models.{module}", function


def segment_as_text(segmenter: Segmenter, lines: list[str]) -> str:
    """The segmented layer for `lines`, from the model itself if it can skip making each token."""
    if direct := getattr(segmenter, "segment_as_text", None):
        return str(direct(lines))
    return "".join([" ".join(tokens) + "\n" for tokens in segmenter.segment_many(lines)])


_shipped = cache(load_segmenter)


def segment(line: str) -> list[str]:
    """The words of `line`, by the shipped segmenter."""
    return _shipped().segment(line)
