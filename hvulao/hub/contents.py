"""What an export holds: the facts behind its card and its Croissant metadata."""

from collections.abc import Sequence
from dataclasses import dataclass

from hvulao.corpus.models import Sentence
from hvulao.corpus.notes import Note
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset


@dataclass(frozen=True)
class ExportedSplit:
    name: str
    """As `datasets` will know it."""
    sentences: Sequence[Sentence]
    content: str
    """A hash of the rows."""
    size: int
    """Of the rows as JSON, in bytes."""
    path: str
    """Of its file, from the export's root."""


@dataclass(frozen=True)
class Export:
    release: Release
    tagset: Tagset
    format: str
    splits: list[ExportedSplit]
    note: str | None = None
    """The exporter's own words on this copy of the data."""
    logged: tuple[Note, ...] = ()
    """What loading said about the rows."""
