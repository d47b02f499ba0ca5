"""A layer as published: its entries with their positions, and what could not be read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from hvulao.corpus.invariants import text_breaches
from hvulao.corpus.release import LayerName
from hvulao.files.reading import Source
from hvulao.lao.normalisation import content_key, normalise


def clean_word(word: str) -> str:
    """A tagged word, normalised. A space inside it becomes `_`, as upstream writes it."""
    return "_".join(normalise(word).split())


@lru_cache(maxsize=2**10)
def _clean_tag(tag: str | None) -> str | None:
    """Normalised and trimmed. The cache also makes equal tags one object."""
    return tag and normalise(tag).strip()


@dataclass(slots=True)
class Entry:
    """One sentence of one layer: a line of text, or a list of tagged words."""

    number: int
    line: int
    text: str
    """As published. Tagged words are joined by spaces."""
    clean: str
    """Normalised and trimmed. Outside the raw layer, one space parts each token from the next."""
    tags: Sequence[str | None] | None = None
    """One for each of `words`, normalised and trimmed; None for a line of text."""
    odd_tags: Sequence[str | None] | None = None
    """The tags as published, where those differ."""
    odd_words: list[str] | None = None
    """The words, where splitting `text` would not give them back."""
    source: str | None = None
    """The JSON text, where it is more or less than a list of words and labels."""
    odd_value: Any = None
    """The value of `source`, or what could be saved of it if it was not `parsed`."""
    parsed: bool = True
    misshapen: bool = False
    """The reader has a flaw for each word or tag that is absent."""
    damaged: bool = False
    """Part of it could not be read, so it is no evidence against another layer."""
    lines_down: Sequence[int] = ()
    """How far below `line` each of `words` stands, if that is known."""
    spelling: str = field(init=False)
    """`clean` without spaces: two entries that share it are duplicates."""
    _key: str | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.spelling = self.clean.replace(" ", "")

    @property
    def key(self) -> str:
        """What alignment compares."""
        if self._key is None:
            self._key = content_key(self.spelling)
        return self._key

    @classmethod
    def of_line(cls, number: int, text: str, layer: LayerName) -> "Entry":
        clean = normalise(text).strip()
        if layer == "segmented" and "  " in clean:
            clean = " ".join(clean.split())
        return cls(number, number, text, clean)

    @classmethod
    def of_words(cls, number: int, line: int, words: list[str], tags: Iterable[str | None]) -> "Entry":
        text, published = " ".join(words), tuple(tags)
        clean_tags = tuple(map(_clean_tag, published))
        odd_tags = None if clean_tags == published else published
        if text.count(" ") == len(words) - 1 and all(words) and normalise(text) == text:
            return cls(number, line, text, text, clean_tags, odd_tags)
        clean = " ".join(filter(None, map(clean_word, words)))
        return cls(number, line, text, clean, clean_tags, odd_tags, words)

    @property
    def words(self) -> list[str]:
        """As published."""
        return [word for word in self.text.split(" ") if word] if self.odd_words is None else self.odd_words

    @property
    def labels(self) -> Sequence[str | None]:
        """The tags as published."""
        return self.odd_tags or self.tags or ()

    @property
    def tokens(self) -> list[str]:
        """Normalised, without the empty ones."""
        return self.clean.split()

    @property
    def broken_rules(self) -> list[str]:
        """The invariants on text that its words and tags break as published."""
        return [breach.rule for breach in text_breaches(" ".join([self.text, *filter(None, self.labels)]))]

    def line_of(self, word: int) -> int:
        """The line of one of `words`, counted from 0."""
        return self.line + (self.lines_down[word] if self.lines_down else 0)

    @property
    def value(self) -> Any:
        """A tagged entry as JSON holds it."""
        if self.source is not None:
            return self.odd_value
        return [{"word": word, "label": tag} for word, tag in zip(self.words, self.labels, strict=True)]


class Flaw(NamedTuple):
    """Something that a reader met, under the name of the validator's rule for it."""

    rule: str
    line: int
    sentence: int | None
    message: str
    content: str = ""


@dataclass
class Layer:
    name: LayerName
    source: Source
    entries: list[Entry] = field(default_factory=list)
    flaws: list[Flaw] = field(default_factory=list)
    cut_short: bool = False
    """The file stops inside its JSON, which explains any sentences that are missing after it."""
    undecoded: Flaw | None = None
    """The first of the flaws that are bytes which did not decode."""

    @property
    def unit(self) -> str:
        return "entry" if self.name == "tagged" else "line"
