"""`Token` and `Sentence`: values that cannot exist unless the corpus's invariants hold.

Tags are checked against the corpus's tagset. For another, validate with `context={"tagset": tags}`;
`None` there admits any tag.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictStr, ValidationInfo, model_validator

from hvulao.corpus.invariants import Breach, tag_breaches, text_breaches, unusable_tags, word_breaches
from hvulao.corpus.tagset import TAGS
from hvulao.lao.normalisation import unspaced


def _enforce(breaches: Iterable[Breach]) -> None:
    for breach in breaches:
        raise ValueError(f"{breach.rule}: {breach.message}")


def _check_text(text: str) -> str:
    _enforce(text_breaches(text))
    if not text or text != text.strip():
        raise ValueError("expected text that is neither empty nor has a space at either end")
    return text


@lru_cache(maxsize=2**16)
def _check_word(word: str) -> str:
    _enforce(word_breaches(word))
    return word


def _check_tags(tags: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    tagset = (info.context or {}).get("tagset", TAGS)
    if unusable_tags(tags, tagset):
        _enforce(breach for tag in tags for breach in tag_breaches(tag, tagset))
    return tags


@lru_cache(maxsize=2**16)
def _shared(span: tuple[int, int]) -> tuple[int, int]:
    """One object for all equal spans, which would otherwise take more memory than the text."""
    return span


# `x-invariant` tells the schema generator which checks to spell out in JSON Schema's terms.
Text = Annotated[StrictStr, AfterValidator(_check_text), Field(json_schema_extra={"x-invariant": "Text"})]
Word = Annotated[StrictStr, AfterValidator(_check_word), Field(json_schema_extra={"x-invariant": "Word"})]
_TagName = Annotated[StrictStr, Field(json_schema_extra={"x-invariant": "Tag"})]
Tag = Annotated[_TagName, AfterValidator(lambda tag, info: _check_tags((tag,), info)[0])]
Tags = Annotated[tuple[_TagName, ...], AfterValidator(_check_tags)]
Span = Annotated[tuple[int, int], AfterValidator(_shared)]


class Token(BaseModel):
    """A word with its part-of-speech tag: one item of the tagged layer."""

    model_config = ConfigDict(frozen=True)

    word: Word
    label: Tag


TaggedLayer = Annotated[list[Annotated[list[Token], Field(min_length=1)]], Field(min_length=1)]


class Sentence(BaseModel):
    """One sentence in all its layers: one row of the dataset."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    raw: Text | None
    tokens: Annotated[tuple[Word, ...], Field(min_length=1)]
    text: Text
    spans: tuple[Span, ...]
    pos_tags: Tags | None = None
    repairs: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _layers_correspond(self) -> Self:
        for name, column in (("spans", self.spans), ("pos_tags", self.pos_tags)):
            if column is not None and len(column) != len(self.tokens):
                raise ValueError(f"found {len(column)} {name} for {len(self.tokens)} tokens")
        text, reached = self.text, 0
        for token, (start, end) in zip(self.tokens, self.spans, strict=True):
            if not reached <= start < end <= len(text) or (start > reached and text[reached:start].strip()):
                raise ValueError(f"the span [{start}, {end}] does not continue the text from {reached}")
            if (piece := text[start:end]) != token and unspaced(piece) != unspaced(token):
                raise ValueError(f'the span [{start}, {end}] holds "{piece}", expected the token "{token}"')
            reached = end
        if reached != len(text):
            raise ValueError(f'no token covers "{text[reached:]}"')
        return self

    @property
    def segmented(self) -> str:
        """The sentence's line in the segmented layer."""
        return " ".join(self.tokens)

    @property
    def tagged(self) -> list[Token] | None:
        """The sentence's entry in the tagged layer, if it has tags."""
        if self.pos_tags is None:
            return None
        pairs = zip(self.tokens, self.pos_tags, strict=True)
        return [Token.model_construct(word=word, label=tag) for word, tag in pairs]
