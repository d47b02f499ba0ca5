"""What a check finds in one sentence, before it has a file and a line."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from hvulao.corpus.index import Occurrence

_LONGEST_QUOTE = 120


class Fault(NamedTuple):
    """A likely fault in the tokens `start:end`, counted from 0."""

    rule: str
    start: int
    end: int
    message: str
    suggestion: tuple[str, ...] = ()
    """The tokens to put in their place, or the one tag. Empty if there is no clear remedy."""

    @property
    def is_about_tag(self) -> bool:
        return self.rule.endswith("-tag")


class Variation(NamedTuple):
    """A string with more than one analysis. Each is its tokens, or its one tag; the commonest comes first."""

    kind: Literal["segmentation", "tag"]
    string: str
    analyses: dict[tuple[str, ...], list[Occurrence]]


class Suspect(NamedTuple):
    """A fault in the sentence at this position, and how strongly the corpus speaks against it."""

    sentence: int
    fault: Fault
    evidence: float
    """From 0 to 1."""
    variation: Variation | None = None


def evidence(against: int, alike: int) -> float:
    """The share of cases that go against a choice, held back where the cases are few."""
    return against / (against + alike + 1)


def quoted(tokens: Iterable[str]) -> str:
    text = " ".join(tokens)
    return f'"{text[:_LONGEST_QUOTE]}{"…" * (len(text) > _LONGEST_QUOTE)}"'


def neighbours(tokens: Sequence[str], start: int, end: int) -> tuple[str, str]:
    """The tokens on either side; an empty string stands for an end of the sentence."""
    return tokens[start - 1] if start else "", tokens[end] if end < len(tokens) else ""
