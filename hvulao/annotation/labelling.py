"""A `Labelling`: boundaries and tags over a text. It holds no characters, so it cannot change any."""

import re
import unicodedata
from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict, StrictInt, model_validator

from hvulao.errors import DataError
from hvulao.lao.clusters import cluster_starts

_SPACE_INSIDE_NAME = re.compile(
    r"(?<=[0-9A-Za-z\u00c0-\u024f\u1e00-\u1eff]) (?=[0-9A-Za-z\u00c0-\u024f\u1e00-\u1eff])"
)


class Edits(NamedTuple):
    boundaries: int
    tags: int


class Labelling(BaseModel):
    """Where each word starts, and its tag if it has one. A word runs to the start of the next."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    starts: tuple[StrictInt, ...]
    tags: tuple[str | None, ...]

    @model_validator(mode="after")
    def _one_tag_for_each_word(self) -> Self:
        if self.starts[:1] != (0,) or any(a >= b for a, b in pairwise(self.starts)):
            raise ValueError("expected word starts that rise from 0")
        if len(self.tags) != len(self.starts):
            raise ValueError(f"found {len(self.tags)} tags for {len(self.starts)} words")
        return self

    @classmethod
    def of(cls, tag_at_start: dict[int, str | None]) -> Self:
        starts = sorted(tag_at_start)
        return cls(starts=tuple(starts), tags=tuple(map(tag_at_start.get, starts)))

    @property
    def tag_at(self) -> dict[int, str | None]:
        return dict(zip(self.starts, self.tags, strict=True))

    @property
    def full_tags(self) -> list[str] | None:
        """The tags, if every word has one."""
        tags = [tag for tag in self.tags if tag]
        return tags if len(tags) == len(self.starts) else None

    def words(self, text: str) -> list[str]:
        """The tokens. As in the corpus, a space inside one goes, or is `_` in Latin text and numbers."""
        words = [text[start:end].rstrip() for start, end in pairwise((*self.starts, len(text)))]
        return [_closed_up(word) if " " in word else word for word in words]

    def edits_from(self, proposal: "Labelling") -> Edits:
        """The splits, joins and tag changes that turn `proposal` into this."""
        proposed = proposal.tag_at
        retagged = sum(tag != proposed.get(start) for start, tag in self.tag_at.items())
        return Edits(len(proposed.keys() ^ set(self.starts)), retagged)

    def check(self, cuts: Container[int], tagset: Container[str]) -> None:
        for start, tag in self.tag_at.items():
            if start not in cuts:
                raise DataError(f"a word cannot start at character {start + 1}; cut only between clusters")
            if tag is not None and tag not in tagset:
                raise DataError(f'the tag "{tag[:40]}" is not in the tagset')


def _closed_up(word: str) -> str:
    closed = _SPACE_INSIDE_NAME.sub("_", word).replace(" ", "")
    # Marks on both sides of a space would have to swap or combine, and then not spell the raw line.
    return closed if unicodedata.is_normalized("NFC", closed) else word.replace(" ", "_")


def parse(stored: str) -> Labelling:
    return Labelling.model_validate_json(stored)


def allowed_cuts(text: str, proposal: Labelling | None = None) -> list[int]:
    """Where a word may start: at a cluster, and wherever a release has already cut."""
    cuts = {start for start in cluster_starts(text) if text[start] != " "}
    return sorted(cuts.union(proposal.starts if proposal else ()))
